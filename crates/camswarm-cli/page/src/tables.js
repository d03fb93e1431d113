import { find, make, say } from "./dom.js";
import { badge, isKept, travelOf } from "./panels.js";
import { OUTCOMES, describe, kindOf } from "./sentences.js";
import { SIDE_COLOURS } from "./surface.js";
import { counted, figure } from "./words.js";
/** @import { Side } from "./comparison.js" */

/** @type {(value: number | null, text: (value: number) => string) => string} */
const orDash = (value, text) => (value === null ? "–" : text(value));

/** @type {[string, string, (figures: Figures) => string][]} */
const QUALITY_ROWS = [
  ["Distance in blends", "the camera’s path while switching", (it) => `${figure(it.blend_distance_m, 1)} m`],
  ["Angle in blends", "its turn while switching", (it) => `${figure(it.blend_angle_deg)}°`],
  ["Peak speed", "over one tick", (it) => `${figure(it.peak_speed_m_s, 1)} m/s`],
  ["Peak turn rate", "over one tick", (it) => `${figure(it.peak_turn_rate_deg_s)}°/s`],
  ["Jerk", "how fast its acceleration changes; less is smoother", (it) => `${figure(it.rms_jerk_m_s3)} m/s³`],
  ["Mean lag", "the subject’s distance from its place; 1 is half a picture", (it) => orDash(it.mean_lag, (lag) => figure(lag, 3))],
  ["Worst lag", "the most of that", (it) => orDash(it.worst_lag, (lag) => figure(lag, 3))],
  ["Subject in frame", "of the time with a subject", (it) => orDash(it.in_frame_share, (share) => `${Math.floor(share * 1000 + 1e-6) / 10}%`)],
  ["Subject lost", "hidden, or out of the picture", (it) => `${figure(it.unseen_s, 2)} s`],
  ["In an obstacle", "the camera itself", (it) => `${figure(it.in_obstacle_s, 2)} s`],
  ["Cuts", "jumps on purpose", (it) => figure(it.cuts)],
  ["Pops", "other jumps", (it) => figure(it.pops)],
];

/** @type {(sides: Side[], first?: string) => HTMLElement[]} */
const columnsOf = (sides, first) => sides.map(({ column }, side) => make("th", `number ${SIDE_COLOURS[side]}`, side === 0 && first ? first : column));

/** @type {(selector: string, sides: Side[], figuresOf: (side: Side) => Figures) => void} */
function showQuality(selector, sides, figuresOf) {
  const rows = QUALITY_ROWS.map(([title, meaning, text]) => {
    const cells = sides.map((side) => text(figuresOf(side)));
    const style = new Set(cells).size > 1 ? "number differs" : "number";
    return make("tr", "", make("th", "", title, " ", make("small", "", meaning)), ...cells.map((cell) => make("td", style, cell)));
  });
  const head = sides.length > 1 ? [make("thead", "", make("tr", "", make("th", ""), ...columnsOf(sides)))] : [];
  find(selector, HTMLElement).replaceChildren(...head, make("tbody", "", ...rows));
}

/**
 * The figures of the view and of its `whole` run.
 * @type {(sides: Side[], whole: ReplayData) => void}
 */
export function showTotals(sides, whole) {
  document.body.classList.toggle("lone", whole.scene_views === 1 && sides.every(({ replay }) => replay.data.scene_views === 1));
  say("#view-scope", sides[0].reel.data.name);
  say("#run-scope", counted(whole.view_count, "view"));
  showQuality("#view-quality", sides, ({ reel }) => reel.data.totals);
  showQuality("#run-quality", sides, ({ totals }) => totals);
  const seen = Object.entries(whole.outcomes).filter(([, count]) => count > 0);
  const chips = seen.map(([outcome, count]) => make("li", "", make("b", "", `${figure(count)} ${outcome}`), ` ${OUTCOMES[outcome] ?? ""}`));
  find("#outcomes", HTMLElement).replaceChildren(...(chips.length ? [make("li", "", "Handoffs:"), ...chips] : []));
}

/** @type {(sides: Side[], stopAt: (frame: number) => void) => void} */
export function showEventRows(sides, stopAt) {
  const [{ replay, reel }, other] = sides;
  const moves = new Map(reel.moves.map((move) => [move.event, move]));
  const rows = reel.events.map((event) => {
    const button = make("button", "link", `${reel.clock.text(event.time)} s`);
    button.addEventListener("click", () => stopAt(event.frame));
    const { title, sentence } = describe(event, reel, replay.data.inherits);
    const move = moves.get(event);
    const travels = sides.map((side, index) => {
      const paired = index === 0 ? move : move && other.reel.counterpart(move);
      const cell = make("td", isKept(paired) ? "number travel kept" : "number travel", move ? travelOf(paired) : "");
      cell.dataset.column = index === 0 ? "Travel" : side.column;
      return cell;
    });
    const about = make("td", "about", make("span", "title", title), " ", make("span", "why", sentence));
    const row = make("tr", "", make("td", "", button), make("td", "kind", badge(kindOf(event, reel))), about, ...travels);
    row.dataset.frame = String(event.frame);
    return row;
  });
  const head = make("tr", "", ...["Time", "Event", "Why"].map((title) => make("th", "", title)), ...columnsOf(sides, "Travel"));
  find("#events thead", HTMLElement).replaceChildren(head);
  find("#events tbody", HTMLElement).replaceChildren(...rows);
  const dash = other ? ` A dash under “${other.column}” means that the other run has no such switch at that time.` : "";
  say("#events-note", rows.length ? `Travel is how far the camera moves and turns in a switch.${dash}` : "Nothing happens to this view.");
}

/** @type {(frame: number | undefined) => void} */
export function markEventRows(frame) {
  for (const row of document.querySelectorAll("#events .current")) row.classList.remove("current");
  for (const row of document.querySelectorAll(`#events [data-frame="${frame}"]`)) row.classList.add("current");
}
