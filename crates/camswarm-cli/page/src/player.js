import { readAddress, writeAddress } from "./address.js";
import { compare, isSameView, momentsOf } from "./comparison.js";
import { find, reveal, say } from "./dom.js";
import { showEvents, showLayers, showReadings, showRun, showView } from "./panels.js";
import { drawPicture } from "./picture.js";
import { SIDE_COLOURS, Surface } from "./surface.js";
import { markEventRows, showEventRows, showTotals } from "./tables.js";
import { Timeline } from "./timeline.js";
import { clamp } from "./vector.js";
import { counted, figure } from "./words.js";
import { World } from "./world.js";
/** @import { Address } from "./address.js" */
/** @import { Comparison, Rivalry, Runs } from "./comparison.js" */
/** @import { LayerName } from "./layers.js" */

/** After a longer wait between drawings, in seconds, playback goes on from where it was. */
const LONGEST_STEP = 0.25;

/** @type {(selector: string) => Surface} */
const surfaceAt = (selector) => new Surface(find(selector, HTMLCanvasElement));

/** The page's state. It draws only while it plays or after something has changed. */
export class Player {
  /** @type {Runs | undefined} */
  runs;
  /** @type {Comparison | undefined} Unless there is no view to show. */
  comparison;
  /** @type {Runs | undefined} The chosen view, if it had to be run by itself. */
  alone;
  /** @type {Rivalry} */
  rivalry = "before";
  /** While it is paused, `time` is that of `frame`. */
  frame = 0;
  time = 0;
  playing = false;
  /** @type {Set<LayerName>} */
  layers = new Set(["guides", "probes", "confiners", "zones", "groups"]);
  world = new World(surfaceAt("#world"));
  timeline = new Timeline(surfaceAt("#timeline"));
  pictures = SIDE_COLOURS.map((side) => surfaceAt(`.run.${side} canvas`));
  /** Counts the choices of a view, so that a slow answer cannot undo a later one. */
  choices = 0;
  /** @type {number | undefined} The frame whose events are explained. */
  explained;
  /** @type {number | undefined} In milliseconds, while playing. */
  lastDrawn;
  drawingDue = false;

  /** @param {((number: number) => Promise<Runs | undefined>) | undefined} runAlone A server's way to run any view. */
  constructor(runAlone) {
    this.runAlone = runAlone;
  }

  get reel() {
    return this.timeline.reels[0];
  }

  get listed() {
    return this.runs?.latest.views.map(([reel]) => reel.data) ?? [];
  }

  /** Shows a run. A later one keeps the time, and the view of the same name or else the same number. @param {Runs} runs */
  async load(runs) {
    const shown = this.comparison?.reels[0].data;
    this.runs = runs;
    showRun(runs.latest);
    reveal("#opener", this.runAlone !== undefined && runs.latest.data.scene_views > this.listed.length);
    if (!shown) {
      this.playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;
      return this.visit(readAddress());
    }
    const [, { start = 0, end = 0 } = {}] = runs.tables?.find(([table]) => table === shown.table) ?? [];
    const otherwise = shown.number < runs.latest.data.scene_views ? shown.number : (this.listed[0]?.number ?? 0);
    return this.choose(start + shown.index < end ? start + shown.index : otherwise);
  }

  /** @param {Address} address */
  async visit({ t, tick, view = 0, number }) {
    if (!this.runs) return;
    const { listed } = this;
    const entry = listed.at(clamp(Math.floor(view), 0, listed.length - 1))?.number;
    if (t !== undefined || tick !== undefined) [this.playing, this.time] = [false, t ?? 0];
    await this.choose(number ?? entry ?? 0, entry);
    if (tick !== undefined && this.comparison) this.goTo(this.reel.clock.frameOf(tick));
  }

  /** Shows the view of this number. If there is none it says so, and shows `otherwise`. @param {number} number @param {number} [otherwise] */
  async choose(number, otherwise) {
    const { runs } = this;
    if (!runs) return;
    const choice = ++this.choices;
    const sampled = this.listed.find((view) => view.number === number);
    const isAtHand = sampled && (!runs.before || runs.before.view((view) => isSameView(view, sampled)));
    const exists = Number.isInteger(number) && number >= 0 && number < runs.latest.data.scene_views;
    let failure = "";
    const alone = exists && !isAtHand ? await this.runAlone?.(number).catch((error) => void (failure = error.message)) : undefined;
    if (choice !== this.choices) return;
    const isShown = this.show(alone, number) || (otherwise !== undefined && this.show(undefined, otherwise));
    say("#notice", this.comparison?.reels[0].data.number === number ? "" : failure || this.whyNot(number, exists));
    document.body.classList.toggle("empty", !isShown && !this.comparison);
  }

  /** @param {number} number @param {boolean} exists */
  whyNot(number, exists) {
    const { scene_views: all = 0, view_count: run = 0 } = this.runs?.latest.data ?? {};
    if (all === 0) return "This scene has no views, so there is nothing to replay.";
    if (this.runs?.latest.clock.last === -1) return "This run was resumed at its very end, so there is nothing to replay.";
    if (!exists) return `There is no view ${number}: the scene has ${counted(all, "view")}, numbered from 0 to ${figure(all - 1)}.`;
    if (this.runAlone) return `View ${number} could not be run.`;
    if (run === 0) return `This shard has none of the scene’s ${counted(all, "view")}, so there is nothing to replay. Use fewer shards.`;
    return `View ${number} was not recorded for this page. camswarm watch opens any view, and --shard ${number}/${all} runs this one.`;
  }

  /** @param {Rivalry} rivalry */
  compareWith(rivalry) {
    this.rivalry = rivalry;
    this.show(this.alone, this.reel.data.number);
  }

  /** Returns whether the view was there to show. @param {Runs | undefined} alone @param {number} number */
  show(alone, number) {
    const comparison = this.runs && compare(this.runs, alone, number, this.rivalry);
    if (!this.runs || !comparison) return false;
    const [{ sides }, tick] = [comparison, this.reel?.clock.ticks[this.frame]];
    [this.comparison, this.alone, this.explained] = [comparison, alone, -1];
    document.body.classList.remove("empty");
    this.timeline.fit(sides.map((side) => side.reel));
    this.world.fit(sides);
    showView(comparison, this.listed, this.timeline.plots);
    showLayers(sides[0], this.layers, () => this.redraw());
    showTotals(sides, this.runs.latest.data);
    showEventRows(sides, (frame) => {
      this.stopAt(frame);
      find(".run.on", HTMLElement).scrollIntoView({ block: "nearest" });
    });
    find("#number", HTMLInputElement).valueAsNumber = number;
    const { clock } = this.reel;
    const same = clock.frameOf(tick);
    this.goTo(clock.times[same] === this.time ? same : clock.nearest(this.time));
    return true;
  }

  /** @param {number} frame */
  goTo(frame) {
    const { clock, data } = this.reel;
    this.frame = clamp(frame, 0, clock.last);
    this.time = clock.times[this.frame];
    this.timeline.reach(this.time);
    const t = this.playing ? undefined : clock.text(this.time);
    const tick = t !== undefined && clock.nearest(Number(t)) !== this.frame ? clock.ticks[this.frame] : undefined;
    writeAddress({ t, tick, [this.listed[data.number]?.number === data.number ? "view" : "number"]: data.number });
    this.redraw();
  }

  /** @param {number} frame */
  stopAt(frame) {
    this.playing = false;
    this.goTo(frame);
  }

  toggle() {
    this.playing = !this.playing;
    this.goTo(this.playing && this.frame === this.reel.clock.last ? 0 : this.frame);
  }

  /** After a change of size or theme. */
  restyle() {
    if (this.comparison) this.timeline.draw();
    this.redraw();
  }

  redraw() {
    if (!this.drawingDue) requestAnimationFrame((now) => this.advance(now));
    this.drawingDue = true;
  }

  /** @param {number} now In milliseconds. */
  advance(now) {
    this.drawingDue = false;
    if (!this.comparison) return;
    const { clock } = this.reel;
    const waited = this.playing ? Math.min((now - (this.lastDrawn ?? now)) / 1000, LONGEST_STEP) : 0;
    if (waited > 0) {
      this.time += waited * Number(find("#speed", HTMLSelectElement).value);
      this.frame = clock.locate(this.time).frame;
      this.timeline.reach(Math.min(this.time, clock.end));
    }
    if (this.playing && this.time >= clock.end) this.stopAt(clock.last);
    this.lastDrawn = this.playing ? now : undefined;
    this.draw(this.comparison);
    if (this.playing) this.redraw();
  }

  /** @param {Comparison} comparison */
  draw({ sides }) {
    const { reel, time, frame, timeline } = this;
    const moments = momentsOf(sides, time, { frame, share: reel.clock.locate(time).share });
    this.world.draw(moments, this.layers);
    moments.forEach((moment, side) => drawPicture(this.pictures[side], moment, this.layers.has("guides")));
    showReadings(moments);
    const latest = reel.events.findLast((event) => event.frame <= frame)?.frame;
    if (latest !== this.explained) {
      showEvents(sides[0], latest);
      markEventRows(latest);
    }
    this.explained = latest;
    const scrubber = find("#scrubber", HTMLInputElement);
    [scrubber.valueAsNumber, scrubber.ariaValueText] = [frame, `${reel.clock.text(time)} seconds`];
    find("#playhead", HTMLElement).style.left = `${timeline.x(time)}px`;
    find("#play", HTMLElement).ariaLabel = this.playing ? "Pause" : "Play";
    say("#span", timeline.isZoomed ? `${reel.clock.text(timeline.start)} to ${reel.clock.text(timeline.end)} s` : "");
  }
}
