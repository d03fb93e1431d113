import { ring } from "./painter.js";
import { add, clamp, distance, rotate } from "./vector.js";
/** @import { Painter } from "./painter.js" */
/** @import { Moment, Person } from "./replay.js" */

/** A figure fades out over these distances from the lens, in metres, so that it cannot fill the picture. */
const FADE = [0.5, 2];
/** A figure less tall than this, in pixels, is a single stroke. */
const DETAIL_PIXELS = 22;
/** Seconds from one left step to the next. */
const GAIT = 1.2;

/**
 * The point so many metres to a person's right, ahead and up.
 * @type {(person: Person, place: Vec) => Vec}
 */
const on = ({ feet, turn }, place) => add(feet, rotate(turn, place));

/** @type {(person: Person, radius: number, sides?: number) => Vec[]} */
const ringAround = (person, radius, sides) => ring([0, 0, 0], radius, sides).map((place) => on(person, place));

/** @type {(painter: Painter, moment: Moment) => void} */
export function queuePeople(painter, { people, subject, replay, time }) {
  const { surface } = painter;
  for (const person of people) {
    if (person.radius !== undefined) continue;
    const middle = on(person, [0, 0, person.height / 2]);
    const [x, y, scale] = painter.project(middle);
    const margin = person.height * scale;
    const outside = Math.max(-x, x - surface.width, -y, y - surface.height) > margin;
    const alpha = clamp((painter.depth(middle) - FADE[0]) / (FADE[1] - FADE[0]), 0, 1);
    if (outside || alpha === 0) continue;
    /** @type {(opacity: number) => void} */
    const draw = (opacity) => {
      const colour = person === subject ? "subject" : "person";
      if (margin < DETAIL_PIXELS) return drawPeg(painter, person, colour);
      const moved = distance(person.feet, replay.person(person.index, time - 0.2)?.feet ?? person.feet);
      const swing = Math.min(moved / 0.2, 1) * Math.sin((2 * Math.PI * time) / GAIT + person.index);
      drawWalker(painter, person, { colour, alpha: alpha * opacity, swing });
    };
    painter.queue(middle, () => draw(1));
    // The subject shows through whatever hides it.
    if (person === subject) painter.queue(painter.eye.position, () => draw(0.3));
  }
}

/** @type {(painter: Painter, person: Person, colour: string) => void} */
function drawPeg(painter, person, colour) {
  const { height } = person;
  const [x, y, scale] = painter.project(on(person, [0, 0, 0.92 * height]));
  painter.surface.ink(colour, 1, Math.max(0.2 * height * scale, 1.5));
  painter.stroke([on(person, [0, 0, 0.1 * height]), on(person, [0, 0, 0.68 * height])]);
  painter.surface.circle(x, y, Math.max(0.085 * height * scale, 1)).fill();
}

/** @type {(painter: Painter, person: Person, look: { colour: string, alpha: number, swing: number }) => void} */
function drawWalker(painter, person, { colour, alpha, swing }) {
  const { surface } = painter;
  const { feet, height, turn } = person;
  /** @type {(...place: Vec) => Vec} Right, ahead and up, in heights. */
  const joint = (...place) => add(feet, rotate(turn, place), height);
  const [x, y, scale] = painter.project(joint(0, 0.01, 0.92));
  const size = height * scale;
  const limbs = [-1, 1].flatMap((side) => [
    [joint(0.045 * side, 0, 0.5), joint(0.05 * side, 0.13 * side * swing, 0.04)],
    [joint(0.04 * side, 0, 0.77), joint(0.11 * side, 0, 0.76), joint(0.135 * side, -0.09 * side * swing, 0.48)],
  ]);
  surface.ink("shadow", alpha);
  painter.fill(ringAround(person, 0.19 * height, 14));
  // A rim in the ground's colour keeps figures apart in a dense crowd.
  for (const rim of alpha === 1 ? [2, 0] : [0]) {
    const ink = rim ? "ground" : colour;
    surface.ink(ink, alpha, 0.075 * size + rim);
    painter.stroke(...limbs);
    surface.ink(ink, alpha, 0.17 * size + rim);
    painter.stroke([joint(0, 0, 0.53), joint(0, 0, 0.73)]);
    surface.circle(x, y, 0.075 * size + rim / 2).fill();
  }
}

/**
 * A ring at the subject's feet, with a point where it faces. A group's ring is as wide as the group.
 * @type {(painter: Painter, subject: Person) => void}
 */
export function drawFootmark(painter, subject) {
  const { radius } = subject;
  /** @type {Vec[]} */
  const point = [[-0.17, 0.62, 0], [0, 0.9, 0], [0.17, 0.62, 0]];
  painter.surface.ink("subject", 0.9, 1.5);
  painter.stroke(ringAround(subject, radius ?? 0.55));
  if (radius === undefined) painter.fill(point.map((place) => on(subject, place)));
}

/** @type {(painter: Painter, subject: Person) => void} */
export function drawNameTag(painter, subject) {
  const top = on(subject, [0, 0, subject.height]);
  const [x, y] = painter.project(top);
  if (painter.depth(top) > FADE[0]) painter.surface.tag(subject.name, [x, y - 15], "subject");
}
