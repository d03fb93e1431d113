/** @type {(value: number, decimals?: number) => string} */
export function figure(value, decimals = 0) {
  const digits = Math.abs(value) >= 1000 ? 0 : decimals;
  return value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

/** @type {(number: number, noun: string) => string} */
export const counted = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;

/** @type {(handoff: Handoff) => string} */
export const travel = (handoff) => `${figure(handoff.distance_m, 1)} m, ${figure(handoff.angle_deg)}°`;

/** @type {(outcome: string) => boolean} */
export const inherited = (outcome) => ["angular", "position", "facing", "path"].includes(outcome);

/**
 * Why a handoff went as it did.
 * @type {(handoff: Handoff, cameras: Record<number, CameraData>) => string}
 */
export function why(handoff, cameras) {
  const [source, destination] = [handoff.from, handoff.to].map((number) => cameras[number ?? -1]);
  const [from, to] = [source, destination].map((camera) => `“${camera?.name ?? "none"}”`);
  /** @type {Record<string, string>} */
  const sentences = {
    first: `The view had no live camera, so ${to} starts at its authored pose.`,
    reversed: `${to} was still on screen, so the blend turns back without restarting it.`,
    no_entry: `No blend entry matches ${from} to ${to}, and the default blend never inherits.`,
    not_requested: `A blend entry matches, but its inherit_state is off, so ${to} starts at its authored pose.`,
    no_snapshot: `${from} (${source?.body}) published no pose, so ${to} had nothing to start from.`,
    not_adoptable: `${to} (${destination?.body}) cannot adopt a pose, so it starts at its authored one.`,
    too_far: `${from} was further from the path than adopt_within, so ${to} starts at its authored place.`,
    angular: `${to} took over the yaw and pitch of ${from}, so the view keeps its side of the subject.`,
    position: `${to} worked out its yaw and pitch from where ${from} stood, and starts there.`,
    facing: `${to} kept the direction that ${from} faced, at its own distance from the subject.`,
    path: `${to} starts where ${from} stood, and eases onto the nearest point of its path.`,
  };
  return sentences[handoff.outcome] ?? "";
}
