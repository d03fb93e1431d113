/** @type {Quat} */
export const UNTURNED = [0, 0, 0, 1];

/** @type {(a: Vec, b: Vec, times?: number) => Vec} */
export const add = (a, b, times = 1) => [a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times];

/** @type {(a: Vec, times: number) => Vec} */
export const scaled = (a, times) => [a[0] * times, a[1] * times, a[2] * times];

/** @type {(a: Vec, b: Vec) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vec, b: Vec) => Vec} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** @type {(a: Vec, b: Vec) => number} */
export const distance = (a, b) => Math.hypot(...add(a, b, -1));

/** @type {(a: number, b: number, share: number) => number} */
export const mix = (a, b, share) => a + (b - a) * share;

/** @type {(a: Vec, b: Vec, share: number) => Vec} */
export const between = (a, b, share) => add(a, add(b, a, -1), share);

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** @type {(rotation: Quat, vector: Vec) => Vec} */
export function rotate([x, y, z, w], vector) {
  return add(vector, cross([x, y, z], add(cross([x, y, z], vector), vector, w)), 2);
}

/**
 * Where a rotation takes +X, +Y and +Z, each at a length.
 * @type {(rotation: Quat, lengths?: Vec) => [Vec, Vec, Vec]}
 */
export function axesOf(rotation, [x, y, z] = [1, 1, 1]) {
  return [rotate(rotation, [x, 0, 0]), rotate(rotation, [0, y, 0]), rotate(rotation, [0, 0, z])];
}

/**
 * `inner`, and then `outer`.
 * @type {(outer: Quat, inner: Quat) => Quat}
 */
export function combined([x, y, z, w], [a, b, c, d]) {
  return [...add(add(cross([x, y, z], [a, b, c]), [a, b, c], w), [x, y, z], d), w * d - dot([x, y, z], [a, b, c])];
}

/**
 * A closed circle round the third of `axes`.
 * @type {(centre: Vec, radius: number, axes: Vec[], sides?: number) => Vec[]}
 */
export function ring(centre, radius, [one, other], sides = 40) {
  const angles = Array.from({ length: sides + 1 }, (_, side) => (2 * Math.PI * side) / sides);
  return angles.map((angle) => add(add(centre, one, radius * Math.cos(angle)), other, radius * Math.sin(angle)));
}

/**
 * The place of the last of some ascending numbers that is at most `value`, or 0.
 * @type {(numbers: ArrayLike<number>, value: number) => number}
 */
export function lastUpTo(numbers, value) {
  let [low, high] = [0, numbers.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    [low, high] = numbers[middle] <= value ? [middle, high] : [low, middle];
  }
  return low;
}

/**
 * Along the short arc. Frames are close enough for a straight mix to be even.
 * @type {(a: Quat, b: Quat, share: number) => Quat}
 */
export function mixRotations(a, b, share) {
  const sign = a.reduce((sum, part, index) => sum + part * b[index], 0) < 0 ? -1 : 1;
  const mixed = a.map((part, index) => mix(part, sign * b[index], share));
  return /** @type {Quat} */ (mixed.map((part) => part / Math.hypot(...mixed)));
}

/**
 * A level rotation, from angles in radians.
 * @type {(heading: number, pitch: number) => Quat}
 */
export function facing(heading, pitch) {
  const [sin, cos] = [Math.sin(heading / 2), Math.cos(heading / 2)];
  const [tilt, level] = [Math.sin(pitch / 2), Math.cos(pitch / 2)];
  return [cos * tilt, sin * tilt, sin * level, cos * level];
}

/**
 * The least of 1, 2 or 5 times a power of ten that reaches `least`.
 * @type {(least: number) => number}
 */
export function roundUp(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((step) => step * power >= least) ?? 10);
}
