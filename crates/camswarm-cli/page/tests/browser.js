// Opens pages in Debian's Chromium, and reads what they show. What Firefox's tests use works with Puppeteer too.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after } from "node:test";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { write } from "./camswarm.js";

export const which = (command) => execFileSync("which", [command], { encoding: "utf8" }).trim();

let browser;
after(() => browser?.close());

export const [WORLD, ON, OFF] = ["#world", ".run.on canvas", ".run.off canvas"];

/** Writes a report, and returns its address. */
export const report = (...args) => pathToFileURL(write("--report", "html", ...args)).href;

/** Opens a page, hands it to `use`, and fails on any console error, or any request to another address. */
export async function visit(address, use, options = {}) {
  const args = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"];
  browser ??= await chromium.launch({ executablePath: process.env.CHROMIUM ?? which("chromium"), args });
  const page = await browser.newPage({ viewport: { width: 1100, height: 900 }, reducedMotion: "reduce", ...options });
  const [own, complaints] = [address.split("#")[0], []];
  // These come of ending a server, and of reading pixels.
  const harmless = /net::ERR_|GPU stall|willReadFrequently/;
  page.on("console", (message) => /error|warn/.test(message.type()) && !harmless.test(message.text()) && complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.stack));
  page.on("request", (request) => request.url().startsWith(own) || complaints.push(request.url()));
  try {
    await page.goto(address);
    await drawn(page);
    assert.deepEqual(complaints, []);
    const result = await use(page);
    assert.deepEqual(complaints, []);
    return result;
  } finally {
    await page.close();
  }
}

export const drawn = (page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
export const text = async (page, selector) => (await drawn(page), page.$eval(selector, (element) => element.textContent));
export const time = async (page) => parseFloat(await text(page, "#clock"));
export const tick = async (page) => Number((await text(page, "#tick")).replace(/\D/g, ""));
export const image = async (page, selector) => (await drawn(page), page.locator(selector).evaluate((canvas) => canvas.toDataURL()));
export const isPlaying = async (page) => (await drawn(page), page.$eval("#play", (button) => button.ariaLabel === "Pause"));

/** Waits until an element's text matches. */
export async function until(page, selector, pattern) {
  const [deadline, read] = [Date.now() + 60_000, () => page.$eval(selector, (element) => element.textContent)];
  while (!pattern.test(await read()) && Date.now() < deadline) await setTimeout(50);
  assert.match(await read(), pattern);
}

/** The list of events. */
export const rows = (page) =>
  page.locator("#events tbody tr").evaluateAll((all) =>
    all.map((row) => {
      const [at, kind, , travel, other] = [...row.cells].map((cell) => cell.textContent);
      const [title, why] = [".title", ".why"].map((part) => row.querySelector(part).textContent);
      return { at: parseFloat(at), kind, title, why, travel, other };
    }),
  );

/** How many pixels have the hue of a colour of the theme, in any light, and their mean place from 0 to 1. */
export async function colourIn(page, selector, name = "subject") {
  await drawn(page);
  return page.$eval(selector, (canvas, property) => {
    canvas.style.color = `var(--${property})`;
    const hue = (parts) => parts.map((part) => part / (parts[0] + parts[1] + parts[2]));
    const wanted = hue(getComputedStyle(canvas).color.match(/\d+/g).map(Number));
    const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let [count, across, down] = [0, 0, 0];
    for (let pixel = 0; pixel < data.length / 4; pixel++) {
      if (data[4 * pixel + 3] < 255 || !hue([...data.subarray(4 * pixel, 4 * pixel + 3)]).every((part, at) => Math.abs(part - wanted[at]) < 0.008)) continue;
      [count, across, down] = [count + 1, across + ((pixel % width) + 0.5) / width, down + (Math.floor(pixel / width) + 0.5) / height];
    }
    return { count, across: across / count, down: down / count };
  }, name);
}
