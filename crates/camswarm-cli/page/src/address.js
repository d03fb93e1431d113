// An address such as `#t=2.5&view=3` opens paused on the frame nearest to that time, and on that entry of the list of
// views. `number` is a view's among all of the scene's, and `tick` tells apart frames of one time.

/** @typedef {{ t?: number, tick?: number, view?: number, number?: number }} Address */

/** Browsers refuse a page that rewrites its address many times a second. */
const ADDRESS_DELAY = 120;

/** @type {number | undefined} */
let addressTimer;

/** @returns {Address} */
export function readAddress() {
  // A time may be typed as it is listed, with its unit, or with a decimal comma.
  const parts = [...new URLSearchParams(location.hash.slice(1))].map(([key, text]) => [key, parseFloat(text.replace(",", "."))]);
  return Object.fromEntries(parts.filter(([, value]) => Number.isFinite(value)));
}

/**
 * Rewrites the address shortly, unless this is called again first.
 * @type {(parts: Record<string, string | number | undefined>) => void}
 */
export function writeAddress(parts) {
  const given = Object.entries(parts).filter(([, value]) => value !== undefined);
  const [hash, was] = [`#${given.map((part) => part.join("=")).join("&")}`, location.hash];
  clearTimeout(addressTimer);
  // A notebook's frame has no address of its own.
  if (location.protocol === "about:") return;
  addressTimer = setTimeout(() => location.hash === was && history.replaceState(null, "", hash), ADDRESS_DELAY);
}
