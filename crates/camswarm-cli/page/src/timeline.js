import { RUN_COLOURS } from "./surface.js";
import { roundUp } from "./vector.js";
import { figure, inherited } from "./words.js";
/** @import { Reel, Replay } from "./replay.js" */
/** @import { Surface } from "./surface.js" */

/** The top of each lane and its height, in pixels. `layout.css` gives the canvas room for them. */
const CAMERA_LANE = [34, 28];
const PLOTS = /** @type {const} */ ([
  { title: "Speed", unit: " m/s", rate: "speed", least: 1, top: 88, height: 46 },
  { title: "Turn rate", unit: "°/s", rate: "turnRate", least: 10, top: 160, height: 46 },
]);
const CAMERA_COLOURS = 6;

/**
 * One view's cameras, blends and rates over the whole recording. The playhead is not part of it.
 * @type {(surface: Surface, replay: Replay, reels: Reel[]) => void}
 */
export function drawTimeline(surface, replay, reels) {
  surface.begin();
  const perSecond = surface.width / Math.max(replay.end - replay.start, 1e-3);
  /** @type {(time: number) => number} */
  const x = (time) => (time - replay.start) * perSecond;

  const period = roundUp(70 / perSecond);
  for (let mark = Math.ceil(replay.start / period); mark * period <= replay.end; mark++) {
    const at = x(mark * period);
    surface.ink("line").fillRect(at, 2, 1, 14);
    surface.ink("muted");
    if (at < surface.width - 36) surface.write(`${Number((mark * period).toPrecision(9))} s`, at + 5, 9);
  }
  drawCameras(surface, replay, reels[0], x);
  drawSubjects(surface, replay, reels[0], x);
  for (const plot of PLOTS) drawPlot(surface, plot, reels, x);
  for (const time of reels[0].data.pops) {
    surface.ink("pop").fillRect(x(time) - 1, CAMERA_LANE[0], 2, surface.height);
  }
}

/** @type {(surface: Surface, replay: Replay, reel: Reel, x: (time: number) => number) => void} */
function drawCameras(surface, replay, reel, x) {
  const [top, height] = CAMERA_LANE;
  const numbers = Object.keys(replay.data.cameras).map(Number);
  /** @type {(camera: number | null) => string} */
  const colour = (camera) => (camera === null ? "card" : `camera-${numbers.indexOf(camera) % CAMERA_COLOURS}`);
  const { handoffs, cuts } = reel.data;
  handoffs.forEach((handoff, index) => {
    const [left, blended, right] = [handoff.time, handoff.end, handoffs[index + 1]?.time ?? replay.end].map(x);
    surface.ink(colour(handoff.to)).fillRect(left, top, right - left, height);
    // The outgoing camera's share dwindles across the blend.
    surface.ink(colour(handoff.from));
    surface.trace([[left, top], [blended, top], [left, top + height]]).fill();
    surface.ink("card", 1, 1.5);
    surface.trace([[left, top], [left, top + height], [blended, top]]).stroke();
    surface.ink("ink");
    const clear = Math.max(left + 6, left + 0.7 * (blended - left));
    surface.write(surface.fit(replay.cameraName(handoff.to), right - clear - 3), clear, top + height / 2 + 2);
    if (handoff.outcome === "first") return;
    const context = surface.ink(inherited(handoff.outcome) ? "on" : "muted", 1, 1.5);
    surface.circle(left, top - 8, 3.5).stroke();
    if (inherited(handoff.outcome)) context.fill();
  });
  for (const frame of cuts) surface.ink("ink").fillRect(x(reel.times[frame]) - 1, top - 2, 2, height + 4);
}

/**
 * Underlines each change of subject with the blend that it starts, which is no handoff.
 * @type {(surface: Surface, replay: Replay, reel: Reel, x: (time: number) => number) => void}
 */
function drawSubjects(surface, replay, reel, x) {
  const context = surface.ink("subject");
  let [last, underlining] = [reel.frame(0), false];
  reel.times.forEach((time, frame) => {
    const shot = reel.frame(frame);
    const goesOn = underlining && last.blend < 1 && shot.camera === last.camera;
    underlining = goesOn || (shot.subject !== last.subject && shot.subject >= 0);
    const [left, right] = [time, reel.times[frame + 1] ?? replay.end].map(x);
    if (underlining) context.fillRect(left, CAMERA_LANE[0] + CAMERA_LANE[1] + 2, Math.max(right - left, 2), 3);
    last = shot;
  });
}

/** @type {(surface: Surface, plot: (typeof PLOTS)[number], reels: Reel[], x: (time: number) => number) => void} */
function drawPlot(surface, { title, unit, rate, least, top, height }, reels, x) {
  const series = reels.map((reel) => Array.from(reel.times, (time, frame) => [x(time), reel.frame(frame)[rate]]));
  const peak = series.flat().reduce((highest, [, value]) => Math.max(highest, value), Number(least));
  const notch = Math.max(roundUp(peak / 10), 1);
  const most = Math.ceil(peak / notch) * notch;
  const bottom = top + height;
  for (const y of [top, bottom]) surface.ink("line").fillRect(0, y, surface.width, 1);
  for (const [run, values] of [...series.entries()].reverse()) {
    const points = values.map(([at, value]) => [at, bottom - (value / most) * height]);
    surface.ink(RUN_COLOURS[run], 0.13);
    surface.trace([[0, bottom], ...points, [surface.width, bottom]]).fill();
    surface.ink(RUN_COLOURS[run], 1, 1.6);
    surface.trace(points).stroke();
  }
  surface.ink("muted");
  surface.write(title, 0, top - 9);
  surface.write(`${figure(most)}${unit}`, surface.width, top - 9, "right");
}
