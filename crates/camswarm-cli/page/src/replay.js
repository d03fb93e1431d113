import { Clock, Reel, unpack } from "./reel.js";
import { add, between, distance, facing } from "./vector.js";
/** @import { Place } from "./reel.js" */

/**
 * @typedef {object} Person A target at one moment.
 * @property {number} index Its place in the replay's targets.
 * @property {TargetData} data
 * @property {Vec} position
 * @property {Vec} feet
 * @property {number} height
 * @property {Quat} turn
 * @property {number | undefined} radius Only a group has one.
 */

const TARGET_FLOATS = 4;
const USUAL_HEIGHT = 1.75;
/** A target that stays this far above the ground, in metres, is taken to be the top of someone's head. */
const HEAD_HEIGHTS = [0.9, 2.3];
/** Faster than this between frames, in metres a second, a target was teleported and is not slid. */
const TELEPORT_SPEED = 150;

/** A scene as it was run: its targets and scenery, and its views with inheritance and without. */
export class Replay {
  /** @param {ReplayData} data */
  constructor(data) {
    this.data = data;
    const clocks = data.runs.map((run) => new Clock(run));
    this.clock = clocks[0];
    /** By view, then by run. */
    this.views = (this.clock.last < 0 ? [] : data.runs[0].views).map((_, view) => data.runs.map((run, at) => new Reel(run.views[view], clocks[at], data.cameras)));
    this.targets = data.targets.map((target) => {
      const [floats, radii, rotations] = [target.frames, target.radii, target.rotations].map((it) => new Float32Array(unpack(it)));
      const heights = floats.filter((_, index) => index % TARGET_FLOATS === 2);
      return { data: target, floats, radii, rotations, lowest: heights.reduce((low, height) => Math.min(low, height), Infinity) };
    });
    this.heat = new Uint8Array(unpack(data.heat.shares));
    const lowest = this.targets.reduce((low, target) => Math.min(low, target.lowest), Infinity);
    const grounds = data.obstacles.flatMap((solid) => (solid.type === "ground" ? [solid.height] : []));
    /** Any other floor is only a backdrop, and hides nothing. */
    this.hasGround = grounds.length > 0;
    const implied = lowest < 0 || (lowest > HEAD_HEIGHTS[1] && lowest < Infinity) ? lowest : 0;
    this.ground = this.hasGround ? Math.max(...grounds) : implied;
    /** Where up is not +Z, a floor that the scene does not have would mislead. */
    this.hasFloor = this.hasGround || !data.sets_up;
    const tops = data.obstacles.flatMap((solid) => (solid.type === "box" ? [solid.centre[2] + solid.size[2] / 2] : []));
    /** How far each target is above its figure's feet. One that is on top of a box stands there. */
    this.headHeights = this.targets.map(({ lowest, radii }) => {
      const above = lowest - this.ground;
      const mayBeHead = this.hasFloor && !radii.length && above >= HEAD_HEIGHTS[0] && above <= HEAD_HEIGHTS[1];
      return mayBeHead && tops.every((top) => Math.abs(top - lowest) > 0.05) ? above : 0;
    });
  }

  /** A view in each run. @param {(view: ViewData) => boolean} isWanted */
  view(isWanted) {
    return this.views.find(([reel]) => isWanted(reel.data));
  }

  /** @param {number} index @param {Place} place @returns {Person | undefined} */
  person(index, { frame, share }) {
    const { data, floats, radii, rotations } = this.targets[index];
    const own = frame - data.first_frame;
    if (own < 0 || own * TARGET_FLOATS >= floats.length) return undefined;
    const [x, y, z, heading, nextX = x, nextY = y, nextZ = z] = floats.subarray(own * TARGET_FLOATS, (own + 2) * TARGET_FLOATS);
    const { times } = this.clock;
    const slides = distance([x, y, z], [nextX, nextY, nextZ]) < TELEPORT_SPEED * (times[frame + 1] - times[frame]);
    const position = between([x, y, z], [nextX, nextY, nextZ], slides ? share : 0);
    const headHeight = this.headHeights[index];
    const [feet, height] = [add(position, [0, 0, -headHeight]), headHeight || USUAL_HEIGHT];
    const turn = rotations.length ? /** @type {Quat} */ ([...rotations.subarray(4 * own, 4 * own + 4)]) : facing(heading, 0);
    return { index, data, position, feet, height, turn, radius: radii.at(own) };
  }

  /** Everyone present. @param {Place} place */
  people(place) {
    return this.targets.flatMap((_, index) => this.person(index, place) ?? []);
  }
}
