import { counted, figure, inherited, quoted } from "./words.js";
/** @import { Happening, Reel } from "./reel.js" */

/** @typedef {{ name: string, meaning: string, colour: string, row: number, path: string }} Kind `path` is its mark. */

const DISC = "M-5 0a5 5 0 1 0 10 0 5 5 0 1 0-10 0";
const DIAMOND = "M0-6 6 0 0 6-6 0z";

/** @satisfies {Record<string, Kind>} */
export const KINDS = {
  inherited: { name: "Inherited handoff", meaning: "another camera takes over, from the old one’s pose", colour: "on", row: 3, path: DISC },
  handoff: { name: "Handoff", meaning: "another camera takes over, from its own pose", colour: "muted", row: 3, path: `${DISC}M-3 0a3 3 0 1 1 6 0 3 3 0 1 1-6 0` },
  cut: { name: "Cut", meaning: "the picture jumps on purpose", colour: "ink", row: 3, path: "M-2-6h4V6h-4z" },
  resumed: { name: "Resumed", meaning: "the run goes on from a saved state", colour: "muted", row: 0, path: "M-3-6 6 0-3 6z" },
  director: { name: "Director’s choice", meaning: "the view picks its own camera", colour: "director", row: 2, path: "M-6-5H6L0 6z" },
  zone: { name: "Zone", meaning: "the target enters or leaves a volume that acts on cameras", colour: "zone", row: 0, path: "M-4.5-4.5h9v9h-9z" },
  subject: { name: "New subject", meaning: "the camera aims at, or follows, another target", colour: "subject", row: 1, path: DIAMOND },
  role: { name: "Role", meaning: "a name that the camera watches or locks on is given a target, or loses it", colour: "group", row: 1, path: "M-6 5H6L0-6z" },
  no_camera: { name: "No camera", meaning: "none is enabled, so the view holds its pose", colour: "muted", row: 3, path: "M-5-5h3V5h-3zM2-5h3V5H2z" },
  absent: { name: "Absent subject", meaning: "the target is not in the scene", colour: "subject", row: 1, path: `${DIAMOND}M0-3-3 0 0 3 3 0z` },
  unseen: { name: "Lost subject", meaning: "it is hidden, or out of the picture", colour: "pop", row: 5, path: "M-5-3-3-5 0-2 3-5 5-3 2 0 5 3 3 5 0 2-3 5-5 3-2 0z" },
  pull_in: { name: "Pull-in", meaning: "a wall or other obstacle pushes the camera towards its subject", colour: "probe", row: 4, path: "M5-6V6L-5 0z" },
  pop: { name: "Pop", meaning: "the picture jumps without a cut", colour: "pop", row: 6, path: "M0-7 2-2 7 0 2 2 0 7-2 2-7 0-2-2z" },
};

/** @type {(event: Happening, reel: Reel) => Kind} */
export function kindOf(event, reel) {
  const isInherited = event.kind === "handoff" && inherited(reel.data.handoffs[event.handoff].outcome);
  return KINDS[isInherited ? "inherited" : event.kind];
}

/**
 * Each outcome's meaning for any two cameras.
 * @type {Record<string, string>}
 */
export const OUTCOMES = {
  first: "the view had no camera before",
  reversed: "a blend turned back",
  no_entry: "no blend entry matched",
  not_requested: "inheritance was off",
  no_snapshot: "the old camera published no pose",
  not_adoptable: "the new camera cannot adopt one",
  too_far: "the old camera was too far from the path",
  angular: "inherited yaw and pitch",
  position: "inherited the position",
  facing: "inherited the direction",
  path: "inherited the place on a path",
};

/** @type {(cause: Extract<Cause, { by: "event" }>) => string} */
const theEvent = ({ key, line }) => `${key} event${line === null ? "" : ` on line ${line}`}`;
/** @type {(blocker: Blocker) => string} */
const theObstacle = ({ number, shape }) => (shape === "ground" ? "the ground" : `obstacle[${number}], a ${shape}`);
/** @type {(jump: Jump) => string} */
const theJump = (jump) => `The picture jumps ${figure(jump.distance_m, jump.distance_m < 1 ? 2 : 1)} m and ${figure(jump.angle_deg)}°`;

/** @type {(cause: Cause) => string} */
function whoAsked(cause) {
  if (cause.by === "event") return `The ${theEvent(cause)} asks for it.`;
  if (cause.by === "shot") return `Shot ${cause.shot + 1} of the sequence ${quoted(cause.sequence)} begins.`;
  if (cause.by === "hand_back") return `The sequence ${quoted(cause.sequence)} is over, and hands the view back.`;
  if (cause.by === "zone") return `The zone ${quoted(cause.zone)} has changed the cameras’ priorities.`;
  if (cause.by === "timer") return "The view’s switch_every has come round, and draws a camera at random.";
  return cause.by === "director" ? "The director chose it." : "No enabled camera has a higher priority.";
}

/** @type {(cause: Cause) => string} */
function whyAbrupt(cause) {
  if (cause.by === "event") return `the ${theEvent(cause)} ${cause.key === "warp" ? "moves its target at once" : "starts the camera afresh"}`;
  if (cause.by === "shot") return `shot ${cause.shot + 1} of ${quoted(cause.sequence)} is a cut, or its blend lasts 0 s`;
  if (cause.by === "hand_back") return `the hand-back of ${quoted(cause.sequence)} lasts 0 s`;
  if (cause.by === "blend_entry") return "the blend entry for these cameras has a duration of 0";
  if (cause.by === "default_blend") return "default_blend has a duration of 0";
  if (cause.by === "first_camera") return "a view’s first camera has nothing to blend from";
  return cause.by === "packets" ? "its target’s packets jumped, in place or in time" : "a target that it watches leapt";
}

/** @type {(cause: Cause) => string} */
function whyPopped(cause) {
  if (cause.by === "event") return `The ${theEvent(cause)} moved it at once.`;
  if (cause.by === "collision") return "Collision moved it at once, to stay clear of an obstacle. ignore_for lets a passing one go by.";
  if (cause.by === "blend") return "Its blend moves too far in one tick: make that longer, or choose a gentler easing.";
  if (cause.by === "zone") return `The tug of the zone ${quoted(cause.zone)} comes or goes too quickly: raise its halflife.`;
  if (cause.by === "subject_jumped") return "Its subject jumped, and the camera has too little damping to smooth that.";
  return "No event, obstacle or jump of the subject accounts for it: look at this camera’s damping, limits and noise.";
}

/** @type {(event: Extract<Entry, { kind: "subject" }>) => string} */
function whyRetargeted({ from, to, cause, is_aimed_at: isAimedAt }) {
  if (!isAimedAt) return `The view follows ${quoted(to)} from now on, and its camera keeps aiming at the target that it names.`;
  if (cause.by === "event") return `The ${theEvent(cause)} turns the view to ${quoted(to)}.`;
  if (cause.by === "director") return `The director follows ${quoted(to)}, whose score is now the highest.`;
  if (cause.by === "camera") return `The new camera aims at ${quoted(to)}.`;
  return cause.by === "arrival" ? `${quoted(to)} has appeared, and the view turns to it.` : `${quoted(from)} has gone, so the view moves on to ${quoted(to)}.`;
}

/** @type {(event: Extract<Entry, { kind: "director" }>, reel: Reel) => string} */
function whyChosen({ chosen, left }, reel) {
  const [name, other] = [chosen, left].map((rival) => quoted(reel.cameraName(rival?.camera ?? null)));
  if (left?.score === null) return `${other} has lost its subject, and ${name} is the best of the rest.`;
  if (left?.blocker && !chosen.blocker) return `${other} is blocked by ${theObstacle(left.blocker)}, and ${name} is the best of those with a clear view.`;
  const [own, theirs] = [chosen.score ?? 0, left?.score ?? 0];
  const digits = [2, 3, 4].find((digits) => own.toFixed(digits) !== theirs.toFixed(digits)) ?? 5;
  const against = left ? ` against ${figure(theirs, digits)} for ${other}, its margin included` : ", the most of any";
  const blocked = chosen.blocker ? "Every camera of the highest priority is blocked. " : "";
  return `${blocked}It scores ${figure(own, digits)}${against}; 1 is the ideal distance for the lens.`;
}

/** @type {(event: Extract<Entry, { kind: "zone" }>) => string} */
function zoneSentence({ zone, target, is_inside: isInside, boosts, tugs }) {
  const effects = boosts.map(([camera, by]) => `changes the priority of ${quoted(camera)} by ${by > 0 ? "+" : ""}${by}`);
  const acts = [...effects, ...(tugs ? ["tugs at cameras"] : [])].join(" and ");
  const effect = acts ? `, which ${isInside ? "" : "no longer "}${acts}` : "";
  return `${quoted(target)} is now ${isInside ? "inside" : "outside"} ${quoted(zone)}${effect}.`;
}

/**
 * Where the new camera starts, and why.
 * @type {(handoff: Handoff, reel: Reel, inherits: boolean) => string}
 */
function whyItStarts(handoff, reel, inherits) {
  const [source, destination] = [handoff.from, handoff.to].map((number) => reel.cameras[number ?? -1]?.body);
  const [from, to] = [handoff.from, handoff.to].map((camera) => quoted(reel.cameraName(camera)));
  const own = "starts at the pose that the scene gives it";
  /** @type {Record<string, string>} */
  const sentences = {
    first: `The view had no camera, so ${to} ${own}.`,
    reversed: `${to} was still on screen, so the blend turns back without restarting it.`,
    no_entry: `No blend entry matches ${from} to ${to}, and the default blend never inherits.`,
    not_requested: inherits ? `Its blend does not set inherit_state, so ${to} ${own}.` : `Inheritance is switched off for this run, so ${to} ${own}.`,
    no_snapshot: `${from} (${source}) published no pose, so ${to} had nothing to inherit.`,
    not_adoptable: `${to} (${destination}) cannot adopt a pose, so it ${own}.`,
    too_far: `${from} was further from the path than adopt_within, so ${to} ${own}.`,
    angular: `${to} took over the yaw and pitch of ${from}, so the view does not swing round.`,
    position: `${to} starts from where ${from} stood.`,
    facing: `${to} kept the direction that ${from} faced, at its own distance from the subject.`,
    path: `${to} starts where ${from} stood, and eases onto the nearest point of its path.`,
  };
  return sentences[handoff.outcome] ?? "";
}

/**
 * What an event is about, and why it happened.
 * @type {(event: Happening, reel: Reel, inherits: boolean) => { title: string, sentence: string }}
 */
export function describe(event, reel, inherits) {
  const live = reel.cameraName(reel.frame(event.frame).camera);
  const end = "end" in event ? event.end : event.time;
  const until = end >= reel.clock.end ? "to the end" : end === event.time ? "for one tick" : `until ${reel.clock.text(end)} s`;
  const handoff = "handoff" in event ? reel.data.handoffs[event.handoff ?? -1] : undefined;
  const cameras = handoff && handoff.from !== null ? `${reel.cameraName(handoff.from)} → ${reel.cameraName(handoff.to)}` : live;
  /** @type {(sentence: string, title?: string) => { title: string, sentence: string }} */
  const told = (sentence, title = cameras) => ({ title, sentence });
  const start = handoff ? whyItStarts(handoff, reel, inherits) : "";
  switch (event.kind) {
    case "resumed":
      return told(`This run was resumed from a saved state, ${event.camera === null ? "in which no camera is enabled" : `with ${quoted(live)} live`}.`);
    case "zone":
      return told(zoneSentence(event), event.zone);
    case "subject":
      return told(whyRetargeted(event), event.from === null ? event.to : `${event.from} → ${event.to}`);
    case "role": {
      const change = event.target === null ? "empties" : `gives ${quoted(event.target)}`;
      const asked = event.cause.by === "event" ? theEvent(event.cause) : "scene";
      return told(`The ${asked} ${change} the role ${quoted(event.role)}, which ${quoted(live)} watches or locks on.`, event.role);
    }
    case "no_camera":
      return told(`${event.cause.by === "event" ? `After the ${theEvent(event.cause)}, no` : "No"} camera is enabled, and the view holds its pose.`);
    case "absent": {
      const who = event.target === null ? `The target of ${quoted(live)}` : quoted(event.target);
      return told(`${who} is not in the scene, ${until}. The camera keeps to where it was last, or to the origin.`, event.target ?? live);
    }
    case "director":
      return told(whyChosen(event, reel));
    case "handoff":
      return told(`${whoAsked(event.cause)} ${start}`);
    case "cut": {
      const asked = event.cause && event.cause.by !== event.abrupt.by ? `${whoAsked(event.cause)} ` : "";
      return told(`${asked}${theJump(event.jump)}, because ${whyAbrupt(event.abrupt)}.${handoff?.inherit ? ` ${start}` : ""}`);
    }
    case "pull_in":
      return told(`Its probe hits ${theObstacle(event.obstacle)}, so collision holds the camera up to ${figure(event.metres, 2)} m nearer, ${until}.`);
    case "unseen":
      return told(`The point that it aims at is ${event.is_out_of_frame ? "out of the picture" : "behind an obstacle or past the far plane"}, ${until}.`);
    case "pop":
      return told(`${theJump(event.jump)} in tick ${figure(event.tick)}. ${whyPopped(event.cause)}`);
  }
}

/**
 * What inheritance saved in a view, which is given with it and, if anything asks to inherit, without.
 * @type {(reels: Reel[], inherits: boolean) => string}
 */
export function savingOf([on, off], inherits) {
  if (!inherits) return "This run was made with inheritance switched off, whatever the scene asks for.";
  const adopted = on.moves.filter((move) => inherited(move.outcome));
  if (!on.data.handoffs.some((handoff) => handoff.outcome !== "first")) return "Here no camera of this view hands over to another.";
  if (!on.data.handoffs.some((handoff) => handoff.inherit && handoff.from !== null)) return "No blend of this view asks for it; to try it, give one inherit_state = true.";
  if (adopted.length === 0) return "None of this view’s handoffs could inherit, and the events say why.";
  const pairs = adopted.flatMap((move) => [off?.counterpart(move) ?? []].flat().map((other) => [move, other]));
  if (pairs.length === 0) return `Here ${counted(adopted.length, "handoff")} inherited. Without it the view switches otherwise, so compare the totals.`;
  const [kept, swung] = [0, 1].map((run) => {
    const sum = (/** @type {keyof Jump} */ key) => pairs.reduce((total, pair) => total + pair[run][key], 0);
    return `${figure(sum("distance_m"), 1)} m and ${figure(sum("angle_deg"))}°`;
  });
  return `Here the camera travels ${kept} in ${counted(pairs.length, "handoff")}, against ${swung} without it.`;
}
