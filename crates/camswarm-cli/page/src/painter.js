import { add, between, dot, rotate } from "./vector.js";
/** @import { Eye } from "./replay.js" */
/** @import { Surface } from "./surface.js" */

/** Nothing closer than this, in metres, is drawn. */
const NEAR = 0.05;
/** An orthographic eye sees things as if from this many metres away. */
const FLAT_DISTANCE = 1e6;

/** Draws through an eye on a surface. There is no depth buffer: solid things are queued, and drawn far to near. */
export class Painter {
  /** @param {Surface} surface @param {Eye} eye */
  constructor(surface, eye) {
    this.surface = surface;
    this.eye = eye;
    this.right = rotate(eye.rotation, [1, 0, 0]);
    this.forward = rotate(eye.rotation, [0, 1, 0]);
    this.up = rotate(eye.rotation, [0, 0, 1]);
    /** Pixels that a metre covers at a depth of one metre. */
    this.focal = surface.height / 2 / Math.tan((eye.fov * Math.PI) / 360);
    /** @type {{ depth: number, draw: () => void }[]} */
    this.queued = [];
  }

  /** @param {Vec} point */
  depth(point) {
    return dot(add(point, this.eye.position, -1), this.forward);
  }

  /** From a point along its line of sight, towards the eye. @param {Vec} point */
  back(point) {
    return this.eye.flatHeight ? add([0, 0, 0], this.forward, -FLAT_DISTANCE) : add(this.eye.position, point, -1);
  }

  /** Pixels from the left and the top, and pixels to a metre there. @param {Vec} point @returns {Vec} */
  project(point) {
    const sight = add(point, this.eye.position, -1);
    const [{ width, height }, { flatHeight }] = [this.surface, this.eye];
    const scale = flatHeight ? height / flatHeight : this.focal / Math.max(dot(sight, this.forward), NEAR);
    return [width / 2 + dot(sight, this.right) * scale, height / 2 - dot(sight, this.up) * scale, scale];
  }

  /** The part of a segment that is ahead: two points, or none. @param {Vec} from @param {Vec} to */
  ahead(from, to) {
    const [first, last] = [this.depth(from), this.depth(to)];
    if (first < NEAR && last < NEAR) return [];
    const crossing = between(from, to, (NEAR - first) / (last - first));
    return [first < NEAR ? crossing : from, last < NEAR ? crossing : to].map((point) => this.project(point));
  }

  /** Strokes polylines in the present ink. @param {...Vec[]} lines */
  stroke(...lines) {
    const { context } = this.surface;
    context.beginPath();
    for (const points of lines) {
      points.slice(1).forEach((point, index) => {
        const [from, to] = this.ahead(points[index], point);
        if (!from) return;
        if (index === 0 || this.depth(points[index]) < NEAR) context.moveTo(from[0], from[1]);
        context.lineTo(to[0], to[1]);
      });
    }
    context.stroke();
  }

  /** Fills a flat, convex polygon in the present ink. @param {Vec[]} corners */
  fill(corners) {
    const edges = corners.flatMap((corner, index) => this.ahead(corner, corners[(index + 1) % corners.length]));
    this.surface.trace(edges).fill();
  }

  /** @param {Vec} place @param {() => void} draw */
  queue(place, draw) {
    this.queued.push({ depth: this.depth(place), draw });
  }

  flush() {
    for (const { draw } of this.queued.splice(0).sort((a, b) => b.depth - a.depth)) draw();
  }
}

/**
 * A level circle, closed.
 * @type {(centre: Vec, radius: number, sides?: number) => Vec[]}
 */
export function ring(centre, radius, sides = 32) {
  const angles = Array.from({ length: sides + 1 }, (_, side) => (2 * Math.PI * side) / sides);
  return angles.map((angle) => add(centre, [Math.cos(angle), Math.sin(angle), 0], radius));
}
