import { connectControls } from "./controls.js";
import { find } from "./dom.js";
import { Player } from "./player.js";
import { Replay } from "./replay.js";
import { restoreTheme } from "./theme.js";
import { fetchView, followServer } from "./watch.js";

/** A page with a run in it is a report, and one without is served by `camswarm watch`. */
function open() {
  const json = find("#data", HTMLScriptElement).text;
  const player = new Player(json ? undefined : fetchView);
  restoreTheme(() => player.restyle());
  connectControls(player);
  const sizes = new ResizeObserver(() => player.restyle());
  for (const canvas of document.querySelectorAll("canvas")) sizes.observe(canvas);
  if (json) player.load({ latest: new Replay(JSON.parse(json)) });
  else followServer(player);
}

open();
