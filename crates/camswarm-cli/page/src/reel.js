import { UNTURNED, between, clamp, lastUpTo, mix, mixRotations } from "./vector.js";

/**
 * @typedef {object} Eye
 * @property {Vec} position
 * @property {Quat} rotation
 * @property {Quat} horizon Turns +Z to its up.
 * @property {number} fov
 * @property {number} flatHeight Above 0, it is orthographic.
 * @property {number} near
 * @property {number} far
 */

/**
 * @typedef {{ speed: number, turnRate: number, lag: number, pull: number }} Readings
 * @typedef {Eye & Readings & { blend: number, camera: number, subject: number }} Shot
 * @typedef {{ frame: number, share: number }} Place A frame, and the share of the way to the next.
 * @typedef {{ origin: Vec, direction: Vec, length: number, free: number, radius: number }} Cast
 * @typedef {Entry & { frame: number, time: number }} Happening
 * @typedef {Jump & { event: Happening, cameras: string, outcome: string | undefined }} Move A handoff or a cut.
 */

const VIEW_FLOATS = 18;
const READING_PLACES = { camera: 12, speed: 14, turnRate: 15, lag: 16, pull: 17 };
const CAST_FLOATS = 10;
/** A director's sight lines are shown for this many seconds after its look. */
const SIGHT_LINES_LAST = 0.5;
/** Times of two runs that are this near, in seconds, are the same. */
const SAME_TIME = 1e-9;

/** @type {(packed: string) => ArrayBuffer} */
export function unpack(packed) {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes.buffer;
}

/** The frames of one run. */
export class Clock {
  /** @param {RunData} run */
  constructor(run) {
    this.times = new Float64Array(unpack(run.times));
    this.ticks = new Float64Array(unpack(run.ticks));
    this.last = this.times.length - 1;
    this.start = this.times[0];
    this.end = this.times[this.last];
    const gaps = this.times.subarray(1).map((time, frame) => time - this.times[frame] || Infinity);
    /** The least time between frames that are apart at all, in seconds. */
    this.finest = gaps.reduce((least, gap) => Math.min(least, gap), 1);
    /** Enough that a time as it is shown is nearest to its own frame. */
    this.decimals = clamp(Math.floor(-Math.log10(this.finest) + 1e-6) + 1, 2, 9);
  }

  /** @param {number} time @returns {Place} */
  locate(time) {
    const frame = lastUpTo(this.times, time + SAME_TIME);
    const [past, gap] = [time - this.times[frame], this.times[frame + 1] - this.times[frame]];
    return { frame, share: gap > 0 && past > SAME_TIME ? past / gap : 0 };
  }

  /** The frame nearest to a time. @param {number} time */
  nearest(time) {
    const { frame, share } = this.locate(time);
    return share > 0.5 ? this.locate(this.times[frame + 1]).frame : frame;
  }

  /** @param {number} tick */
  frameOf(tick) {
    return lastUpTo(this.ticks, tick);
  }

  /** @param {number} time */
  text(time) {
    return time.toFixed(this.decimals);
  }
}

/** One view in one run. */
export class Reel {
  /** @param {ViewData} data @param {Clock} clock @param {Record<number, CameraData>} cameras */
  constructor(data, clock, cameras) {
    this.data = data;
    this.clock = clock;
    this.cameras = cameras;
    this.floats = new Float32Array(unpack(data.frames));
    this.horizons = new Float32Array(unpack(data.horizons));
    this.casts = new Float32Array(unpack(data.casts));
    this.castFrames = this.casts.filter((_, index) => index % CAST_FLOATS === 0);
    /** @type {Happening[]} */
    this.events = data.events.map((entry) => {
      const frame = clock.frameOf(entry.tick);
      return { ...entry, frame, time: clock.times[frame] };
    });
    /** The frames that the picture jumps to. No pose lies between such a one and the one before. */
    this.jumps = new Set(this.events.filter(({ kind }) => kind === "cut" || kind === "pop").map(({ frame }) => frame));
    this.moves = this.listMoves();
    const live = Array.from(clock.times, (_, frame) => ({ frame, camera: this.reading("camera", frame) }));
    /** The frames at which another camera is live. */
    this.shots = live.filter(({ frame, camera }) => camera !== live[frame - 1]?.camera);
  }

  /** @returns {Move[]} */
  listMoves() {
    const cuts = this.events.flatMap((event) => (event.kind === "cut" ? [event] : []));
    const cutHandoffs = new Set(cuts.map((cut) => cut.handoff));
    const told = new Map(this.events.flatMap((event) => (event.kind === "handoff" ? [[event.handoff, event]] : [])));
    /** @type {(handoff: Handoff | undefined) => { cameras: string, outcome: string | undefined }} */
    const about = (handoff) => ({
      cameras: JSON.stringify([handoff?.from, handoff?.to].map((camera) => this.cameras[camera ?? -1]?.name)),
      outcome: handoff?.outcome,
    });
    const blends = this.data.handoffs.flatMap((handoff, index) => {
      if (cutHandoffs.has(index) || (handoff.outcome === "first" && handoff.end === handoff.time)) return [];
      const frame = this.clock.locate(handoff.time).frame;
      /** @type {Happening} */
      const untold = { kind: "handoff", handoff: index, cause: { by: "unknown" }, tick: 0, frame, time: handoff.time };
      return [{ ...handoff, ...about(handoff), event: told.get(index) ?? untold }];
    });
    const jumps = cuts.map((cut) => ({ ...cut.jump, ...about(this.data.handoffs[cut.handoff ?? -1]), event: cut }));
    return [...blends, ...jumps].sort((a, b) => a.event.frame - b.event.frame);
  }

  /** Its own move between the same cameras at the same time as another run's. @param {Move} move */
  counterpart({ event, cameras }) {
    return this.moves.find((own) => Math.abs(own.event.time - event.time) <= SAME_TIME && own.cameras === cameras);
  }

  /** @param {number} frame @returns {Shot} */
  frame(frame) {
    const floats = this.floats.subarray(frame * VIEW_FLOATS, (frame + 1) * VIEW_FLOATS);
    const [x, y, z, qx, qy, qz, qw, fov, flatHeight, near, far, blend, camera, subject, speed, turnRate, lag, pull] = floats;
    const horizon = this.horizons.length ? /** @type {Quat} */ ([...this.horizons.subarray(4 * frame, 4 * frame + 4)]) : UNTURNED;
    const readings = { speed, turnRate, lag, pull };
    return { position: [x, y, z], rotation: [qx, qy, qz, qw], horizon, fov, flatHeight, near, far, blend, camera, subject, ...readings };
  }

  /** As in `frame`, but quick enough for every frame of a long run. @param {keyof typeof READING_PLACES} name @param {number} frame */
  reading(name, frame) {
    return this.floats[frame * VIEW_FLOATS + READING_PLACES[name]];
  }

  /** @param {Place} place @returns {Shot} */
  at({ frame, share }) {
    const shot = this.frame(frame);
    if (share === 0 || this.jumps.has(frame + 1)) return shot;
    const next = this.frame(frame + 1);
    return {
      ...shot,
      position: between(shot.position, next.position, share),
      rotation: mixRotations(shot.rotation, next.rotation, share),
      horizon: mixRotations(shot.horizon, next.horizon, share),
      fov: mix(shot.fov, next.fov, share),
      flatHeight: shot.flatHeight && mix(shot.flatHeight, next.flatHeight || shot.flatHeight, share),
    };
  }

  /**
   * Where it has been in the last `seconds`, oldest first, back to a jump at most.
   * @param {Place} place @param {number} seconds
   */
  trail(place, seconds) {
    const { times } = this.clock;
    const points = [this.at(place).position];
    for (let { frame } = place; frame >= 0 && times[frame] >= times[place.frame] - seconds; frame--) {
      points.push(this.frame(frame).position);
      if (this.jumps.has(frame)) break;
    }
    return points.reverse();
  }

  /** A frame's collision probes, and the sight lines of its director's latest look. @param {number} frame */
  castsAt(frame) {
    const { times } = this.clock;
    /** @type {Cast[]} */
    const found = [];
    let look;
    for (let index = lastUpTo(this.castFrames, frame); this.castFrames[index] <= frame; index--) {
      const [own, x, y, z, dx, dy, dz, length, free, radius] = this.casts.subarray(index * CAST_FLOATS, (index + 1) * CAST_FLOATS);
      if (times[own] < times[frame] - SIGHT_LINES_LAST || own < (look ?? 0)) break;
      if (radius < 0) look = own;
      if (radius < 0 || own === frame) found.push({ origin: [x, y, z], direction: [dx, dy, dz], length, free, radius });
    }
    return found;
  }

  /** @param {number | null} camera */
  cameraName(camera) {
    return this.cameras[camera ?? -1]?.name ?? "no camera";
  }
}
