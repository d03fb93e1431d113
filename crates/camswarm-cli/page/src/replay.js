import { between, clamp, distance, facing, mix, mixRotations } from "./vector.js";

/**
 * @typedef {{ position: Vec, rotation: Quat, fov: number, flatHeight?: number }} Eye `flatHeight` makes it orthographic.
 * @typedef {Eye & { speed: number, turnRate: number, blend: number, camera: number, subject: number }} Shot
 * @typedef {{ index: number, name: string, position: Vec, feet: Vec, height: number, turn: Quat }} Figure
 * @typedef {Figure & { radius: number | undefined }} Person Only a group has a radius.
 */

const VIEW_FLOATS = 14;
const TARGET_FLOATS = 4;
const USUAL_HEIGHT = 1.75;
/** A target that stays this far above the ground, in metres, is taken to be the top of someone's head. */
const HEAD_HEIGHTS = [0.9, 2.3];
/** Faster than this between frames, in metres a second, a target was teleported and is not slid. */
const TELEPORT_SPEED = 150;

/** @type {(packed: Packed) => Float32Array} */
function unpack(packed) {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new Float32Array(bytes.buffer);
}

/**
 * The last frame at or before a time, and the share of the way to the next.
 * @type {(times: Float32Array, time: number) => [number, number]}
 */
function locate(times, time) {
  const at = Math.fround(time);
  let [low, high] = [0, times.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    [low, high] = times[middle] <= at ? [middle, high] : [low, middle];
  }
  const gap = times[low + 1] - times[low];
  return [low, gap > 0 ? clamp((at - times[low]) / gap, 0, 1) : 0];
}

/** One view in one run. */
export class Reel {
  /** @param {ViewData} data @param {Float32Array} times */
  constructor(data, times) {
    this.data = data;
    this.times = times;
    this.floats = unpack(data.frames);
    this.cuts = new Set(data.cuts);
  }

  /** @param {number} frame @returns {Shot} */
  frame(frame) {
    const floats = this.floats.subarray(frame * VIEW_FLOATS, (frame + 1) * VIEW_FLOATS);
    const [x, y, z, qx, qy, qz, qw, fov, speed, turnRate, blend, camera, subject, flatHeight] = floats;
    return { position: [x, y, z], rotation: [qx, qy, qz, qw], fov, speed, turnRate, blend, camera, subject, flatHeight };
  }

  /** @param {number} time @returns {Shot} */
  at(time) {
    const [frame, share] = locate(this.times, time);
    const shot = this.frame(frame);
    if (share === 0 || this.cuts.has(frame + 1)) return shot;
    const next = this.frame(frame + 1);
    const position = between(shot.position, next.position, share);
    const rotation = mixRotations(shot.rotation, next.rotation, share);
    const flatHeight = shot.flatHeight && mix(shot.flatHeight, next.flatHeight || shot.flatHeight, share);
    return { ...shot, position, rotation, fov: mix(shot.fov, next.fov, share), flatHeight };
  }

  /**
   * Where it has been in the last `seconds`, oldest first, back to a cut at most.
   * @param {number} time @param {number} seconds
   */
  trail(time, seconds) {
    const points = [this.at(time).position];
    for (let [frame] = locate(this.times, time); frame >= 0 && this.times[frame] >= time - seconds; frame--) {
      points.push(this.frame(frame).position);
      if (this.cuts.has(frame)) break;
    }
    return points.reverse();
  }

  /** The index of the latest handoff, or -1. @param {number} time */
  handoffAt(time) {
    return this.data.handoffs.findLastIndex((handoff) => handoff.time <= time + 1e-6);
  }
}

export class Replay {
  /** @param {ReplayData} data */
  constructor(data) {
    this.data = data;
    const times = data.runs.map((run) => unpack(run.times));
    this.times = times[0];
    this.start = times[0][0];
    this.end = Math.min(...times.map((run) => run[run.length - 1]));
    /** By view, then by run. */
    this.views = data.runs[0].views.map((_, view) => data.runs.map((run, at) => new Reel(run.views[view], times[at])));
    this.targets = data.targets.map((target) => {
      const floats = unpack(target.frames);
      const heights = floats.filter((_, index) => index % TARGET_FLOATS === 2);
      const lowest = heights.reduce((low, height) => Math.min(low, height), Infinity);
      const [radii, rotations] = [target.radii, target.rotations].map(unpack);
      return { name: target.name, first: target.first_frame, floats, lowest, radii, rotations };
    });
    const lowest = this.targets.reduce((low, target) => Math.min(low, target.lowest), Infinity);
    const floor = data.obstacles.find((solid) => solid.type === "ground");
    this.ground = floor?.height ?? (lowest < 0 || (lowest > HEAD_HEIGHTS[1] && lowest < Infinity) ? lowest : 0);
    /** Where up is not +Z, a floor that the scene does not have would mislead. */
    this.hasFloor = floor !== undefined || !data.sets_up;
  }

  /** @param {number} index @param {number} time @returns {Person | undefined} */
  person(index, time) {
    const target = this.targets[index];
    const [frame, share] = locate(this.times, time);
    const at = (frame - target?.first) * TARGET_FLOATS;
    if (!(at >= 0 && at < target.floats.length)) return undefined;
    const [x, y, z, heading, nextX = x, nextY = y, nextZ = z] = target.floats.subarray(at, at + 2 * TARGET_FLOATS);
    const reach = TELEPORT_SPEED * (this.times[frame + 1] - this.times[frame]);
    const slides = distance([x, y, z], [nextX, nextY, nextZ]) < reach;
    const position = between([x, y, z], [nextX, nextY, nextZ], slides ? share : 0);
    const above = target.lowest - this.ground;
    const height = this.hasFloor && above >= HEAD_HEIGHTS[0] && above <= HEAD_HEIGHTS[1] ? above : 0;
    const feet = /** @type {Vec} */ ([position[0], position[1], position[2] - height]);
    const radius = target.radii.at(frame - target.first);
    const own = /** @type {Quat} */ ([...target.rotations.subarray(4 * (frame - target.first)).subarray(0, 4)]);
    const turn = own.length ? own : facing(heading, 0);
    return { index, name: target.name, position, feet, height: height || USUAL_HEIGHT, turn, radius };
  }

  /** Everyone present. @param {number} time */
  people(time) {
    return this.targets.flatMap((_, index) => this.person(index, time) ?? []);
  }

  /** The time of the frame so many after the one at `time`. @param {number} time @param {number} frames */
  step(time, frames) {
    return this.times[clamp(locate(this.times, time)[0] + frames, 0, this.times.length - 1)];
  }

  /** @param {number | null} camera */
  cameraName(camera) {
    return this.data.cameras[camera ?? -1]?.name ?? "none";
  }
}

/**
 * What one drawing of the page shows.
 * @typedef {object} Moment
 * @property {Replay} replay
 * @property {number} time
 * @property {Reel[]} reels The chosen view, in each run.
 * @property {Person[]} people
 * @property {Person | undefined} subject
 */

/** @type {(replay: Replay, view: number, time: number) => Moment} */
export function momentOf(replay, view, time) {
  const [reels, people] = [replay.views[view], replay.people(time)];
  const followed = reels[0].at(time).subject;
  return { replay, time, reels, people, subject: people.find((person) => person.index === followed) };
}
