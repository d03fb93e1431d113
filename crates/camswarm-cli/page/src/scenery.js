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
 * @type {(painter: Painter, height: number, centre: Vec) => number}
 */
export function drawGround(painter, height, centre) {
  const { surface, eye } = painter;
  surface.ink("sky").fillRect(0, 0, surface.width, surface.height);
  surface.ink("ground");
  painter.fill(ring([eye.position[0], eye.position[1], height], 2000, 16));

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
export function queueScenery(painter, { data }) {
  for (const solid of data.obstacles) queueSolid(painter, solid, false);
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
    if (!isZone && side * dot(axes[axis], add(painter.eye.position, middle, -1)) <= 0) continue;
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
  const { surface, eye } = painter;
  const away = distance(eye.position, centre);
  if (isZone) {
    surface.ink("zone", 0.5);
    painter.stroke(ring(centre, radius));
  }
  if (away <= radius) return;
  // The outline is the circle where lines from the eye touch it, which is an ellipse away from the picture's middle.
  const sight = add([0, 0, 0], add(centre, eye.position, -1), 1 / away);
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
