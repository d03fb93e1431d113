import { connectControls } from "./controls.js";
import { find } from "./dom.js";
import { showHandoff, showReadings, showRun, showView } from "./panels.js";
import { drawPicture } from "./picture.js";
import { Replay, momentOf } from "./replay.js";
import { RUN_COLOURS, Surface } from "./surface.js";
import { drawTimeline } from "./timeline.js";
import { clamp } from "./vector.js";
import { World } from "./world.js";

/** After a longer wait between drawings, in seconds, playback goes on from where it was. */
const LONGEST_STEP = 0.25;

/** @type {(selector: string) => Surface} */
const surfaceAt = (selector) => new Surface(find(selector, HTMLCanvasElement));

/** The page's state. It draws only while it plays or after something has changed. */
export class Player {
  view = 0;
  time = 0;
  playing = false;
  /** @type {number | undefined} */
  shownHandoff;
  /** @type {number | undefined} In milliseconds, while playing. */
  lastDrawn;
  drawingDue = false;

  /** @param {Replay} replay */
  constructor(replay) {
    this.replay = replay;
    this.world = new World(surfaceAt("#world"), replay);
    this.pictures = RUN_COLOURS.map((run) => surfaceAt(`.run.${run} canvas`));
    this.timeline = surfaceAt("#timeline");
  }

  get reels() {
    return this.replay.views[this.view];
  }

  /** @param {number} view */
  choose(view) {
    [this.view, this.shownHandoff] = [view, undefined];
    find("#view", HTMLSelectElement).selectedIndex = view;
    showView(this.replay, this.reels, (time) => {
      this.seek(time);
      scrollTo({ top: 0 });
    });
    this.restyle();
  }

  /** @param {number} time */
  seek(time) {
    this.time = clamp(time, this.replay.start, this.replay.end);
    this.redraw();
  }

  toggle() {
    this.playing = !this.playing;
    this.seek(this.playing && this.time >= this.replay.end ? this.replay.start : this.time);
  }

  /** After a change of view, size or theme. */
  restyle() {
    drawTimeline(this.timeline, this.replay, this.reels);
    this.redraw();
  }

  redraw() {
    if (!this.drawingDue) requestAnimationFrame((now) => this.advance(now));
    this.drawingDue = true;
  }

  /** @param {number} now In milliseconds. */
  advance(now) {
    this.drawingDue = false;
    if (this.playing) {
      const waited = Math.min((now - (this.lastDrawn ?? now)) / 1000, LONGEST_STEP);
      this.seek(this.time + waited * Number(find("#speed", HTMLSelectElement).value));
      this.playing = this.time < this.replay.end;
    }
    this.lastDrawn = this.playing ? now : undefined;
    this.draw();
  }

  draw() {
    const { replay, reels, time } = this;
    const moment = momentOf(replay, this.view, time);
    this.world.draw(moment);
    reels.forEach((reel, run) => drawPicture(this.pictures[run], moment, reel.at(time)));
    showReadings(moment);
    const handoff = reels[0].handoffAt(time);
    if (handoff !== this.shownHandoff) showHandoff(replay, reels[0], handoff);
    this.shownHandoff = handoff;
    find("#scrubber", HTMLInputElement).valueAsNumber = time;
    find("#playhead", HTMLElement).style.left = `${(100 * (time - replay.start)) / (replay.end - replay.start || 1)}%`;
    find("#play", HTMLElement).ariaLabel = this.playing ? "Pause" : "Play";
  }
}

/** An address that ends in `#t=2.5&view=3` opens paused at that time, on that entry of the list of views. */
function open() {
  const replay = new Replay(JSON.parse(find("#data", HTMLScriptElement).text));
  showRun(replay);
  if (replay.views.length === 0) return;
  const player = new Player(replay);
  const asked = new URLSearchParams(location.hash.slice(1));
  const [view, time] = ["view", "t"].map((name) => Number(asked.get(name)) || 0);
  player.playing = !asked.has("t") && !matchMedia("(prefers-reduced-motion: reduce)").matches;
  connectControls(player);
  player.choose(clamp(Math.floor(view), 0, replay.views.length - 1));
  player.seek(time);
  player.draw();
  new ResizeObserver(() => player.restyle()).observe(find("main", HTMLElement));
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => player.restyle());
}

open();
