import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { fixture, scene, scratch, write } from "./camswarm.js";

const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
after(() => browser.close());

const report = (...args) => write("--report", "html", ...args);
const showcase = report(fixture("showcase.toml"));
const [WORLD, ON, OFF] = ["#world", ".run.on canvas", ".run.off canvas"];

/** Opens a report, hands it to `use`, and fails on any console error or any request but its own. */
async function visit(path, hash, use, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, offline: true, ...options });
  const [url, complaints] = [pathToFileURL(path).href, []];
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.stack));
  page.on("request", (request) => request.url().startsWith(url) || complaints.push(request.url()));
  await page.goto(url + hash);
  await drawn(page);
  assert.deepEqual(complaints, []);
  const result = await use(page);
  assert.deepEqual(complaints, []);
  await page.close();
  return result;
}

const drawn = (page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
const text = async (page, selector) => (await drawn(page), page.locator(selector).textContent());
const time = async (page) => parseFloat(await text(page, "#clock"));
const image = async (page, selector) => (await drawn(page), page.locator(selector).evaluate((canvas) => canvas.toDataURL()));

/** How many pixels have the theme's subject colour, and their mean place from 0 to 1 across the canvas. */
const subjectIn = (page, selector) =>
  page.locator(selector).evaluate((canvas) => {
    canvas.style.color = "var(--subject)";
    const colour = getComputedStyle(canvas).color.match(/\d+/g).map(Number);
    const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let [count, sum] = [0, 0];
    for (let pixel = 0; pixel < data.length / 4; pixel++) {
      if (colour.every((part, index) => Math.abs(data[4 * pixel + index] - part) <= 2)) [count, sum] = [count + 1, sum + (pixel % width)];
    }
    return { count, across: sum / count / width };
  });

test("it draws the subject in the middle of each picture, in light and in dark", async () => {
  const worlds = [];
  for (const colorScheme of ["light", "dark"]) {
    await visit(showcase, "#t=2.7", async (page) => {
      for (const canvas of [WORLD, ON, OFF]) {
        const { count, across } = await subjectIn(page, canvas);
        assert.ok(count > 200 && Math.abs(across - 0.5) < 0.04, `${canvas}: ${count} pixels at ${across}`);
      }
      worlds.push(await image(page, WORLD));
    }, { colorScheme });
  }
  assert.ok(worlds[0] !== worlds[1]);
});

test("scrubbing changes the picture, and the two runs part at the first inheriting handoff", () =>
  visit(showcase, "#t=1", async (page) => {
    const [world, picture] = [await image(page, WORLD), await image(page, ON)];
    assert.ok(picture === (await image(page, OFF)), "the runs differ before any handoff");
    const { x, y, width } = await page.locator("#timeline").boundingBox();
    await page.mouse.click(x + width / 4, y + 50);
    assert.ok(Math.abs((await time(page)) - 3) < 0.03);
    assert.ok(world !== (await image(page, WORLD)) && picture !== (await image(page, ON)));
    assert.ok((await image(page, ON)) !== (await image(page, OFF)));
    assert.equal(await text(page, "#handoff-title"), "wide → free");
    assert.match(await text(page, "#handoff-facts"), /matched: yes.*inherit: yes.*angular/);
    assert.match(await text(page, "#handoff-why"), /yaw and pitch/);
    const [on, off] = [await text(page, ".on .travel"), await text(page, ".off .travel")].map(parseFloat);
    assert.ok(off > 5 * on, `${on} m against ${off} m`);
  }));

test("it plays, pauses and follows the keyboard", () =>
  visit(showcase, "#t=0", async (page) => {
    for (const [key, wanted] of [["n", 2], ["n", 5.5], ["p", 2], ["ArrowRight", 2.02], ["End", 12], ["Shift+ArrowLeft", 11], ["Home", 0]]) {
      await page.keyboard.press(key);
      assert.equal(await time(page), wanted, key);
    }
    const world = await image(page, WORLD);
    await page.keyboard.press("a");
    assert.ok(world !== (await image(page, WORLD)));
    await page.keyboard.press(",");
    assert.equal(await page.inputValue("#speed"), "0.5");
    await page.keyboard.press("Space");
    await page.waitForFunction(() => parseFloat(document.querySelector("#clock").textContent) > 0.1);
    await page.click("#play");
    assert.equal(await time(page), await time(page));
    assert.equal(await page.getAttribute("#play", "aria-label"), "Play");
  }));

test("a big run states its sample, offers its views and fits a phone", () =>
  visit(report("--views", "100", "--until", "4"), "#t=3", async (page) => {
    assert.match(await text(page, "#sample"), /12 of 100 views, 240 of 2,000 targets/);
    const picture = await image(page, ON);
    await page.selectOption("#view", { label: "spectators 50" });
    assert.equal(await text(page, "#view-scope"), "spectators 50");
    assert.ok(picture !== (await image(page, ON)));
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
  }, { viewport: { width: 375, height: 740 } }));

test("names stay text", () => {
  const name = "</script><img src=x><b>bold</b><!-- & \"' $&";
  const body = { type: "orbit" };
  const path = report(scene({ run: { duration: 1 }, target: [{ name }], camera: [{ name, body }], view: [{ name }] }));
  return visit(path, "#t=0.5", async (page) => {
    for (const selector of ["#view option", "#handoff-title", ".on .live"]) assert.equal(await text(page, selector), name);
    assert.equal(await page.locator("img, b").count(), 0);
    assert.ok(await page.locator(OFF).isHidden(), "nothing inherits, so there is no second run");
  });
});

test("one tick, no target, no live camera and no view all open", async () => {
  const camera = [{ name: "asleep", enabled: false, body: { type: "orbit" } }];
  await visit(report(scene({ camera }), "--until", "0"), "", async (page) => {
    assert.equal(await text(page, "#handoff-title"), "No handoff yet");
  });
  await visit(report(fixture("showcase.toml"), "--shard", "0/2", "--until", "1"), "", async (page) => {
    assert.match(await text(page, "#facts"), /^0 views/);
  });
});

test("a scene's zones, guides and groups reach the page", async () => {
  const [walk, fight] = ["composition.toml", "fight.toml"].map((name) => report(fixture(name)));
  const dataOf = (path) => visit(path, "#t=7", async (page) => JSON.parse(await text(page, "#data")));
  const { zones, cameras } = await dataOf(walk);
  assert.deepEqual(zones.map(({ shape }) => shape.type), ["sphere", "box"]);
  assert.deepEqual(cameras[1].guides, { place: [0, 0], dead_zone: [-0.4, -0.3, 0.4, 0.3], hard_limit: [-0.7, -0.7, 0.7, 0.7] });
  const groups = (await dataOf(fight)).targets.filter((target) => target.radii !== "");
  assert.deepEqual(groups.map((group) => group.name), ["fight"]);
});

test("it draws obstacles, zones and composition guides", async () => {
  const box = { type: "box", centre: [-2, -5, 1], size: [1, 2, 2], rotation: [0, 0, 0.6, 0.8] };
  const sphere = { type: "sphere", centre: [-2, -5, 1], radius: 1 };
  const guides = { place: [0, 0], dead_zone: [-0.2, -0.2, 0.2, 0.2], hard_limit: [-0.8, -0.8, 0.8, 0.8] };
  const edits = [
    () => {},
    (data) => data.obstacles.push(box),
    (data) => data.obstacles.push(sphere),
    (data) => data.obstacles.push({ type: "ground", height: -0.5 }),
    (data) => data.zones.push({ name: "gate", shape: box }),
    (data) => data.zones.push({ name: "gate", shape: sphere }),
    (data) => Object.assign(data.cameras[0], { guides }),
  ];
  const pictures = new Set();
  for (const edit of edits) {
    const path = scratch("html");
    writeFileSync(path, readFileSync(showcase, "utf8").replace(/(?<=id="data">)[^<]*/, (json) => {
      const data = JSON.parse(json);
      edit(data);
      return JSON.stringify(data);
    }));
    pictures.add(await visit(path, "#t=1", (page) => image(page, ON)));
  }
  assert.equal(pictures.size, edits.length);
});

/** The subject of a still scene, as one camera and one view draw it. */
async function subjectThrough(camera, { target, view } = {}) {
  const tables = { run: { duration: 1 }, target: [{ name: "t", ...target }], camera: [{ name: "c", ...camera }], view: [view ?? {}] };
  return visit(report(scene(tables)), "#t=0.5", (page) => subjectIn(page, ON));
}

test("an orthographic picture draws its subject in its place, at one size from any distance", async () => {
  const from = (distance) => ({ body: { type: "slide", distance, place: [0.5, 0] }, aim: { type: "fixed" }, lens: { orthographic_height: 5 } });
  const [close, far] = [await subjectThrough(from(4)), await subjectThrough(from(400))];
  assert.ok(Math.abs(close.across - 0.75) < 0.01 && close.count > 100, JSON.stringify(close));
  assert.ok(Math.abs(far.count / close.count - 1) < 0.02, `${far.count} and ${close.count}`);
});

test("a subject on its side stands upright in a view that takes its up", async () => {
  const found = await subjectThrough({ body: { type: "orbit" } }, { target: { roll_deg: 90 }, view: { up: "target" } });
  assert.ok(Math.abs(found.across - 0.5) < 0.01 && found.count > 100, JSON.stringify(found));
});
