// Debian's Firefox, driven over WebDriver BiDi.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { firefox } from "playwright-core";
import { ON, WORLD, colourIn, isPlaying, report, text, time, until, which } from "./browser.js";
import { file, watch } from "./camswarm.js";

const executablePath = process.env.FIREFOX ?? which("firefox-esr");
const browser = await firefox.launch({ channel: "moz-firefox", executablePath, firefoxUserPrefs: { "webgl.force-enabled": true } });
after(() => browser.close());

const sceneWith = (radius) => `run.duration = 3
target = [{ name = "hero" }]
camera = [{ name = "side", body = { type = "orbit", radius = ${radius} } }, { name = "free", body.type = "dynamic_orbit" }]
event = [{ at = 2, activate = "free" }]`;

async function smoke(address, more = () => {}) {
  // This Firefox cannot emulate media features, which Playwright otherwise sets.
  const unset = { colorScheme: null, reducedMotion: null, forcedColors: null, contrast: null };
  const [page, complaints] = [await browser.newPage(unset), []];
  page.on("pageerror", (error) => complaints.push(error.message));
  await page.goto(`${address}#t=1`);
  await until(page, "#clock", /^1.00/);
  for (const canvas of [ON, WORLD]) {
    const { count, across } = await colourIn(page, canvas);
    assert.ok(count > 200 && Math.abs(across - 0.5) < 0.04, `${canvas}: ${count} pixels at ${across}`);
  }
  await page.click("#theme");
  await page.keyboard.press("n");
  assert.deepEqual([await time(page), await text(page, "#now .title")], [2, "side → free"]);
  await page.waitForFunction(() => location.hash === "#t=2.00&view=0");
  await more(page);
  await page.click("#whole");
  await page.keyboard.press("Space");
  await page.waitForFunction(() => parseFloat(document.querySelector("#clock").textContent) > 2);
  assert.equal(await page.getAttribute("#whole", "aria-pressed"), "true");
  assert.deepEqual(complaints, []);
  await page.close();
}

test("a report draws and plays from a file", () => smoke(report(file("toml", sceneWith(5)))));

test("a watched scene draws, and follows an edit", () => {
  const path = file("toml", sceneWith(5));
  return watch([path], (address) => smoke(address, async (page) => {
    writeFileSync(path, sceneWith(9));
    await until(page, ".run.off h2", /Before the edit/);
    assert.deepEqual([await time(page), await isPlaying(page)], [2, false]);
  }));
});
