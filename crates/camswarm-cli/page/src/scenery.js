import { ring } from "./painter.js";
import { add, distance, dot, rotate, roundUp } from "./vector.js";
/** @import { Painter } from "./painter.js" */
/** @import { Replay } from "./replay.js" */

/** Grid lines to each side of the centre. */
const GRID_LINES = 24;
/** @type {Vec} */
const SUN = [0.36, -0.48, 0.8];

/**
 * The ground, with a grid that fades out around `centre`. Returns the grid's spacing, in metres.
 * @type {(painter: Painter, replay: Replay, centre: Vec) => number}
 */
export function drawGround(painter, { ground: height, hasFloor }, centre) {
  const { surface, eye } = painter;
  surface.ink("sky").fillRect(0, 0, surface.width, surface.height);
  if (!hasFloor) return 0;
  surface.ink("ground");
  painter.fill(ring([eye.position[0], eye.position[1], height], 2000, 16));
  if (eye.flatHeight) {
    // Seen edge-on the ground is a line, so what lies below it is filled too.
    const ahead = add(eye.position, painter.forward);
    const ends = [-2000, 2000].map((side) => add([ahead[0], ahead[1], height], painter.right, side));
    painter.fill([...ends, ...ends.toReversed().map((end) => add(end, painter.up, -2000))]);
  }

  const spacing = roundUp(Math.max(distance(eye.position, centre) / 20, 1));
  const reach = GRID_LINES * spacing;
  // Each disc of lines is laid over the wider ones, which adds up to a fade.
  for (const radius of [1, 0.8, 0.6, 0.4].map((share) => share * reach)) {
    /** @type {Vec[][]} */
    const lines = [];
    for (const axis of [0, 1]) {
      const first = Math.ceil((centre[axis] - radius) / spacing) * spacing;
      for (let line = 0; line < (2 * radius) / spacing; line++) {
        const at = first + line * spacing;
        const half = Math.sqrt(Math.max(radius ** 2 - (at - centre[axis]) ** 2, 0));
        const ends = [centre[1 - axis] - half, centre[1 - axis] + half];
        lines.push(ends.map((end) => (axis ? [end, at, height] : [at, end, height])));
      }
    }
    surface.ink("grid", 0.22);
    painter.stroke(...lines);
  }
  return spacing;
}

/** @type {(painter: Painter, replay: Replay) => void} */
export function queueScenery(painter, { data, hasFloor }) {
  for (const solid of data.obstacles) {
    queueSolid(painter, solid, false);
    if (solid.type === "sphere" && !hasFloor) painter.queue(solid.centre, () => drawGlobe(painter, solid));
  }
  for (const { shape } of data.zones) queueSolid(painter, shape, true);
}

/**
 * An obstacle is opaque and lit; a zone is a tint. The ground has been drawn already.
 * @type {(painter: Painter, solid: Solid, isZone: boolean) => void}
 */
function queueSolid(painter, solid, isZone) {
  if (solid.type === "box") painter.queue(solid.centre, () => drawBox(painter, solid, isZone));
  if (solid.type === "sphere") painter.queue(solid.centre, () => drawSphere(painter, solid, isZone));
}

/** @type {(painter: Painter, box: Extract<Solid, { type: "box" }>, isZone: boolean) => void} */
function drawBox(painter, { centre, size, rotation }, isZone) {
  const { surface } = painter;
  const axes = [rotate(rotation, [1, 0, 0]), rotate(rotation, [0, 1, 0]), rotate(rotation, [0, 0, 1])];
  for (const [axis, side] of [0, 1, 2].flatMap((axis) => [[axis, -1], [axis, 1]])) {
    const [one, other] = [(axis + 1) % 3, (axis + 2) % 3];
    const middle = add(centre, axes[axis], (side * size[axis]) / 2);
    const outline = [[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]].map(([along, across]) =>
      add(add(middle, axes[one], (along * size[one]) / 2), axes[other], (across * size[other]) / 2),
    );
    if (!isZone && side * dot(axes[axis], painter.back(middle)) <= 0) continue;
    surface.ink(isZone ? "zone" : "obstacle", isZone ? 0.06 : 1);
    painter.fill(outline);
    if (!isZone) {
      surface.ink("shade", 0.16 * (1 - side * dot(axes[axis], SUN)));
      painter.fill(outline);
    }
    surface.ink(isZone ? "zone" : "shade", 0.35);
    painter.stroke(outline);
  }
}

/** @type {(painter: Painter, sphere: Extract<Solid, { type: "sphere" }>, isZone: boolean) => void} */
function drawSphere(painter, { centre, radius }, isZone) {
  const { surface } = painter;
  const away = Math.hypot(...painter.back(centre));
  if (isZone) {
    surface.ink("zone", 0.5);
    painter.stroke(ring(centre, radius));
  }
  if (away <= radius) return;
  // The outline is the circle where lines from the eye touch it, which is an ellipse away from the picture's middle.
  const sight = add([0, 0, 0], painter.back(centre), -1 / away);
  const flat = Math.hypot(sight[0], sight[1]);
  /** @type {Vec} */
  const level = flat > 0 ? [sight[1] / flat, -sight[0] / flat, 0] : [1, 0, 0];
  /** @type {Vec} */
  const upright = [level[1] * sight[2], -level[0] * sight[2], flat];
  const middle = add(centre, sight, -(radius ** 2) / away);
  const outline = ring([0, 0, 0], radius * Math.sqrt(1 - (radius / away) ** 2), 48).map(([x, y]) =>
    add(add(middle, level, x), upright, y),
  );
  const context = surface.ink(isZone ? "zone" : "obstacle", isZone ? 0.12 : 1);
  painter.fill(outline);
  if (!isZone) {
    const [x, y, scale] = painter.project(add(centre, SUN, radius * 0.6));
    const shading = context.createRadialGradient(x, y, 0, x, y, 1.6 * radius * scale);
    shading.addColorStop(0, "transparent");
    shading.addColorStop(1, surface.colour("shade"));
    surface.ink("shade", 0.4).fillStyle = shading;
    painter.fill(outline);
  }
  surface.ink(isZone ? "zone" : "shade", 0.4);
  painter.stroke(outline);
}

/**
 * The near side of a sphere's meridians and parallels, which show motion where there is no floor with a grid.
 * @type {(painter: Painter, sphere: Extract<Solid, { type: "sphere" }>) => void}
 */
function drawGlobe(painter, { centre, radius }) {
  /** @type {Vec[][]} */
  const circles = ring([0, 0, 0], 1, 24).slice(0, 12).flatMap(([cos, sin]) => [
    ring([0, 0, 0], radius, 96).map(([out, z]) => add(centre, [out * cos, out * sin, z])),
    ring(add(centre, [0, 0, cos], radius), radius * sin, 96),
  ]);
  const isNear = (/** @type {Vec} */ point) => dot(add(point, centre, -1), painter.back(point)) > 0;
  const pieces = circles.flatMap((circle) => circle.slice(1).map((point, index) => [circle[index], point]));
  painter.surface.ink("shade", 0.3);
  painter.stroke(...pieces.filter((piece) => piece.every(isNear)));
}
