import { add, axesOf, distance, dot, ring, rotate, scaled } from "./vector.js";
/** @import { Moment } from "./comparison.js" */
/** @import { Person } from "./replay.js" */
/** @import { Sketch } from "./sketch.js" */

/** A figure less tall than this, in pixels, has no limbs. */
const DETAIL_PIXELS = 22;
/** Seconds from one left step to the next. */
const GAIT = 1.2;
/** A camera this near to a figure's axis, in its heights, looks out of it. */
const INSIDE = 0.16;
/** A target whose box is wider, longer or lower than these, in metres, is no person, and is drawn as its box. */
const WIDEST_PERSON = 1.2;
const SHORTEST_PERSON = 0.9;

/**
 * The point so many metres to a person's right, ahead and up.
 * @type {(person: Person, place: Vec) => Vec}
 */
export const pointOn = ({ feet, turn }, place) => add(feet, rotate(turn, place));

/** @type {(sketch: Sketch, moment: Moment) => void} */
export function drawPeople(sketch, { people, subject, replay, time }) {
  const { width, height } = sketch.surface;
  const earlier = replay.clock.locate(time - 0.2);
  // Of two in one place the later shows, so the subject comes last.
  const ordered = [...people.filter((person) => person !== subject), ...(subject ? [subject] : [])];
  for (const person of ordered.filter(({ radius }) => radius === undefined)) {
    const ink = { colour: person === subject ? "subject" : "person" };
    const [centre, size] = person.data.bulk ?? [];
    if (centre && size && (Math.max(size[0], size[1]) > WIDEST_PERSON || size[2] < SHORTEST_PERSON)) {
      sketch.solid("box", add(person.position, rotate(person.turn, centre)), axesOf(person.turn, scaled(size, 0.5)), ink);
      continue;
    }
    const { x, y, scale, depth } = sketch.project(pointOn(person, [0, 0, person.height / 2]));
    const pixels = person.height * scale;
    const isOutside = depth < sketch.eye.near - person.height || Math.max(-x, x - width, -y, y - height) > 2 * pixels;
    if (isOutside || isAround(person, sketch.eye.position)) continue;
    const moved = distance(person.feet, replay.person(person.index, earlier)?.feet ?? person.feet);
    const swing = Math.min(moved / 0.2, 1) * Math.sin((2 * Math.PI * time) / GAIT + person.data.number);
    drawFigure(sketch, person, ink, pixels < DETAIL_PIXELS ? undefined : swing);
  }
}

/** @type {(person: Person, point: Vec) => boolean} */
function isAround({ feet, turn, height }, point) {
  const [right, ahead, up] = axesOf(turn).map((axis) => dot(add(point, feet, -1), axis) / height);
  return Math.hypot(right, ahead) < INSIDE && up > 0 && up < 1.05;
}

/**
 * Without a `swing` of its limbs, it is a peg.
 * @type {(sketch: Sketch, person: Person, ink: { colour: string }, swing: number | undefined) => void}
 */
function drawFigure(sketch, person, ink, swing) {
  const { height, turn, feet } = person;
  const right = rotate(turn, [1, 0, 0]);
  /** @type {(...place: Vec) => Vec} Right, ahead and up, in heights. */
  const joint = (...place) => pointOn(person, scaled(place, height));
  sketch.ball(joint(0, 0.01, 0.92), 0.078 * height, ink);
  if (swing === undefined) return sketch.rod([joint(0, 0, 0.05), joint(0, 0, 0.76)], right, 0.1 * height, ink);
  sketch.rod([joint(0, 0, 0.5), joint(0, 0, 0.78)], right, 0.09 * height, ink);
  for (const side of [-1, 1]) {
    sketch.rod([joint(0.045 * side, 0, 0.5), joint(0.05 * side, 0.13 * side * swing, 0.02)], right, 0.04 * height, ink);
    sketch.rod([joint(0.1 * side, 0, 0.77), joint(0.135 * side, -0.09 * side * swing, 0.47)], right, 0.032 * height, ink);
  }
  sketch.solid("disc", feet, axesOf(turn, [0.19 * height, 0.19 * height, 1]), { colour: "shade", alpha: 0.12 });
}

/**
 * A ring at the subject's feet, with a point where it faces.
 * @type {(sketch: Sketch, subject: Person) => void}
 */
export function drawFootmark(sketch, subject) {
  /** @type {Vec[]} */
  const point = [[-0.17, 0.62, 0], [0, 0.9, 0], [0.17, 0.62, 0]];
  const ink = { colour: "subject", alpha: 0.9, width: 1.5 };
  sketch.line(ring(subject.feet, 0.55, axesOf(subject.turn)), ink);
  sketch.line(point.map((place) => pointOn(subject, place)), ink);
}
