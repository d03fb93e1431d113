/** @type {(value: number, decimals?: number) => string} */
export function figure(value, decimals = 0) {
  const digits = Math.abs(value) >= 1000 ? 0 : decimals;
  return value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

/** @type {(number: number, noun: string) => string} */
export const counted = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;

/** @type {(jump: Jump) => string} */
export const travel = (jump) => `${figure(jump.distance_m, 1)} m, ${figure(jump.angle_deg)}°`;

/** @type {(outcome: string | undefined) => boolean} */
export const inherited = (outcome) => ["angular", "position", "facing", "path"].includes(outcome ?? "");

/** @type {(name: string | null) => string} */
export const quoted = (name) => `“${name}”`;
