import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { WORLD, drawn, image, isPlaying, report, text, tick, time, visit } from "./browser.js";
import { scene } from "./camswarm.js";

const tables = (view) => ({
  run: { duration: 12 },
  target: [{ name: "hero", velocity: [1, 0, 0] }],
  camera: [{ name: "side", body: { type: "orbit" } }, { name: "free, with a long name", body: { type: "dynamic_orbit" } }],
  blend: [{ inherit_state: true }],
  view: [{ name: "fan", count: 3, ...view }],
  event: [{ at: 2, activate: "free, with a long name" }, { at: 5.5, activate: "side" }, { tick: 698, activate: "free, with a long name" }],
});
const usual = report(scene(tables()));
const PHONE = { hasTouch: true, isMobile: true };
const hashBecomes = (page, hash) => page.waitForFunction((wanted) => location.hash === wanted, hash);

test("it plays, pauses and follows the keyboard", () =>
  visit(usual, async (page) => {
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
    assert.equal(await isPlaying(page), false);
    assert.equal(await text(page, "#clock"), `${((await tick(page)) / 60).toFixed(2)} / 12.00 s`);
  }));

test("the address keeps the moment and the view, and one that is pasted or typed goes there", () =>
  visit(usual, async (page) => {
    await page.keyboard.press("n");
    await page.selectOption("#view", { label: "fan 2" });
    await hashBecomes(page, "#t=2.00&view=2");
    await page.reload();
    assert.deepEqual([await time(page), await text(page, "#view-scope")], [2, "fan 2"]);
    for (const typed of ["11.63", "11.63 s", "11,63"]) {
      await page.keyboard.press("Home");
      await page.keyboard.press("Space");
      await page.goto(`${usual}#t=${typed}&view=1`);
      await hashBecomes(page, "#t=11.63&view=1");
      assert.deepEqual([await tick(page), await text(page, "#now h2"), await isPlaying(page)], [698, "At 11.63 s", false]);
      assert.equal(await text(page, "#view-scope"), "fan 1");
    }
    await page.goto(`${usual}#t=nonsense&number=7`);
    assert.match(await text(page, "#notice"), /no view 7: the scene has 3 views/);
  }));

test("after a list or a button is used with the mouse the keys still act, and after Tab they are its own", () =>
  visit(usual, async (page) => {
    for (const selector of ["#view", "#speed", "#theme", "#whole", "#scrubber", "#layers button", "#events button"]) {
      const press = async (key) => {
        await page.locator(selector).first().dispatchEvent("pointerdown");
        await page.locator(selector).first().focus();
        await page.keyboard.press(key);
      };
      const settings = () => page.evaluate(() => [...document.querySelectorAll("select, [aria-pressed], html")].map((it) => it.ariaPressed ?? it.value ?? it.dataset.theme));
      const before = await settings();
      for (const [key, wanted] of [["Home", 0], ["n", 120], ["ArrowRight", 121], ["ArrowLeft", 120]]) {
        await press(key);
        assert.equal(await tick(page), wanted, `${key} on ${selector}`);
      }
      for (const wanted of [true, false]) {
        await press("Space");
        assert.equal(await isPlaying(page), wanted, selector);
      }
      assert.deepEqual(await settings(), before, selector);
    }
    await page.focus("#view");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Space");
    assert.deepEqual([await page.getAttribute("html", "data-theme"), await isPlaying(page)], ["dark", false]);
  }));

test("nothing moves from one moment to another, a listed time stops there, and the theme is remembered", async () => {
  for (const width of [1100, 700, 360]) {
    await visit(usual, async (page) => {
      const places = async () => (await drawn(page), page.evaluate(() =>
        [...document.querySelectorAll("button, select, input, canvas")].map((it) => JSON.stringify(it.getBoundingClientRect()))));
      const first = await places();
      for (const key of ["n", "ArrowRight", "n", "n", "End"]) {
        await page.keyboard.press(key);
        assert.deepEqual(await places(), first, `${width} px, at ${await time(page)} s`);
      }
    }, { viewport: { width, height: 800 } });
  }
  await visit(usual, async (page) => {
    await page.keyboard.press("Space");
    await page.getByRole("button", { name: "5.50 s" }).click();
    assert.deepEqual([await isPlaying(page), await time(page)], [false, 5.5]);
    await page.click("#theme");
    const dark = await image(page, WORLD);
    await hashBecomes(page, "#t=5.50&view=0");
    await page.reload();
    assert.ok((await page.getAttribute("html", "data-theme")) === "dark" && dark === (await image(page, WORLD)));
  });
});

test("the timeline zooms round the playhead, and follows it", () =>
  visit(`${usual}#t=6`, async (page) => {
    const { x, y, width } = await page.locator("#timeline").boundingBox();
    for (const key of ["z", "z"]) await page.keyboard.press(key);
    assert.equal(await text(page, "#span"), "4.50 to 7.50 s");
    await page.mouse.click(x + 8 + (width - 16) * 0.75, y + 100);
    assert.equal(await time(page), 6.75);
    await page.keyboard.press("End");
    assert.equal(await text(page, "#span"), "9.00 to 12.00 s");
    for (const key of ["x", "x"]) await page.keyboard.press(key);
    assert.equal(await text(page, "#span"), "");
  }));

test("a finger scrolls the page from the timeline, and only a tap or a sideways drag seeks", () =>
  visit(`${usual}#t=1`, async (page) => {
    const touch = await page.context().newCDPSession(page);
    const swipe = async (across, down) => {
      await page.locator("#timeline").evaluate((canvas) => canvas.scrollIntoView({ block: "center" }));
      const [{ x, y, width }, top] = [await page.locator("#timeline").boundingBox(), await page.evaluate(() => scrollY)];
      const send = (type, share) =>
        touch.send("Input.dispatchTouchEvent", { type, touchPoints: share === undefined ? [] : [{ x: x + width * 0.75 + across * share, y: y + 140 + down * share }] });
      await send("touchStart", 0);
      for (const share of across || down ? [0.1, 0.3, 0.6, 1, 1] : []) await send("touchMove", share);
      await send("touchEnd");
      await drawn(page);
      return (await page.evaluate(() => scrollY)) - top;
    };
    await swipe(0, 0);
    assert.ok(Math.abs((await time(page)) - 9.1) < 0.2);
    assert.equal(await swipe(-150, 4), 0);
    const scrubbed = await time(page);
    assert.ok(Math.abs(scrubbed - 3.9) < 0.4, `${scrubbed}`);
    assert.ok((await swipe(5, -120)) > 50);
    assert.equal(await time(page), scrubbed);
    await page.selectOption("#speed", "0.1");
    await page.keyboard.press("Space");
    await swipe(5, -120);
    assert.ok((await isPlaying(page)) && (await time(page)) < 8);
  }, { viewport: { width: 390, height: 700 }, ...PHONE }));

test("on a phone, upright or sideways and for a tall view too, every control is whole and large enough to touch", async () => {
  const tall = report(scene({ ...tables({ aspect: 9 / 16 }), blend: [] }));
  for (const [address, width, height] of [[usual, 320, 568], [usual, 390, 844], [usual, 568, 320], [usual, 844, 390], [tall, 320, 568], [tall, 844, 390]]) {
    await visit(`${address}#t=11.63`, async (page) => {
      const faults = await page.evaluate(([wide, high]) => {
        const found = document.documentElement.scrollWidth > wide ? ["the page is too wide"] : [];
        const check = (selector, isWrong) => {
          for (const it of document.querySelectorAll(selector)) if (isWrong(it.getBoundingClientRect(), it)) found.push(`${selector}: ${it.outerHTML.slice(0, 90)}`);
        };
        check("button, select, input", (box) => box.width > 0 && (Math.min(box.width, box.height) < 44 || box.left < 0 || box.right > wide));
        check("#transport :is(button, select, input, span)", (box) => box.width === 0 || box.bottom > high || box.right > wide);
        check("#legend li", (box) => box.width === 0 || box.right > wide);
        check("#clock, .run.on dd", (_, it) => it.scrollWidth > it.clientWidth);
        check(".run.on canvas", (box) => box.height > 0.6 * high);
        return found;
      }, [width, height]);
      assert.deepEqual(faults, [], `${width} by ${height}`);
      await page.getByRole("button", { name: "Previous frame" }).tap();
      assert.equal(await tick(page), 697);
    }, { viewport: { width, height }, ...PHONE });
  }
});

test("a big run states its sample, offers its views, and says how to see another", () =>
  visit(`${report("--views", "100", "--until", "0.5")}#number=51`, async (page) => {
    assert.match(await text(page, "#sample"), /12 of 100 views, 240 of 2,000 targets/);
    assert.match(await text(page, "#notice"), /View 51 was not recorded.*--shard 51\/100/);
    await page.selectOption("#view", { label: "spectators 50" });
    assert.deepEqual([await text(page, "#view-scope"), await text(page, "#notice")], ["spectators 50", ""]);
    await hashBecomes(page, "#t=0.00&number=50");
  }));

test("it works in a notebook's frame, which has no address and no storage", () =>
  visit("about:blank", async (page) => {
    await page.setContent(`<iframe sandbox="allow-scripts" style="width: 1000px; height: 800px"></iframe>`);
    await page.locator("iframe").evaluate((frame, html) => (frame.srcdoc = html), readFileSync(new URL(usual), "utf8"));
    const frame = page.frameLocator("iframe");
    await frame.locator("#clock", { hasText: "0.00" }).waitFor();
    await frame.locator("#theme").click();
    await frame.getByRole("button", { name: "Next event" }).click();
    await frame.locator("#clock", { hasText: "2.00 /" }).waitFor();
  }));
