import { drawFootmark, drawNameTag, queuePeople } from "./figures.js";
import { Painter, ring } from "./painter.js";
import { drawGround, queueScenery } from "./scenery.js";
import { RUN_COLOURS } from "./surface.js";
import { add, between, clamp, distance, facing, rotate } from "./vector.js";
import { figure } from "./words.js";
/** @import { Moment, Reel, Replay } from "./replay.js" */
/** @import { Surface } from "./surface.js" */

const TRAIL_SECONDS = 3;
const WORLD_FOV = 36;

/** The scene from outside, through a camera that the reader turns. */
export class World {
  heading = 0.5;
  pitch = -0.62;
  zoom = 1;
  /** Whether it keeps to the chosen view's subject, or frames everything. */
  follows = true;
  /** @type {Map<Reel, number>} */
  reaches = new Map();

  /** @param {Surface} surface @param {Replay} replay */
  constructor(surface, replay) {
    this.surface = surface;
    this.bounds = boundsOf(replay);
  }

  /** In radians. @param {number} heading @param {number} pitch */
  turn(heading, pitch) {
    this.heading += heading;
    this.pitch = clamp(this.pitch + pitch, -1.55, -0.05);
  }

  /** @param {number} factor */
  closeIn(factor) {
    this.zoom = clamp(this.zoom * factor, 0.05, 20);
  }

  /** How far a view's cameras mostly keep from their subject, in metres. @param {Moment} moment */
  reach({ replay, reels }) {
    if (!this.reaches.has(reels[0])) {
      const distances = timesAcross(replay, 100).flatMap((time) => {
        const subject = replay.person(reels[0].at(time).subject, time);
        return subject ? reels.map((reel) => distance(reel.at(time).position, subject.position)) : [];
      });
      distances.sort((a, b) => a - b);
      this.reaches.set(reels[0], Math.max(distances[Math.floor(distances.length * 0.85)] ?? 0, 4));
    }
    return this.reaches.get(reels[0]) ?? 0;
  }

  /** @param {Moment} moment */
  draw(moment) {
    const { surface } = this;
    const { replay, reels, subject, time } = moment;
    surface.begin();
    const [centre, radius] =
      this.follows && subject ? [add(subject.feet, [0, 0, 1]), this.reach(moment)] : this.bounds;
    const away = (3.9 * radius * Math.max(surface.height / surface.width, 0.85)) / this.zoom;
    const rotation = facing(this.heading, this.pitch);
    const position = add(centre, rotate(rotation, [0, 1, 0]), -away);
    const painter = new Painter(surface, { position, rotation, fov: WORLD_FOV });

    const spacing = drawGround(painter, replay, centre);
    if (subject) {
      const past = timesAcross({ start: time - TRAIL_SECONDS, end: time }, 30);
      const selves = past.flatMap((at) => replay.person(subject.index, at) ?? []);
      drawTrail(painter, selves.map((self) => self.feet), "subject");
      drawFootmark(painter, subject);
    }
    queueScenery(painter, replay);
    queuePeople(painter, moment);
    painter.flush();

    drawPaths(painter, replay);
    for (const { name, shape } of replay.data.zones) {
      if (shape.type === "ground" || painter.depth(shape.centre) <= 0) continue;
      surface.tag(name, painter.project(shape.centre), "zone");
    }
    for (const [other] of replay.views.filter((view) => view !== reels)) {
      drawFrustum(painter, other, time, { colour: "muted", length: away / 45, alpha: 0.5 });
    }
    for (const [run, reel] of [...reels.entries()].reverse()) {
      const colour = RUN_COLOURS[run];
      drawTrail(painter, reel.trail(time, TRAIL_SECONDS), colour);
      if (replay.hasFloor) drawPlumbLine(painter, reel.at(time).position, replay.ground, colour);
      drawFrustum(painter, reel, time, { colour, length: away / 11, alpha: 1 });
    }
    if (subject) drawNameTag(painter, subject);
    surface.ink("muted");
    if (replay.hasFloor) surface.write(`Grid ${figure(spacing)} m`, 14, surface.height - 16);
  }
}

/** @type {(span: { start: number, end: number }, count: number) => number[]} */
function timesAcross({ start, end }, count) {
  return Array.from({ length: count + 1 }, (_, step) => start + ((end - start) * step) / count);
}

/**
 * A sphere around everything that was recorded.
 * @type {(replay: Replay) => [Vec, number]}
 */
function boundsOf(replay) {
  const points = timesAcross(replay, 20)
    .flatMap((time) => [...replay.people(time), ...replay.views.flat().map((reel) => reel.at(time))])
    .map((thing) => thing.position)
    .concat(Object.values(replay.data.cameras).flatMap((camera) => camera.path));
  const [low, high] = [Math.min, Math.max].map(
    (pick) => /** @type {Vec} */ ([0, 1, 2].map((axis) => pick(...points.map((point) => point[axis])))),
  );
  return [between(low, high, 0.5), Math.max(0.36 * distance(low, high), 4)];
}

/** @type {(painter: Painter, replay: Replay) => void} */
function drawPaths(painter, replay) {
  const context = painter.surface.ink("muted", 0.8, 1.5);
  context.setLineDash([5, 5]);
  painter.stroke(...Object.values(replay.data.cameras).map((camera) => camera.path));
  context.setLineDash([]);
}

/**
 * A line that thins towards its older end.
 * @type {(painter: Painter, points: Vec[], colour: string) => void}
 */
function drawTrail(painter, points, colour) {
  for (const share of [0, 0.25, 0.5, 0.75]) {
    painter.surface.ink(colour, 0.45, 1.5 + 2 * share);
    painter.stroke(points.slice(Math.floor(share * points.length)));
  }
}

/** @type {(painter: Painter, position: Vec, ground: number, colour: string) => void} */
function drawPlumbLine(painter, position, ground, colour) {
  /** @type {Vec} */
  const below = [position[0], position[1], ground];
  painter.surface.ink(colour, 0.45);
  painter.stroke([position, below]);
  painter.fill(ring(below, 0.14, 12));
}

/** @type {(painter: Painter, reel: Reel, time: number, look: { colour: string, length: number, alpha: number }) => void} */
function drawFrustum(painter, reel, time, { colour, length, alpha }) {
  const { position, rotation, fov, flatHeight } = reel.at(time);
  const half = (fov * Math.PI) / 360;
  const [up, ahead] = flatHeight ? [flatHeight / 2 / length, 1] : [Math.sin(half), Math.cos(half)];
  const corners = [[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]].map(([x, z]) =>
    add(position, rotate(rotation, [x * up * reel.data.aspect, ahead, z * up]), length),
  );
  const { surface } = painter;
  surface.ink(colour, (flatHeight ? 0.05 : 0.2) * alpha);
  painter.fill(corners);
  surface.ink(colour, alpha, 1.5 * alpha);
  const start = (/** @type {Vec} */ corner) => (flatHeight ? add(corner, rotate(rotation, [0, 1, 0]), -length) : position);
  painter.stroke(corners, ...corners.slice(1).map((corner) => [start(corner), corner]));
  const [x, y] = painter.project(position);
  if (painter.depth(position) > 0) surface.circle(x, y, 4.5 * alpha).fill();
}
