import { readAddress } from "./address.js";
import { find } from "./dom.js";
import { connectTimeline, connectWorld } from "./pointers.js";
import { switchTheme } from "./theme.js";
/** @import { Rivalry } from "./comparison.js" */
/** @import { Player } from "./player.js" */

/** Radians that the world turns for a key. */
const TURN_PER_KEY = 0.15;
/** Seconds of grace while playing, without which going back would never get past the latest event. */
const GRACE = 0.4;

/**
 * Each key's action. A button names its key in `aria-keyshortcuts`, and does the same.
 * @type {(player: Player) => Record<string, (shifted: boolean) => void>}
 */
function actionsOf(player) {
  const { world, timeline } = player;
  /** @type {(selector: string, place: (list: HTMLSelectElement) => number) => void} */
  const pick = (selector, place) => {
    const list = find(selector, HTMLSelectElement);
    list.value = list.options[place(list)]?.value ?? list.value;
    list.dispatchEvent(new Event("change"));
  };
  /** @type {(direction: number) => (shifted: boolean) => void} */
  const step = (direction) => (shifted) => {
    if (!shifted) return player.stopAt(player.frame + direction);
    const frame = player.reel.clock.nearest(player.time + direction);
    player.goTo(frame === player.frame ? frame + direction : frame);
  };
  /** @type {(event: { frame: number, time: number }) => boolean} */
  const isPast = ({ frame, time }) => (player.playing ? time < player.time - GRACE : frame < player.frame);
  return {
    Space: () => player.toggle(),
    ArrowLeft: step(-1),
    ArrowRight: step(1),
    Home: () => player.goTo(0),
    End: () => player.goTo(Infinity),
    P: () => player.goTo(player.reel.events.findLast(isPast)?.frame ?? 0),
    N: () => player.goTo(player.reel.events.find(({ frame }) => frame > player.frame)?.frame ?? Infinity),
    V: (shifted) => pick("#view", (list) => (list.selectedIndex + list.length + (shifted ? -1 : 1)) % list.length),
    ",": () => pick("#speed", (list) => list.selectedIndex - 1),
    ".": () => pick("#speed", (list) => list.selectedIndex + 1),
    Z: () => timeline.zoom(2, player.time),
    X: () => timeline.zoom(0.5, player.time),
    A: () => world.turn(-TURN_PER_KEY, 0),
    D: () => world.turn(TURN_PER_KEY, 0),
    W: () => world.turn(0, -TURN_PER_KEY),
    S: () => world.turn(0, TURN_PER_KEY),
    "+": () => world.closeIn(1.25),
    "=": () => world.closeIn(1.25),
    "-": () => world.closeIn(0.8),
    F: () => {
      [world.follows, world.zoom] = [!world.follows, 1];
      find("#whole", HTMLElement).ariaPressed = String(!world.follows);
    },
    T: () => {
      switchTheme();
      player.restyle();
    },
  };
}

/**
 * Whether a key is the focused control's own. One that was only clicked keeps no key, unless it is for typing in.
 * @type {(target: EventTarget | null, key: string, isTabbedTo: boolean) => boolean}
 */
function isTaken(target, key, isTabbedTo) {
  if (target instanceof HTMLInputElement && target.type === "number") return !/^([A-Z]|Space)$/.test(key);
  if (target instanceof HTMLSelectElement) return isTabbedTo;
  return isTabbedTo && key === "Space" && target instanceof HTMLElement && target.matches("button, summary");
}

/** @type {(player: Player) => void} */
export function connectControls(player) {
  const actions = actionsOf(player);
  /** @type {(key: string, shifted: boolean) => void} */
  const act = (key, shifted) => {
    if (player.comparison || key === "T") actions[key](shifted);
    player.redraw();
  };
  for (const button of document.querySelectorAll("button[aria-keyshortcuts]")) {
    button.addEventListener("click", () => act(button.ariaKeyShortcuts ?? "", false));
  }
  let isTabbedTo = false;
  addEventListener("pointerdown", () => (isTabbedTo = false), { capture: true });
  addEventListener("keydown", (event) => {
    const key = event.key === " " ? "Space" : event.key.replace(/^[a-z]$/, (letter) => letter.toUpperCase());
    isTabbedTo ||= key === "Tab";
    if (event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, key) || isTaken(event.target, key, isTabbedTo)) return;
    event.preventDefault();
    // Firefox would still press a focused button when Space is released.
    if (!isTabbedTo && event.target instanceof HTMLElement) event.target.blur();
    act(key, event.shiftKey);
  });

  const [view, rivalry] = ["#view", "#rivalry"].map((selector) => find(selector, HTMLSelectElement));
  const [scrubber, number] = ["#scrubber", "#number"].map((selector) => find(selector, HTMLInputElement));
  scrubber.addEventListener("input", () => player.stopAt(scrubber.valueAsNumber));
  view.addEventListener("change", () => player.choose(Number(view.value)));
  rivalry.addEventListener("change", () => player.compareWith(/** @type {Rivalry} */ (rivalry.value)));
  find("#opener", HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    number.blur();
    if (number.value !== "") player.choose(number.valueAsNumber);
  });
  addEventListener("hashchange", () => player.visit(readAddress()));
  connectTimeline(player);
  connectWorld(player);
}
