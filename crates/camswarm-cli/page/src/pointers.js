import { clamp } from "./vector.js";
/** @import { Player } from "./player.js" */

/** Radians that the world turns for a pixel of dragging. */
const TURN_PER_PIXEL = 0.008;
/** A press this near to an event's mark, in pixels, is meant for it. A finger is given twice as much. */
const MARK_REACH = 6;

/**
 * The mouse, fingers and the wheel on the timeline. A finger does nothing until it has lifted or moved sideways,
 * since it may be about to scroll the page.
 * @type {(player: Player) => void}
 */
export function connectTimeline(player) {
  const { timeline } = player;
  const { canvas } = timeline.surface;
  /** @type {{ x: number, y: number, isScrubbing: boolean } | undefined} */
  let press;
  /** @type {(x: number, reach: number) => void} */
  const stopNear = (x, reach) => {
    const [reel] = timeline.reels;
    const gap = (/** @type {{ time: number }} */ event) => Math.abs(timeline.x(event.time) - x);
    const [mark] = reel.events.filter((event) => gap(event) <= reach).sort((a, b) => gap(a) - gap(b));
    player.stopAt(mark?.frame ?? reel.clock.nearest(timeline.timeAt(x)));
  };
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    press = event.isPrimary ? { x: event.offsetX, y: event.offsetY, isScrubbing: false } : undefined;
    if (event.pointerType === "mouse") stopNear(event.offsetX, MARK_REACH);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!press) return;
    const [across, down] = [event.offsetX - press.x, event.offsetY - press.y].map(Math.abs);
    press.isScrubbing ||= event.pointerType === "mouse" ? across > 2 : across > Math.max(2 * MARK_REACH, down);
    if (press.isScrubbing) stopNear(clamp(event.offsetX, timeline.x(timeline.start), timeline.x(timeline.end)), -1);
  });
  canvas.addEventListener("pointerup", (event) => {
    const isTap = press && !press.isScrubbing && Math.abs(event.offsetY - press.y) < 2 * MARK_REACH;
    if (isTap && event.pointerType !== "mouse") stopNear(event.offsetX, 2 * MARK_REACH);
    press = undefined;
  });
  canvas.addEventListener("pointercancel", () => (press = undefined));
  // A pinch on a touchpad arrives with the control key. An upright wheel is left to scroll the page.
  canvas.addEventListener("wheel", (event) => {
    const sideways = event.shiftKey ? event.deltaX || event.deltaY : Math.abs(event.deltaX) > Math.abs(event.deltaY) && event.deltaX;
    if (event.ctrlKey) timeline.zoom(Math.exp(-event.deltaY / 200), timeline.timeAt(event.offsetX));
    else if (sideways && timeline.isZoomed) timeline.show(timeline.start + sideways / timeline.perSecond, timeline.end - timeline.start);
    else return;
    event.preventDefault();
    player.redraw();
  }, { passive: false });
}

/** @type {(player: Player) => void} */
export function connectWorld(player) {
  const { world } = player;
  const { canvas } = world.surface;
  let last = [0, 0];
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    last = [event.clientX, event.clientY];
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!canvas.hasPointerCapture(event.pointerId)) return;
    const [across, down] = [last[0] - event.clientX, last[1] - event.clientY];
    // A finger that moves up or down is scrolling the page.
    if (event.pointerType !== "touch") world.turn(across * TURN_PER_PIXEL, down * TURN_PER_PIXEL);
    else if (Math.abs(across) > Math.abs(down)) world.turn(across * TURN_PER_PIXEL, 0);
    last = [event.clientX, event.clientY];
    player.redraw();
  });
  canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    world.closeIn(Math.exp(-event.deltaY / 200));
    player.redraw();
  }, { passive: false });
}
