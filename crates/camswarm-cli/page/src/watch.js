import { reveal, say } from "./dom.js";
import { Replay } from "./replay.js";
import { counted } from "./words.js";
/** @import { Runs } from "./comparison.js" */
/** @import { Player } from "./player.js" */

/** Milliseconds between questions to the server, and between tries while it is gone. */
const ASK_EVERY = 100;
const RETRY_EVERY = 1000;

/** @type {(path: string) => Promise<unknown>} */
async function ask(path) {
  const answer = await fetch(path);
  if (!answer.ok) throw new Error(await answer.text());
  return answer.json();
}

/** @type {(path: string) => Promise<{ run: string, runs: Runs | undefined }>} */
async function fetchRuns(path) {
  const { run, tables, latest, before } = /** @type {WatchRuns} */ (await ask(path));
  return { run, runs: latest ? { latest: new Replay(latest), before: before ? new Replay(before) : undefined, tables } : undefined };
}

/** @type {(number: number) => Promise<Runs | undefined>} */
export async function fetchView(number) {
  say("#notice", `Running view ${number}…`);
  return (await fetchRuns(`/run/${number}`)).runs;
}

/** @type {(status: WatchStatus) => void} */
function showStatus({ run, is_running: isRunning, error, warnings }) {
  say("#status", isRunning ? "Running…" : "Watching for edits");
  reveal("#error", error !== null);
  say("#error b", run === null ? "The scene cannot run yet." : "This edit cannot run. Below is the last good run.");
  say("#error pre", error ?? "");
  reveal("#warnings", warnings.length > 0);
  say("#warnings summary", counted(warnings.length, "warning"));
  say("#warnings pre", warnings.join("\n\n"));
}

/**
 * Shows each run of `camswarm watch` as it comes. It asks often and briefly: a browser has only six connections to
 * one server, which six open tabs would use up if each waited on one.
 * @type {(player: Player) => Promise<never>}
 */
export async function followServer(player) {
  let shown = null;
  for (;;) {
    const status = /** @type {WatchStatus | undefined} */ (await ask("/status").catch(() => undefined));
    /** @type {Awaited<ReturnType<typeof fetchRuns>> | undefined} */
    const next = status?.run && status.run !== shown ? await fetchRuns("/run").catch(() => undefined) : undefined;
    if (next?.runs) {
      shown = next.run;
      // A run that cannot be shown must not end the watch for the next.
      await player.load(next.runs).catch(reportError);
    }
    if (status) showStatus(status);
    else say("#status", "camswarm watch has ended");
    await new Promise((done) => setTimeout(done, status ? ASK_EVERY : RETRY_EVERY));
  }
}
