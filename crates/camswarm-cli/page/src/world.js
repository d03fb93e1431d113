import { drawFootmark, drawPeople, pointOn } from "./figures.js";
import { LAYERS } from "./layers.js";
import { drawFloor, drawObstacles } from "./scenery.js";
import { Sketch } from "./sketch.js";
import { SIDE_COLOURS } from "./surface.js";
import { UNTURNED, add, axesOf, between, clamp, combined, distance, facing, rotate } from "./vector.js";
import { figure } from "./words.js";
/** @import { Moment, Side } from "./comparison.js" */
/** @import { Layer, LayerName } from "./layers.js" */
/** @import { Shot } from "./reel.js" */
/** @import { Person, Replay } from "./replay.js" */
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
  /** @type {{ centre: Vec, radius: number }} */
  bounds = { centre: [0, 0, 0], radius: 1 };
  /** How far the view's cameras mostly keep from their subject, in metres. */
  reach = 1;

  /** @param {Surface} surface */
  constructor(surface) {
    this.surface = surface;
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

  /** Takes up another view or run. @param {Side[]} sides */
  fit(sides) {
    const distances = sides.flatMap(({ replay, reel }) =>
      timesAcross(reel.clock, 40).flatMap((time) => {
        const shot = reel.at(reel.clock.locate(time));
        const subject = replay.people(replay.clock.locate(time)).find((person) => person.data.number === shot.subject);
        return subject ? [distance(shot.position, subject.position)] : [];
      }),
    );
    distances.sort((a, b) => a - b);
    this.reach = Math.max(distances[Math.floor(distances.length * 0.85)] ?? 0, 4);
    this.bounds = boundsOf(sides[0].replay);
  }

  /** @param {Moment[]} moments @param {Set<LayerName>} layers */
  draw(moments, layers) {
    const [{ surface }, [moment]] = [this, moments];
    const { replay, subject, shot } = moment;
    const follows = this.follows && subject !== undefined;
    const horizon = follows ? shot.horizon : UNTURNED;
    const { centre, radius } = follows ? { centre: add(subject.feet, rotate(horizon, [0, 0, 1])), radius: this.reach } : this.bounds;
    const { clientWidth, clientHeight } = surface.canvas;
    const away = (3.9 * radius * Math.max(clientHeight / clientWidth || 0, 0.85)) / this.zoom;
    const rotation = combined(horizon, facing(this.heading, this.pitch));
    const position = add(centre, rotate(rotation, [0, 1, 0]), -away);
    const sketch = new Sketch(surface, { position, rotation, horizon, fov: WORLD_FOV, flatHeight: 0, near: away / 100, far: away * 1000 });

    drawFloor(sketch, replay, centre);
    drawObstacles(sketch, replay, layers.has("glass") ? 0.2 : 1);
    drawPeople(sketch, moment);
    for (const name of layers) /** @type {Layer} */ (LAYERS[name]).draw?.(sketch, moment, away);
    drawCameras(sketch, moments, away);
    if (subject) drawSubject(sketch, moment, subject);
    sketch.finish();
    surface.ink("muted");
    if (sketch.floor) surface.write(`Grid ${figure(sketch.floor.spacing)} m`, 14, surface.height - 16);
  }
}

/** @type {(span: { start: number, end: number }, count: number) => number[]} */
function timesAcross({ start, end }, count) {
  return Array.from({ length: count + 1 }, (_, step) => start + ((end - start) * step) / count);
}

/**
 * A sphere around everything that was recorded.
 * @type {(replay: Replay) => { centre: Vec, radius: number }}
 */
function boundsOf(replay) {
  const points = timesAcross(replay.clock, 20)
    .map((time) => replay.clock.locate(time))
    .flatMap((place) => [...replay.people(place), ...replay.views.map(([reel]) => reel.at(place))])
    .map((thing) => thing.position)
    .concat(Object.values(replay.data.cameras).flatMap((camera) => camera.path));
  const [low, high] = [Math.min, Math.max].map(
    (pick) => /** @type {Vec} */ ([0, 1, 2].map((axis) => pick(...points.map((point) => point[axis])))),
  );
  return { centre: between(low, high, 0.5), radius: Math.max(0.36 * distance(low, high), 4) };
}

/** @type {(sketch: Sketch, moment: Moment, subject: Person) => void} */
function drawSubject(sketch, { replay, time }, subject) {
  const past = timesAcross({ start: time - TRAIL_SECONDS, end: time }, 30);
  const selves = past.flatMap((at) => replay.person(subject.index, replay.clock.locate(at)) ?? []);
  drawTrail(sketch, selves.map((self) => self.feet), "subject");
  const isGroup = subject.radius !== undefined;
  if (!isGroup) drawFootmark(sketch, subject);
  sketch.tag(subject.data.name, pointOn(subject, [0, 0, isGroup ? 0 : subject.height]), "subject");
}

/**
 * The tracks' paths, the other views, and the chosen one in each run. `away` is the metres to what is looked at.
 * @type {(sketch: Sketch, moments: Moment[], away: number) => void}
 */
function drawCameras(sketch, moments, away) {
  const [{ replay, reel: chosen, place }] = moments;
  for (const { path } of Object.values(replay.data.cameras)) sketch.line(path, { colour: "muted", alpha: 0.7, width: 1.5, isMarker: true });
  for (const [other] of replay.views.filter(([reel]) => reel !== chosen)) {
    drawFrustum(sketch, other.at(place), other.data.aspect, { colour: "muted", length: away / 45, alpha: 0.5 });
  }
  for (const [side, { reel, shot, place: own, isOver }] of [...moments.entries()].reverse()) {
    if (isOver) continue;
    const [colour, [x, y]] = [SIDE_COLOURS[side], shot.position];
    drawTrail(sketch, reel.trail(own, TRAIL_SECONDS), colour);
    if (replay.hasFloor) sketch.line([shot.position, [x, y, replay.ground]], { colour, alpha: 0.45 });
    drawFrustum(sketch, shot, reel.data.aspect, { colour, length: away / 11, alpha: 1 });
  }
}

/**
 * A line that thins towards its older end.
 * @type {(sketch: Sketch, points: Vec[], colour: string) => void}
 */
function drawTrail(sketch, points, colour) {
  points.slice(1).forEach((point, index) => {
    const share = (index + 1) / points.length;
    sketch.line([points[index], point], { colour, alpha: 0.3 + 0.6 * share, width: 1 + 2 * share, isMarker: true });
  });
}

/** @type {(sketch: Sketch, shot: Shot, aspect: number, look: { colour: string, length: number, alpha: number }) => void} */
function drawFrustum(sketch, { position, rotation, fov, flatHeight }, aspect, { colour, length, alpha }) {
  const half = (fov * Math.PI) / 360;
  const [high, deep] = flatHeight ? [flatHeight / 2, length] : [length * Math.sin(half), length * Math.cos(half)];
  const [right, ahead, up] = axesOf(rotation, [high * aspect, deep, high]);
  const middle = add(position, ahead);
  const corners = [[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]].map(([x, z]) => add(add(middle, right, x), up, z));
  const ink = { colour, alpha, width: 1.5 * alpha, isMarker: true };
  sketch.solid("box", middle, [right, [0, 0, 0], up], { colour, alpha: (flatHeight ? 0.03 : 0.1) * alpha });
  sketch.line(corners, ink);
  for (const corner of corners.slice(1)) sketch.line([flatHeight ? add(corner, ahead, -1) : position, corner], ink);
  sketch.ball(position, length / 16, { colour });
}
