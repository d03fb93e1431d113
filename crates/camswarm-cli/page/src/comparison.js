/** @import { Place, Reel, Shot } from "./reel.js" */
/** @import { Person, Replay } from "./replay.js" */

/**
 * @typedef {{ latest: Replay, before?: Replay, tables?: WatchRuns["tables"] }} Runs Only `camswarm watch` has the last two.
 * @typedef {"before" | "off"} Rivalry What the run is compared with.
 */

/**
 * The chosen view in one of the runs that are compared.
 * @typedef {object} Side
 * @property {string} title
 * @property {string} column Its heading in tables.
 * @property {Replay} replay
 * @property {Reel} reel
 * @property {Figures} totals Of all its run's views.
 */

/**
 * What is compared. `reels` is the view with inheritance and without, whichever that is.
 * @typedef {{ sides: Side[], reels: Reel[], rivalries: Rivalry[], rivalry: Rivalry | undefined }} Comparison
 */

/** @type {(a: ViewData, b: ViewData) => boolean} */
export const isSameView = (a, b) => a.table === b.table && a.index === b.index;

/**
 * `whole` gives the totals. The view is taken from `alone` if it was run by itself.
 * @type {(whole: Runs, alone: Runs | undefined, number: number, wanted: Rivalry) => Comparison | undefined}
 */
export function compare(whole, alone, number, wanted) {
  const { latest, before } = alone ?? whole;
  const reels = latest.view((view) => view.number === number);
  if (!reels) return undefined;
  const earlier = before?.view((view) => alone !== undefined || isSameView(view, reels[0].data));
  const [on, off = on] = whole.latest.data.runs.map((run) => run.totals);
  const own = { replay: latest, reel: reels[0], totals: on };
  /** @type {Map<Rivalry, Side[]>} */
  const choices = new Map();
  if (before && earlier && whole.before) {
    const other = { replay: before, reel: earlier[0], totals: whole.before.data.runs[0].totals };
    choices.set("before", [{ ...own, title: "After the edit", column: "After" }, { ...other, title: "Before the edit", column: "Before" }]);
  }
  if (reels[1]) {
    const other = { replay: latest, reel: reels[1], totals: off };
    choices.set("off", [{ ...own, title: "Inheritance on", column: "As written" }, { ...other, title: "Inheritance off", column: "If off" }]);
  }
  const rivalries = [...choices.keys()];
  const rivalry = choices.has(wanted) ? wanted : rivalries.at(0);
  const sides = (rivalry && choices.get(rivalry)) ?? [{ ...own, title: "Through the camera", column: "" }];
  return { sides, reels, rivalries, rivalry };
}

/**
 * A side at one time.
 * @typedef {Side & { time: number, place: Place, shot: Shot, people: Person[], subject: Person | undefined, isOver: boolean }} Moment
 */

/**
 * `place` is the first side's, which tells apart frames of the same time.
 * @type {(sides: Side[], time: number, place: Place) => Moment[]}
 */
export function momentsOf(sides, time, place) {
  return sides.map((side) => {
    const { replay, reel } = side;
    const [own, theirs] = [reel.clock, replay.clock].map((clock) => (clock === sides[0].reel.clock ? place : clock.locate(time)));
    const [shot, people] = [reel.at(own), replay.people(theirs)];
    const subject = people.find((person) => person.data.number === shot.subject);
    return { ...side, time, place: own, shot, people, subject, isOver: time > reel.clock.end + reel.clock.finest };
  });
}
