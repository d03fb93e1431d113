import { SIDE_COLOURS } from "./surface.js";
import { roundUp } from "./vector.js";
/** @import { Readings, Reel } from "./reel.js" */
/** @import { Timeline } from "./timeline.js" */

/**
 * A reading over time. Its scale reaches `least` at least. One with a `meaning` is drawn only if the view has it.
 * @typedef {{ title: string, unit: string, reading: keyof Readings, least: number, meaning?: string }} Plot
 */

/** @type {Plot[]} */
const PLOTS = [
  { title: "Lag", unit: "", reading: "lag", least: 0.1, meaning: "how far the subject is from its place in the picture; 1 is from the middle to the edge" },
  { title: "Pull", unit: " m", reading: "pull", least: 0.1, meaning: "how far collision has moved the camera" },
  { title: "Speed", unit: " m/s", reading: "speed", least: 1 },
  { title: "Turn rate", unit: "°/s", reading: "turnRate", least: 10 },
];

/** Pixels for a plot and its title. */
export const PLOT_HEIGHT = 58;
const TITLE_HEIGHT = 22;

/** @type {(reels: Reel[]) => Plot[]} */
export function plotsOf(reels) {
  /** @type {(reading: keyof Readings) => boolean} */
  const isRead = (reading) =>
    reels.some((reel) => reel.clock.times.some((_, frame) => (reading === "lag" ? reel.reading(reading, frame) >= 0 : reel.reading(reading, frame) > 0)));
  return PLOTS.filter(({ reading, meaning }) => !meaning || isRead(reading));
}

/**
 * The frames on show as `[x, value]`, in stretches that have a value. Those within a pixel give their highest.
 * @type {(timeline: Timeline, reel: Reel, reading: keyof Readings) => number[][][]}
 */
function stretchesOf(timeline, reel, reading) {
  const { clock } = reel;
  const [first, last] = [timeline.start, timeline.end].map((time) => clock.locate(time).frame);
  /** @type {number[][][]} */
  const stretches = [[]];
  for (let frame = first; frame <= Math.min(last + 1, clock.last); frame++) {
    const [x, value, points] = [timeline.x(clock.times[frame]), reel.reading(reading, frame), stretches[stretches.length - 1]];
    const previous = points.at(-1);
    if (value < 0) stretches.push(...(previous ? [[]] : []));
    else if (previous && x - previous[0] < 0.5) previous[1] = Math.max(previous[1], value);
    else points.push([x, value]);
  }
  return stretches.filter((points) => points.length > 0);
}

/** @type {(timeline: Timeline, plot: Plot, top: number) => void} */
export function drawPlot(timeline, { title, unit, reading, least }, top) {
  const { surface } = timeline;
  const series = timeline.reels.map((reel) => stretchesOf(timeline, reel, reading));
  const peak = series.flat(2).reduce((highest, [, value]) => Math.max(highest, value), least);
  const notch = roundUp(peak / 10);
  const most = Math.ceil(peak / notch - 1e-6) * notch;
  const [ceiling, bottom] = [top + TITLE_HEIGHT, top + PLOT_HEIGHT];
  for (const y of [ceiling, bottom]) surface.ink("line").fillRect(0, y, surface.width, 1);
  for (const [side, stretches] of [...series.entries()].reverse()) {
    for (const values of stretches) {
      const points = values.map(([x, value]) => [x, bottom - (value / most) * (bottom - ceiling)]);
      surface.ink(SIDE_COLOURS[side], 0.13);
      surface.trace([[points[0][0], bottom], ...points, [points[points.length - 1][0], bottom]]).fill();
      surface.ink(SIDE_COLOURS[side], 1, 1.6);
      surface.trace(points).stroke();
    }
  }
  surface.ink("muted");
  surface.write(title, 0, ceiling - 8);
  surface.write(`${most.toLocaleString("en", { maximumSignificantDigits: 3 })}${unit}`, surface.width, ceiling - 8, "right");
}
