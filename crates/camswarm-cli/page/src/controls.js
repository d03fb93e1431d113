import { find } from "./dom.js";
/** @import { Player } from "./main.js" */

/** Radians that the world turns for a pixel of dragging, and for a key. */
const TURN_PER_PIXEL = 0.008;
const TURN_PER_KEY = 0.15;

/**
 * Each key's action. A button names its key in `aria-keyshortcuts`, and does the same.
 * @type {(player: Player) => Record<string, (shifted: boolean) => void>}
 */
function actionsOf(player) {
  const { replay, world } = player;
  const speed = find("#speed", HTMLSelectElement);
  /** @type {(direction: number) => (shifted: boolean) => void} */
  const step = (direction) => (shifted) => {
    player.playing &&= shifted;
    player.seek(shifted ? player.time + direction : replay.step(player.time, direction));
  };
  /** @type {(by: number) => void} */
  const changeSpeed = (by) => {
    speed.value = speed.options[speed.selectedIndex + by]?.value ?? speed.value;
  };
  const handoffTimes = () => player.reels[0].data.handoffs.map((handoff) => handoff.time);
  return {
    Space: () => player.toggle(),
    ArrowLeft: step(-1),
    ArrowRight: step(1),
    Home: () => player.seek(replay.start),
    End: () => player.seek(replay.end),
    // A moment's grace, or going back while playing would never get past the latest handoff.
    P: () => player.seek(handoffTimes().findLast((time) => time < player.time - (player.playing ? 0.4 : 1e-6)) ?? 0),
    N: () => player.seek(handoffTimes().find((time) => time > player.time + 1e-6) ?? replay.end),
    V: (shifted) => player.choose((player.view + replay.views.length + (shifted ? -1 : 1)) % replay.views.length),
    ",": () => changeSpeed(-1),
    ".": () => changeSpeed(1),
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
      const root = document.documentElement;
      const isDark = (root.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches && "dark")) === "dark";
      root.dataset.theme = isDark ? "light" : "dark";
      player.restyle();
    },
  };
}

/** @type {(player: Player) => void} */
export function connectControls(player) {
  const actions = actionsOf(player);
  /** @type {(key: string, shifted: boolean) => void} */
  const act = (key, shifted) => {
    actions[key](shifted);
    player.redraw();
  };
  for (const button of document.querySelectorAll("button[aria-keyshortcuts]")) {
    button.addEventListener("click", () => act(button.ariaKeyShortcuts ?? "", false));
  }
  addEventListener("keydown", (event) => {
    const key = event.key === " " ? "Space" : event.key.replace(/^[a-z]$/, (letter) => letter.toUpperCase());
    const { target } = event;
    const isTaken = target instanceof HTMLSelectElement || (key === "Space" && target instanceof HTMLButtonElement);
    if (isTaken || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, key)) return;
    event.preventDefault();
    act(key, event.shiftKey);
  });

  const [scrubber, view] = [find("#scrubber", HTMLInputElement), find("#view", HTMLSelectElement)];
  [scrubber.min, scrubber.max] = [player.replay.start, player.replay.end].map(String);
  scrubber.addEventListener("input", () => {
    player.playing = false;
    player.seek(scrubber.valueAsNumber);
  });
  view.addEventListener("change", () => player.choose(view.selectedIndex));
  connectWorld(player);
}

/** @type {(player: Player) => void} */
function connectWorld(player) {
  const { world } = player;
  const { canvas } = world.surface;
  let last = [0, 0];
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    last = [event.clientX, event.clientY];
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!canvas.hasPointerCapture(event.pointerId)) return;
    world.turn((last[0] - event.clientX) * TURN_PER_PIXEL, (last[1] - event.clientY) * TURN_PER_PIXEL);
    last = [event.clientX, event.clientY];
    player.redraw();
  });
  // A pinch on a touchpad arrives with the control key. A plain wheel is left to scroll the page.
  canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    world.closeIn(Math.exp(-event.deltaY / 200));
    player.redraw();
  }, { passive: false });
}
