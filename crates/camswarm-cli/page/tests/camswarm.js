// Runs the binary that CAMSWARM names, with its files in a folder that lasts as long as the tests.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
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

export function scene(tables) {
  const path = scratch("json");
  writeFileSync(path, JSON.stringify(tables));
  return path;
}

/** Runs with `flag` set to a new file, and returns that file's path. */
export function write(flag, extension, ...args) {
  const path = scratch(extension);
  execFileSync(process.env.CAMSWARM, ["run", ...args, flag, path], { stdio: "pipe" });
  return path;
}
