import assert from "node:assert/strict";
import { test } from "node:test";
import { OFF, ON, WORLD, colourIn, image, report, text, visit } from "./browser.js";
import { fixture, scene } from "./camswarm.js";

/** A still scene with one target at the origin, and one camera. */
const still = (camera, { target, ...tables } = {}) =>
  `${report(scene({ run: { duration: 0.2 }, target: [{ name: "t", ...target }], camera: [{ name: "c", ...camera }], ...tables }))}#t=0.1`;
const subjectThrough = (...args) => visit(still(...args), (page) => colourIn(page, ON));
const fromSouth = { body: { type: "fixed", position: [0, -6, 1] }, aim: { type: "look_at", offset: [0, 0, 1] } };

test("it draws the subject in the middle of each picture, in light and in dark", async () => {
  const [showcase, worlds] = [report(fixture("showcase.toml"), "--until", "4"), []];
  for (const colorScheme of ["light", "dark"]) {
    await visit(`${showcase}#t=2.7`, async (page) => {
      for (const canvas of [WORLD, ON, OFF]) {
        const { count, across } = await colourIn(page, canvas);
        assert.ok(count > 200 && Math.abs(across - 0.5) < 0.04, `${canvas}: ${count} pixels at ${across}`);
      }
      worlds.push(await image(page, WORLD));
    }, { colorScheme });
  }
  assert.ok(worlds[0] !== worlds[1]);
});

test("nearer things hide farther ones, wherever their middles are", async () => {
  const clear = await subjectThrough(fromSouth);
  assert.ok(clear.count > 500);
  const behind = async (obstacle) => (await subjectThrough(fromSouth, { obstacle: [obstacle] })).count / clear.count;
  // The wall passes 3 m before the subject, and its middle is 10 m beyond.
  assert.equal(await behind({ type: "box", centre: [13, 10, 2], size: [40, 0.2, 4], heading_deg: 45 }), 0);
  assert.equal(await behind({ type: "sphere", centre: [0, -3, 1], radius: 1 }), 0);
  // The floor's middle is nearer than the subject, and so is that of a wall which passes behind it.
  assert.ok((await behind({ type: "box", centre: [0, -4, -0.5], size: [40, 40, 1] })) > 0.97);
  assert.ok((await behind({ type: "box", centre: [-13, -11, 2], size: [40, 0.2, 4], heading_deg: 45 })) > 0.97);
});

test("the lens's planes clip the picture, and a ground hides what is under it", async () => {
  assert.equal((await subjectThrough({ ...fromSouth, lens: { far: 5 } })).count, 0);
  assert.equal((await subjectThrough({ ...fromSouth, lens: { near: 7 } })).count, 0);
  const above = { body: { type: "fixed", position: [0, -6, 6] } };
  assert.equal((await subjectThrough(above, { obstacle: [{ type: "ground", height: 3 }] })).count, 0);
  assert.ok((await subjectThrough(above, { obstacle: [{ type: "ground", height: 0 }] })).count > 100);
});

test("an orthographic picture has one size from any distance, and hides along parallel lines", async () => {
  const from = (distance) => ({ body: { type: "slide", distance, place: [0.5, 0] }, aim: { type: "fixed" }, lens: { orthographic_height: 5 } });
  const [close, far] = [await subjectThrough(from(4)), await subjectThrough(from(400))];
  assert.ok(Math.abs(close.across - 0.75) < 0.01 && close.count > 100, JSON.stringify(close));
  assert.ok(Math.abs(far.count / close.count - 1) < 0.02, `${far.count} and ${close.count}`);
  const obstacle = [{ type: "box", centre: [0, -3, 0.9], size: [1.4, 0.1, 2.2] }];
  assert.equal((await subjectThrough(from(4), { obstacle })).count, 0);
});

test("a subject on its side stands upright in a view that takes its up, and in the world", () =>
  visit(still({ body: { type: "orbit" } }, { target: { roll_deg: 90 }, view: [{ up: "target" }] }), async (page) => {
    for (const canvas of [ON, WORLD]) {
      const found = await colourIn(page, canvas);
      assert.ok(Math.abs(found.across - 0.5) < 0.01 && found.down < 0.5 && found.count > 100, JSON.stringify(found));
    }
  }));

test("each layer that a scene has can be shown and hidden, and is explained", async () => {
  const cases = [
    ["composition.toml", 7, "Guides", ON, /dead zone.*hard limit/],
    ["composition.toml", 7, "Zones", WORLD, /priority/],
    ["pillars.toml", 1, "Probes", WORLD, /sight lines/],
    ["pillars.toml", 1, "See-through", WORLD, /glass/],
    ["side_scroller.toml", 1, "Confiner", WORLD, /stay in/],
    ["fight.toml", 1, "Groups", WORLD, /members/],
    ["fight.toml", 1, "Heat map", WORLD, /Red is the most: 1\.0 s/],
  ];
  for (const [name, at, layer, canvas, meaning] of cases) {
    await visit(`${report(fixture(name), "--until", String(at), "--views", "1")}#t=${at}`, async (page) => {
      const [button, first] = [page.getByRole("button", { name: layer }), await image(page, canvas)];
      await button.click();
      assert.ok(first !== (await image(page, canvas)), layer);
      assert.match(await text(page, "#layer-meaning"), meaning);
      await button.click();
      assert.ok(first === (await image(page, canvas)), layer);
    });
  }
  await visit(still(fromSouth), async (page) => assert.equal(await text(page, "#layers"), "Heat map"));
});

test("a group's members are named in the world", () =>
  visit(still({ body: { type: "orbit", radius: 9 } }, {
    target: { position: [3, 0, 0] },
    crowd: { count: 1 },
    group: [{ name: "pair", members: [{ target: "t" }] }],
    view: [{ target: "pair" }],
  }), async (page) => {
    const written = await page.evaluate(() => new Promise((done) => {
      const texts = [];
      document.querySelector("#world").getContext("2d").fillText = (words) => texts.push(words);
      dispatchEvent(new KeyboardEvent("keydown", { key: "a" }));
      requestAnimationFrame(() => done(texts));
    }));
    assert.deepEqual(written.filter((words) => !words.startsWith("Grid")), ["pair", "t"]);
  }));
