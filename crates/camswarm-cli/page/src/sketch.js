import { render, rgbOf } from "./renderer.js";
import { TAG_HEIGHT } from "./surface.js";
import { add, between, cross, distance, dot, rotate, scaled } from "./vector.js";
/** @import { Shape } from "./meshes.js" */
/** @import { Eye } from "./reel.js" */
/** @import { Replay } from "./replay.js" */
/** @import { Surface } from "./surface.js" */

/**
 * @typedef {object} Ink
 * @property {string} colour A name in `theme.css`.
 * @property {number} [alpha]
 * @property {number} [width] Of a line, in pixels.
 * @property {boolean} [isMarker] A line that is no part of the scene shows faintly through what hides it.
 * @property {boolean} [isRuled] A solid has a line at each metre.
 */

/** What one eye sees, listed in any order and drawn by `finish`. */
export class Sketch {
  /** @type {{ height: number, spacing: number, isSolid: boolean } | undefined} */
  floor;
  /** @type {Replay | undefined} The one whose heat map is drawn. */
  heat;
  /** @type {Map<Shape, number[]>} */
  opaque = new Map();
  /** @type {Map<Shape, number[]>} */
  clear = new Map();
  /** @type {number[]} */
  lines = [];
  /** @type {number[]} */
  markers = [];
  /** @type {{ text: string, point: Vec, colour: string }[]} */
  tags = [];
  /** @type {Map<string, number[]>} */
  colours = new Map();

  /** @param {Surface} surface @param {Eye} eye */
  constructor(surface, eye) {
    surface.begin();
    this.surface = surface;
    this.eye = eye;
    this.right = rotate(eye.rotation, [1, 0, 0]);
    this.forward = rotate(eye.rotation, [0, 1, 0]);
    this.up = rotate(eye.rotation, [0, 0, 1]);
    const half = eye.flatHeight / 2 || Math.tan((eye.fov * Math.PI) / 360);
    /** Half the picture's width and height: at a depth of a metre, or at any if it is orthographic. */
    this.reach = [(half * surface.width) / surface.height, half];
  }

  /** @param {Vec} point */
  fromEye(point) {
    return add(point, this.eye.position, -1);
  }

  /** Pixels from the left and the top, pixels to a metre there, and metres ahead. @param {Vec} point */
  project(point) {
    const [sight, { width, height }] = [this.fromEye(point), this.surface];
    const depth = dot(sight, this.forward);
    const scale = height / 2 / this.reach[1] / (this.eye.flatHeight ? 1 : Math.max(depth, 1e-3));
    return { x: width / 2 + dot(sight, this.right) * scale, y: height / 2 - dot(sight, this.up) * scale, scale, depth };
  }

  /** @param {Ink} ink */
  paint({ colour, alpha = 1 }) {
    if (!this.colours.has(colour)) this.colours.set(colour, rgbOf(colour));
    return [...(this.colours.get(colour) ?? []), alpha];
  }

  /** `extent` is right-handed, and reaches from the centre to the surface. @param {Shape} shape @param {Vec} centre @param {Vec[]} extent @param {Ink} ink */
  solid(shape, centre, [x, y, z], ink) {
    const solids = (ink.alpha ?? 1) < 1 ? this.clear : this.opaque;
    if (!solids.has(shape)) solids.set(shape, []);
    solids.get(shape)?.push(...this.fromEye(centre), ...x, ...y, ...z, ...this.paint(ink), ink.isRuled ? 1 : 0);
  }

  /** @param {Vec} centre @param {number} radius @param {Ink} ink */
  ball(centre, radius, ink) {
    const isLarge = radius * this.project(centre).scale > 24;
    this.solid(isLarge ? "globe" : "ball", centre, [[radius, 0, 0], [0, radius, 0], [0, 0, radius]], ink);
  }

  /** `side` is a unit vector that does not run along it. @param {Vec[]} ends @param {Vec} side @param {number} radius @param {Ink} ink */
  rod([from, to], side, radius, ink) {
    const length = distance(from, to);
    const along = scaled(add(to, from, -1), 1 / length);
    const across = cross(along, side);
    const extent = [scaled(cross(across, along), radius), scaled(across, radius), scaled(along, length / 2 + radius / 2)];
    this.solid("rod", between(from, to, 0.5), extent, ink);
  }

  /** @param {Vec[]} points @param {Ink} ink */
  line(points, ink) {
    const [lines, paint] = [ink.isMarker ? this.markers : this.lines, this.paint(ink)];
    for (let end = 1; end < points.length; end++) {
      lines.push(...this.fromEye(points[end - 1]), ...this.fromEye(points[end]), ...paint, ink.width ?? 1);
    }
  }

  /** @param {Vec} centre @param {Vec[]} extent @param {Ink} ink */
  boxEdges(centre, extent, ink) {
    for (const axis of [0, 1, 2]) {
      for (const [u, v] of [[-1, -1], [-1, 1], [1, -1], [1, 1]]) {
        const middle = add(add(centre, extent[(axis + 1) % 3], u), extent[(axis + 2) % 3], v);
        this.line([add(middle, extent[axis], -1), add(middle, extent[axis])], ink);
      }
    }
  }

  /** A name above a point, over everything. Of two that would overlap, the earlier moves up. @param {string} text @param {Vec} point @param {string} colour */
  tag(text, point, colour) {
    this.tags.push({ text, point, colour });
  }

  finish() {
    render(this);
    /** @type {{ x: number, y: number, half: number }[]} */
    const placed = [];
    for (const { text, point, colour } of this.tags.toReversed()) {
      const { x, y, depth } = this.project(point);
      if (depth <= this.eye.near) continue;
      const own = { x, y: y - 14, half: this.surface.tagWidth(text) / 2 };
      while (placed.some((other) => Math.abs(other.x - x) < other.half + own.half && Math.abs(other.y - own.y) < TAG_HEIGHT)) own.y -= 4;
      placed.push(own);
      this.surface.tag(text, [x, own.y], colour);
    }
  }
}
