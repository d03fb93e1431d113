// Runs the binary that CAMSWARM names, with its files in a folder that lasts as long as the tests.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

assert.ok(process.env.CAMSWARM, "set CAMSWARM to the path of the binary");
const folder = mkdtempSync(join(tmpdir(), "camswarm-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
let files = 0;

export const scratch = (extension) => join(folder, `${files++}.${extension}`);

export const fixture = (name) => fileURLToPath(new URL(`../../../../fixtures/${name}`, import.meta.url));

export function file(extension, contents) {
  const path = scratch(extension);
  writeFileSync(path, contents);
  return path;
}

export const scene = (tables) => file("json", JSON.stringify(tables));

/** Runs with `flag` set to a new file, and returns that file's path. */
export function write(flag, extension, ...args) {
  const path = scratch(extension);
  execFileSync(process.env.CAMSWARM, ["run", ...args, flag, path], { stdio: "pipe" });
  return path;
}

/** Runs `camswarm watch` on a free port of loopback for as long as `use` takes, and gives that its address. */
export async function watch(args, use) {
  const server = spawn(process.env.CAMSWARM, ["watch", "--port", "0", ...args], { stdio: ["ignore", "pipe", "ignore"] });
  try {
    const [said] = await once(server.stdout, "data", { signal: AbortSignal.timeout(30_000) });
    return await use(String(said).match(/http:\S+/)[0], server);
  } finally {
    server.kill();
  }
}
