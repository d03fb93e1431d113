// Debian's Firefox, driven by Puppeteer, since Playwright needs a build of its own.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { after, test } from "node:test";
import puppeteer from "puppeteer-core";
import { ON, WORLD, colourIn, isPlaying, report, text, time, until, which } from "./browser.js";
import { file, watch } from "./camswarm.js";

const executablePath = process.env.FIREFOX ?? which("firefox-esr");
// Without a screen, which `npm test` gets from Xvfb, Firefox has no WebGL.
const settings = { headless: false, defaultViewport: { width: 1100, height: 900 }, extraPrefsFirefox: { "webgl.force-enabled": true } };
const browser = await puppeteer.launch({ browser: "firefox", executablePath, ...settings });
after(() => browser.close());

const sceneWith = (radius) => `run.duration = 3
target = [{ name = "hero" }]
camera = [{ name = "side", body = { type = "orbit", radius = ${radius} } }, { name = "free", body.type = "dynamic_orbit" }]
event = [{ at = 2, activate = "free" }]`;

async function smoke(address, more = () => {}) {
  const [page, complaints] = [await browser.newPage(), []];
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
  await page.keyboard.press(" ");
  await page.waitForFunction(() => parseFloat(document.querySelector("#clock").textContent) > 2);
  assert.equal(await page.$eval("#whole", (button) => button.ariaPressed), "true");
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
