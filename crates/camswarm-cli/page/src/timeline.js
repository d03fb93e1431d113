import { PLOT_HEIGHT, drawPlot, plotsOf } from "./plots.js";
import { kindOf } from "./sentences.js";
import { clamp, roundUp } from "./vector.js";
/** @import { Plot } from "./plots.js" */
/** @import { Reel } from "./reel.js" */
/** @import { Surface } from "./surface.js" */

/** In pixels. */
const AXIS_HEIGHT = 20;
const MARK_HEIGHT = 15;
const CAMERA_HEIGHT = 26;
/** Left at each end, so that a mark there is whole. */
const EDGE = 8;
const CAMERA_COLOURS = 6;
/** It zooms in until about this many frames show. */
const FEWEST_FRAMES = 12;

/** One view's events, cameras and readings, from `start` to `end` seconds. The playhead is not part of it. */
export class Timeline {
  start = 0;
  end = 0;
  isZoomed = false;
  /** @type {Reel[]} One for each side. */
  reels = [];
  /** @type {Plot[]} */
  plots = [];
  /** @type {number[]} The rows of marks that the view has. */
  rows = [];

  /** @param {Surface} surface */
  constructor(surface) {
    this.surface = surface;
  }

  /** Takes up another view or run, and keeps its zoom. @param {Reel[]} reels */
  fit(reels) {
    const [reel] = reels;
    [this.reels, this.plots] = [reels, plotsOf(reels)];
    this.rows = [...new Set(reel.events.map((event) => kindOf(event, reel).row))].sort();
    this.surface.canvas.style.height = `${this.cameraTop + CAMERA_HEIGHT + this.plots.length * PLOT_HEIGHT + 2}px`;
    this.show(this.start, this.isZoomed ? this.end - this.start : Infinity);
  }

  get cameraTop() {
    return AXIS_HEIGHT + this.rows.length * MARK_HEIGHT + 2;
  }

  /** Shows so many seconds from `start`, as far as the run has them. @param {number} start @param {number} seconds */
  show(start, seconds) {
    const { clock } = this.reels[0];
    const whole = clock.end - clock.start;
    const span = Math.min(Math.max(seconds, FEWEST_FRAMES * clock.finest), whole);
    this.isZoomed = span < whole * (1 - 1e-9);
    this.start = this.isZoomed ? clamp(start, clock.start, clock.end - span) : clock.start;
    this.end = this.isZoomed ? this.start + span : clock.end;
    this.draw();
  }

  /** The time `around` stays where it is. @param {number} factor @param {number} around */
  zoom(factor, around) {
    const span = this.end - this.start;
    const seconds = Math.max(span / factor, FEWEST_FRAMES * this.reels[0].clock.finest);
    this.show(around - ((around - this.start) * seconds) / (span || 1), seconds);
  }

  /** Moves along, if it must, to show a time. @param {number} time */
  reach(time) {
    const span = this.end - this.start;
    if (time < this.start - 1e-9 || time > this.end + 1e-9) this.show(time - span / 4, span);
  }

  get perSecond() {
    return (this.surface.width - 2 * EDGE) / (this.end - this.start || 1);
  }

  /** @param {number} time */
  x(time) {
    return EDGE + (time - this.start) * this.perSecond;
  }

  /** @param {number} x */
  timeAt(x) {
    return this.start + (x - EDGE) / this.perSecond;
  }

  draw() {
    this.surface.begin();
    if (this.surface.width <= 2 * EDGE) return;
    this.drawAxis();
    this.drawCameras();
    this.plots.forEach((plot, index) => drawPlot(this, plot, this.cameraTop + CAMERA_HEIGHT + index * PLOT_HEIGHT));
    this.drawMarks();
  }

  drawAxis() {
    const { surface } = this;
    const period = roundUp(70 / this.perSecond);
    for (let mark = Math.ceil(this.start / period); mark * period <= this.end; mark++) {
      const x = this.x(mark * period);
      surface.ink("line").fillRect(x, 2, 1, this.cameraTop - 2);
      surface.ink("muted");
      if (x < surface.width - 40) surface.write(`${Number((mark * period).toPrecision(12))} s`, x + 5, 9);
    }
  }

  drawCameras() {
    const [{ surface, cameraTop: top }, [reel]] = [this, this.reels];
    const [{ clock }, bottom, numbers] = [reel, top + CAMERA_HEIGHT, Object.keys(reel.cameras).map(Number)];
    /** @type {(camera: number | null) => string} */
    const colour = (camera) => (camera === null || camera < 0 ? "card" : `camera-${numbers.indexOf(camera) % CAMERA_COLOURS}`);
    const blends = new Map(reel.data.handoffs.map((handoff) => [handoff.time, handoff]));
    reel.shots.forEach(({ frame, camera }, index) => {
      const [start, end] = [clock.times[frame], clock.times[reel.shots[index + 1]?.frame ?? clock.last]];
      if (end < this.start || start > this.end) return;
      const blend = blends.get(start);
      const [left, blended, right] = [start, blend?.end ?? start, end].map((time) => this.x(time));
      surface.ink(colour(camera)).fillRect(left, top, right - left, CAMERA_HEIGHT);
      // The outgoing camera's share dwindles across the blend.
      surface.ink(colour(blend?.from ?? null));
      surface.trace([[left, top], [blended, top], [left, bottom]]).fill();
      surface.ink("card", 1, 1.5);
      surface.trace([[left, top], [left, bottom], [blended, top]]).stroke();
      surface.ink("ink");
      const clear = Math.max(left + 6, left + 0.7 * (blended - left), 6);
      surface.write(surface.fit(reel.cameraName(camera), Math.min(right, surface.width) - clear - 3), clear, top + CAMERA_HEIGHT / 2 + 1);
    });
  }

  drawMarks() {
    const [{ surface }, [reel]] = [this, this.reels];
    for (const event of reel.events) {
      const [x, until] = [event.time, "end" in event ? event.end : event.time].map((time) => this.x(time));
      if (until < 0 || x > surface.width) continue;
      const { colour, row, path } = kindOf(event, reel);
      const y = AXIS_HEIGHT + (this.rows.indexOf(row) + 0.5) * MARK_HEIGHT;
      const context = surface.ink(colour, 0.35);
      context.fillRect(x, y - 2, until - x, 4);
      if (event.kind === "pop") context.fillRect(x - 0.5, y, 1, surface.height);
      context.save();
      context.translate(x, y);
      surface.ink(colour).fill(new Path2D(path));
      context.restore();
    }
  }
}
