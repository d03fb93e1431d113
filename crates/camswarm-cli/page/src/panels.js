import { find, make, say } from "./dom.js";
import { RUN_COLOURS } from "./surface.js";
import { counted, figure, inherited, travel, why } from "./words.js";
/** @import { Moment, Reel, Replay } from "./replay.js" */

/** @type {[string, (figures: Figures) => string][]} */
const QUALITY_ROWS = [
  ["Distance in blends", (it) => `${figure(it.blend_distance_m, 1)} m`],
  ["Angle in blends", (it) => `${figure(it.blend_angle_deg)}°`],
  ["Peak speed", (it) => `${figure(it.peak_speed_m_s, 1)} m/s`],
  ["Peak turn rate", (it) => `${figure(it.peak_turn_rate_deg_s)}°/s`],
  ["Jerk (RMS)", (it) => `${figure(it.rms_jerk_m_s3)} m/s³`],
  ["Subject in frame", ({ in_frame_share: share }) => (share === null ? "–" : `${Math.floor(share * 1000) / 10}%`)],
  ["Cuts", (it) => figure(it.cuts)],
  ["Pops", (it) => figure(it.pops)],
];

/** @type {(outcome: string, ...more: string[]) => HTMLElement} */
const outcomeChip = (outcome, ...more) => make("span", inherited(outcome) ? "chip kept" : "chip", outcome, ...more);
/** @type {(flag: boolean) => string} */
const yesOrNo = (flag) => (flag ? "yes" : "no");

/** @type {(selector: string, runs: { totals: Figures }[]) => void} */
function showQuality(selector, runs) {
  const rows = QUALITY_ROWS.map(([title, text]) =>
    make("tr", "", make("th", "", title), ...runs.map((run) => make("td", "number", text(run.totals)))),
  );
  find(selector, HTMLElement).replaceChildren(...rows);
}

/**
 * What holds for the whole page.
 * @type {(replay: Replay) => void}
 */
export function showRun({ data }) {
  document.title = `${data.scene} · camswarm`;
  document.body.classList.toggle("single", data.runs.length === 1);
  say("#scene", data.scene);
  const facts = [counted(data.view_count, "view"), counted(data.target_count, "target"), `${figure(data.duration, 1)} s`];
  say("#facts", [...facts, `seed ${data.seed}`].join(" · "));
  if (data.sample) say("#sample", `This is a sample: ${data.sample}. The totals below cover the whole run.`);
  if (data.runs.length === 1) say(".run.on h2", "Through the camera");
  say("#run-scope", counted(data.view_count, "view"));
  showQuality("#run-quality", data.runs);
  const seen = Object.entries(data.outcomes).filter(([, count]) => count > 0);
  find("#outcomes", HTMLElement).append(...seen.map(([outcome, count]) => outcomeChip(outcome, ` ${figure(count)}`)));
  const options = data.runs[0].views.map((view, index) => new Option(view.name, String(index)));
  find("#view", HTMLSelectElement).append(...options);
}

/**
 * What holds for the chosen view.
 * @type {(replay: Replay, reels: Reel[], seek: (time: number) => void) => void}
 */
export function showView(replay, reels, seek) {
  const { name, aspect, handoffs } = reels[0].data;
  document.body.style.setProperty("--aspect", String(aspect));
  say("#view-scope", name);
  showQuality("#view-quality", reels.map((reel) => reel.data));
  const rows = handoffs.map((handoff, index) => {
    const button = make("button", "link", `${figure(handoff.time, 2)} s`);
    button.addEventListener("click", () => seek(handoff.time));
    const names = [handoff.from, handoff.to].map((camera) => replay.cameraName(camera));
    const cells = [button, ...names, yesOrNo(handoff.matched), yesOrNo(handoff.inherit), outcomeChip(handoff.outcome)];
    const inEachRun = reels.map((reel) => reel.data.handoffs[index]);
    const travels = inEachRun.map((it) => make("td", "number", it ? travel(it) : ""));
    const reason = make("td", "reason", why(handoff, replay.data.cameras));
    return make("tr", "", ...cells.map((cell) => make("td", "", cell)), ...travels, reason);
  });
  find("#handoffs", HTMLElement).replaceChildren(...rows);
}

/**
 * The readings under each picture.
 * @type {(moment: Moment) => void}
 */
export function showReadings({ replay, reels, time }) {
  say("#clock", `${figure(time, 2)} / ${figure(replay.end, 2)} s`);
  reels.forEach((reel, run) => {
    const [card, shot] = [find(`.run.${RUN_COLOURS[run]}`, HTMLElement), reel.at(time)];
    const blend = shot.blend < 1 ? ` · blend ${figure(100 * shot.blend)}%` : "";
    say(".live", `${replay.cameraName(shot.camera)}${blend}`, card);
    say(".speed", `${figure(shot.speed, 1)} m/s`, card);
    say(".turn", `${figure(shot.turnRate)}°/s`, card);
    const handoff = reel.data.handoffs[reel.handoffAt(time)];
    say(".travel", handoff && handoff.outcome !== "first" ? travel(handoff) : "–", card);
  });
}

/**
 * The latest handoff, explained.
 * @type {(replay: Replay, reel: Reel, index: number) => void}
 */
export function showHandoff(replay, reel, index) {
  [...find("#handoffs", HTMLElement).children].forEach((row, at) => row.classList.toggle("current", at === index));
  const handoff = reel.data.handoffs[index];
  if (!handoff) {
    say("#handoff-title", "No handoff yet");
    say("#handoff-why", "No camera of this view has been enabled.");
    find("#handoff-facts", HTMLElement).replaceChildren();
    return;
  }
  const [from, to] = [handoff.from, handoff.to].map((camera) => replay.cameraName(camera));
  say("#handoff-title", handoff.from === null ? to : `${from} → ${to}`);
  say("#handoff-why", why(handoff, replay.data.cameras));
  find("#handoff-facts", HTMLElement).replaceChildren(
    make("span", "chip", `at ${figure(handoff.time, 2)} s`),
    make("span", "chip", `matched: ${yesOrNo(handoff.matched)}`),
    make("span", "chip", `inherit: ${yesOrNo(handoff.inherit)}`),
    outcomeChip(handoff.outcome),
  );
}
