import { find, make, reveal, say } from "./dom.js";
import { LAYERS } from "./layers.js";
import { KINDS, describe, kindOf, savingOf } from "./sentences.js";
import { SIDE_COLOURS } from "./surface.js";
import { counted, figure, inherited, travel } from "./words.js";
/** @import { Comparison, Moment, Side } from "./comparison.js" */
/** @import { LayerName } from "./layers.js" */
/** @import { Plot } from "./plots.js" */
/** @import { Move } from "./reel.js" */
/** @import { Replay } from "./replay.js" */
/** @import { Kind } from "./sentences.js" */

const SVG = "http://www.w3.org/2000/svg";

/**
 * An event's mark and name.
 * @type {(kind: Kind) => HTMLElement}
 */
export function badge({ name, path, colour }) {
  const [mark, shape] = ["svg", "path"].map((tag) => document.createElementNS(SVG, tag));
  mark.setAttribute("viewBox", "-7 -7 14 14");
  mark.style.fill = `var(--${colour})`;
  shape.setAttribute("d", path);
  mark.append(shape);
  return make("b", "badge", mark, name);
}

/** @type {(move: Move | undefined) => string} */
export const travelOf = (move) => (move ? `${move.event.kind === "cut" ? "cut " : ""}${travel(move)}` : "–");

/** @type {(move: Move | undefined) => boolean} */
export const isKept = (move) => move?.event.kind === "handoff" && inherited(move.outcome);

/**
 * What holds for the whole run.
 * @type {(replay: Replay) => void}
 */
export function showRun({ data }) {
  document.title = `${data.scene} · camswarm`;
  say("#scene", data.scene);
  const views = counted(data.scene_views, "view");
  const share = data.view_count === data.scene_views ? views : `a shard with ${figure(data.view_count)} of ${views}`;
  say("#facts", [share, counted(data.target_count, "target"), `${figure(data.duration, 1)} s`, `seed ${data.seed}`].join(" · "));
  say("#sample", data.sample && data.view_count ? `This is a sample: ${data.sample}. The totals below cover the whole run.` : "");
}

/**
 * What holds for the chosen view. `listed` are the views that it can be changed for.
 * @type {(comparison: Comparison, listed: ViewData[], plots: Plot[]) => void}
 */
export function showView({ sides, reels, rivalries, rivalry }, listed, plots) {
  const [{ replay, reel }] = sides;
  const views = listed.some(({ number }) => number === reel.data.number) ? listed : [...listed, reel.data];
  const options = views.map(({ name, number }) => new Option(name, String(number), false, number === reel.data.number));
  find("#view", HTMLSelectElement).replaceChildren(...options);
  reveal("#rivalries", rivalries.length > 1);
  find("#rivalry", HTMLSelectElement).value = rivalry ?? "";
  document.body.classList.toggle("single", sides.length === 1);
  sides.forEach((side, index) => {
    const card = find(`.run.${SIDE_COLOURS[index]}`, HTMLElement);
    card.style.setProperty("--aspect", String(side.reel.data.aspect));
    say("h2", side.title, card);
  });
  say("#saving", savingOf(reels, replay.data.inherits));

  const kinds = new Set(reel.events.map((event) => kindOf(event, reel)));
  const marks = Object.values(KINDS).filter((kind) => kinds.has(kind)).map((kind) => make("li", "", badge(kind), ` ${kind.meaning}`));
  const terms = plots.flatMap(({ title, meaning }) => (meaning ? [make("li", "", make("b", "", title), ` ${meaning}`)] : []));
  if (!plots.some(({ reading }) => reading === "lag")) terms.push(make("li", "", make("b", "", "Lag"), " has a dash, since no camera here aims to keep a subject in one place"));
  const wedge = make("li", "", make("b", "", "Blend"), " the wedge in which one camera fades into the next");
  find("#legend", HTMLElement).replaceChildren(...marks, ...(reel.data.handoffs.some((it) => it.end > it.time) ? [wedge] : []), ...terms);
  const { clock } = reel;
  find("#clock", HTMLElement).style.minWidth = `${2 * clock.text(clock.end).length + 3}ch`;
  find("#tick", HTMLElement).style.minWidth = `${figure(clock.ticks[clock.last]).length + 4}ch`;
  find("#scrubber", HTMLInputElement).max = String(clock.last);
}

/**
 * A button for each layer that the view has.
 * @type {(side: Side, shown: Set<LayerName>, redraw: () => void) => void}
 */
export function showLayers(side, shown, redraw) {
  const names = /** @type {LayerName[]} */ (Object.keys(LAYERS)).filter((name) => LAYERS[name].applies(side));
  const buttons = names.map((name) => {
    const button = make("button", "", LAYERS[name].name);
    const explain = () => say("#layer-meaning", `${LAYERS[name].name}. ${LAYERS[name].meaning(side)}`);
    button.ariaPressed = String(shown.has(name));
    for (const type of ["pointerenter", "focus", "click"]) button.addEventListener(type, explain);
    button.addEventListener("click", () => {
      if (!shown.delete(name)) shown.add(name);
      button.ariaPressed = String(shown.has(name));
      redraw();
    });
    return button;
  });
  find("#layers", HTMLElement).replaceChildren(...buttons);
  say("#layer-meaning", "The pyramid is the camera, with its trail of the last 3 s. The subject, whom it aims at, is blue. Drag to turn the world.");
}

/**
 * The clock, and the readings under each picture.
 * @type {(moments: Moment[]) => void}
 */
export function showReadings(moments) {
  const [{ reel: own, place, time }] = moments;
  say("#clock", `${own.clock.text(time)} / ${own.clock.text(own.clock.end)} s`);
  say("#tick", `tick ${figure(own.clock.ticks[place.frame])}`);
  const move = own.moves.findLast(({ event }) => event.frame <= place.frame);
  moments.forEach(({ reel, shot, subject, isOver }, side) => {
    const card = find(`.run.${SIDE_COLOURS[side]}`, HTMLElement);
    const live = `${reel.cameraName(shot.camera)}${subject && shot.camera >= 0 ? ` on ${subject.data.name}` : ""}`;
    const paired = side === 0 ? move : move && reel.counterpart(move);
    const readings = {
      ".live": `${live}${shot.blend < 1 ? ` · blend ${figure(100 * shot.blend)}%` : ""}`,
      ".speed": `${figure(shot.speed, 1)} m/s`,
      ".turn": `${figure(shot.turnRate)}°/s`,
      ".lag": shot.lag < 0 ? "–" : figure(shot.lag, 2),
      ".travel": travelOf(paired),
    };
    for (const [selector, text] of Object.entries(readings)) say(selector, isOver ? "–" : text, card);
    find(".travel", HTMLElement, card).classList.toggle("kept", isKept(paired));
  });
}

/**
 * The events of one frame, explained.
 * @type {(side: Side, frame: number | undefined) => void}
 */
export function showEvents({ replay, reel }, frame) {
  const events = reel.events.filter((event) => event.frame === frame);
  say("#now h2", events.length ? `At ${reel.clock.text(events[0].time)} s` : "Nothing has happened yet");
  const told = events.map((event) => {
    const { title, sentence } = describe(event, reel, replay.data.inherits);
    return make("li", "", badge(kindOf(event, reel)), " ", make("span", "title", title), " ", make("span", "why", sentence));
  });
  find("#now ul", HTMLElement).replaceChildren(...(events.length ? told : [make("li", "why", "No camera of this view has been enabled.")]));
}
