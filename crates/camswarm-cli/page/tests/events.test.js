import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { OFF, ON, colourIn, image, report, rows, text, tick, time, visit } from "./browser.js";
import { file, fixture, scene, scratch, write } from "./camswarm.js";

const toml = (contents) => file("toml", contents);
const figureOf = async (page, name) => Number(await page.locator("#run-quality tr", { hasText: name }).locator("td").first().textContent());
const SWITCH = `target = [{ name = "hero" }]
camera = [{ name = "side", body = { type = "orbit", yaw_deg = 0, pitch_deg = 0 } }, { name = "free", body = { type = "dynamic_orbit", pitch_deg = 0 } }]
blend = [{ shape = "cylindrical", inherit_state = true }]
event = [{ at = 1, activate = "free" }]
run.duration = 3
`;

test("a cut has its size and its reason, and every cut that is counted is listed", () =>
  visit(`${report(fixture("stadium.toml"))}#t=15.37`, async (page) => {
    // The fixture's two cameras stand at [-20, 32, 7] and [40, -3, 4].
    assert.match(await text(page, ".on .travel"), new RegExp(`^cut ${Math.hypot(60, 35, 3).toFixed(1)} m`));
    assert.equal(await page.locator(".kept").count(), 0);
    assert.match(await text(page, "#now"), /Director’s choice.*scores.*Cut.*north_stand → east_goal.*default_blend has a duration of 0/);
    const listed = await rows(page);
    assert.equal(listed.filter(({ kind }) => kind === "Cut").length, await figureOf(page, "Cuts"));
    assert.ok(listed.some(({ why }) => /blocked by obstacle\[2\], a box/.test(why)));
    assert.ok(listed.some(({ kind, why }) => kind === "New subject" && /director follows “winger”/.test(why)));
  }));

test("every kind of event has a sentence, a row and a mark, and N and P reach it", () => {
  const path = toml(`run.duration = 7
target = [{ name = "hero", keys = [{ at = 0, position = [0, 0, 0] }, { at = 7, position = [7, 0, 0] }] }, { name = "friend", position = [20, 0, 0] }]
obstacle = [{ type = "box", centre = [3, -3, 0], size = [0.5, 0.2, 9] }]
zone = [{ name = "gate", centre = [1.5, 0, 0], radius = 0.495, hysteresis = 0, boosts = [{ camera = "high", by = 1 }] }]
camera = [
    { name = "low", body = { type = "follow", offset = [0, -6, 0], halflife = 0 }, collision = { halflife = 0.05 } },
    { name = "high", priority = 0, body = { type = "follow", offset = [0, -6, 2], halflife = 0 } },
]
default_blend.duration = 0.3
event = [
    { at = 4.5, warp = { target = "hero", by = [0, 1, 0] } },
    { at = 5, follow = "friend" },
    { at = 6, remove_target = "friend" },
]
view = [{ target = "hero" }]`);
  return visit(`${report(path)}#t=0`, async (page) => {
    const listed = await rows(page);
    const wanted = [
      ["Zone", 1.02, /“hero” is now inside “gate”, which changes the priority of “high” by \+1/],
      ["Handoff", 1.02, /zone “gate”/],
      ["Zone", 2, /outside “gate”, which no longer/],
      ["Pull-in", undefined, /obstacle\[0\], a box.*nearer/],
      ["Pop", undefined, /Collision moved it/],
      ["Cut", 4.5, /jumps 1\.0 m.*warp event on line 11/],
      ["New subject", 5, /follow event on line 12.*“friend”/],
      ["Absent subject", 6, /“friend” is not in the scene, to the end/],
    ];
    for (const [kind, at, why] of wanted) {
      assert.ok(listed.some((row) => row.kind === kind && (at ?? row.at) === row.at && why.test(row.why)), `${kind} in ${JSON.stringify(listed.filter((row) => row.kind === kind))}`);
      assert.ok((await text(page, "#legend")).includes(kind));
    }
    for (const colour of ["zone", "probe", "pop", "subject"]) assert.ok((await colourIn(page, "#timeline", colour)).count > 15, colour);
    assert.match(await text(page, "#legend"), /Lag how far.*Pull how far/);
    const times = [...new Set(listed.map(({ at }) => at))];
    for (const [key, order] of [["n", times.slice(1)], ["p", times.toReversed().slice(1)]]) {
      for (const at of order) {
        await page.keyboard.press(key);
        assert.equal(await time(page), at);
        for (const { why } of listed.filter((row) => row.at === at)) assert.ok((await text(page, "#now")).includes(why));
      }
    }
  });
});

test("a pop is a real frame with its number, even where ticks are thinned", async () => {
  const jumping = (duration) => `run = { duration = ${duration}, rate = 60 }
target = [{ name = "hero", keys = [{ at = 1.01, position = [0, 0, 0] }, { at = 1.011, position = [0, 3, 0] }] }]
camera = [{ name = "on", body = { type = "follow", offset = [0, -5, 2], halflife = 0 }, aim = { type = "look_at", halflife = 0 } }]`;
  await visit(report(toml(jumping(2))), async (page) => {
    const { x, y, width } = await page.locator("#timeline").boundingBox();
    await page.mouse.click(x + width * (1.012 / 2), y + 100);
    assert.deepEqual([await tick(page), await time(page)], [61, 1.02]);
    assert.match(await text(page, "#now"), /Pop.*jumps 3\.0 m and 0° in tick 61\. Its subject jumped/);
    const after = await image(page, "#world");
    await page.keyboard.press("ArrowLeft");
    assert.equal(await tick(page), 60);
    await page.keyboard.press("ArrowRight");
    assert.ok(after === (await image(page, "#world")));
  });
  await visit(`${report(toml(`crowd.count = 239\nview = [{ target = "hero" }]\n${jumping(35)}`))}#t=0`, async (page) => {
    assert.match(await text(page, "#sample"), /one tick in 2/);
    await page.keyboard.press("n");
    assert.equal(await tick(page), 61);
  });
});

test("late in a run, stepping on to a handoff shows that handoff", () => {
  // In 32 bits, 32 s and two ticks is before its own handoff's time.
  const events = [1921, 1922, 1923, 1924].map((at, turn) => `{ tick = ${at}, activate = "${turn % 2 ? "side" : "free"}" }`);
  const path = toml(SWITCH.replace(/event = .*/, `event = [${events}]`).replace("duration = 3", "duration = 33"));
  return visit(`${report(path)}#t=32`, async (page) => {
    for (const at of ["32.02", "32.03", "32.05", "32.07"]) {
      await page.keyboard.press("ArrowRight");
      assert.equal(await text(page, "#now h2"), `At ${at} s`);
    }
  });
});

test("“If off” is the same handoff or a dash, wherever the other run has it in its list", async () => {
  const path = write("--report", "html", toml(SWITCH.replace("}]\nrun", `}, { at = 2.5, activate = "side" }]\nrun`)));
  const listedAfter = (edit) => {
    const edited = scratch("html");
    writeFileSync(edited, readFileSync(path, "utf8").replace(/(?<=id="data">)[^<]*/, (json) => {
      const data = JSON.parse(json);
      edit(data.runs[1].views[0].handoffs);
      return JSON.stringify(data);
    }));
    return visit(pathToFileURL(edited).href, async (page) => (await rows(page)).map(({ other }) => other));
  };
  const [, first, second] = await listedAfter(() => {});
  // A quarter of a circle of radius 5.
  assert.equal(first, "7.9 m, 90°");
  assert.deepEqual(await listedAfter((handoffs) => handoffs.splice(1, 1)), ["", "–", second]);
  assert.deepEqual(await listedAfter((handoffs) => (handoffs[1].time += 0.25)), ["", "–", second]);
  assert.deepEqual(await listedAfter((handoffs) => (handoffs[2].to = 1)), ["", first, "–"]);
});

test("it says what inheritance saved, and the two runs part at the handoff", () =>
  visit(`${report(toml(SWITCH))}#t=0.5`, async (page) => {
    assert.match(await text(page, "#inheritance"), /starts a new camera from the old one’s pose.*0\.0 m and 0° in 1 handoff, against 7\.9 m and 90°/);
    assert.ok((await image(page, ON)) === (await image(page, OFF)));
    await page.keyboard.press("End");
    assert.ok((await image(page, ON)) !== (await image(page, OFF)));
    assert.match(await text(page, "#now"), /Inherited handoff.*side → free.*line 4.*yaw and pitch/);
    assert.equal(await page.locator(".run.on .kept").count(), 1);
  }));

test("a resumed run names its live camera, and says that it was resumed", () => {
  const path = toml(SWITCH);
  return visit(report(path, "--resume", write("--save", "state", path, "--until", "2.5")), async (page) => {
    assert.match(await text(page, "#now"), /Resumed.*saved state, with “free” live/);
    assert.equal(await text(page, ".on .live"), "free on hero");
    assert.equal(await tick(page), 151);
  });
});

test("a page is headed by its trajectory file", async () => {
  const tracks = file("csv", "time,id,x,y\n0,a,0,0\n1,a,1,0\n");
  await visit(report("--tracks", tracks, "--views", "1"), async (page) => assert.equal(await text(page, "#scene"), tracks));
  const path = scene({ camera: [{ name: "c", body: { type: "orbit" } }] });
  await visit(report(path, "--tracks", tracks), async (page) => assert.equal(await page.title(), `${path} with ${tracks} · camswarm`));
});

test("one run, a run without inheritance, an empty shard and a view without a camera say what is true of them", async () => {
  const shown = (page) => page.evaluate(() => document.body.innerText);
  await visit(report(toml(SWITCH.replace("true", "false"))), async (page) => {
    assert.doesNotMatch(await shown(page), /As written|If off|Inheritance o(n|ff)|other run/);
    assert.equal(await page.locator("#run-quality tr").first().locator("td").count(), 1);
    assert.match(await shown(page), /does not set inherit_state/);
  });
  await visit(report(toml(SWITCH), "--no-inheritance"), async (page) => {
    assert.match(await text(page, "#saving"), /inheritance switched off/);
    assert.doesNotMatch(await shown(page), /inherit_state|If off/);
  });
  await visit(report(toml(SWITCH), "--shard", "0/2"), async (page) => {
    assert.match(await text(page, "#notice"), /This shard has none of the scene’s 1 view/);
    assert.equal(await page.locator(".card:visible, select:visible").count(), 0);
    await page.keyboard.press("n");
  });
  const ended = toml(SWITCH);
  await visit(report(ended, "--resume", write("--save", "state", ended)), async (page) => {
    assert.match(await text(page, "#notice"), /resumed at its very end/);
  });
  await visit(report(scene({ camera: [{ name: "asleep", enabled: false, body: { type: "orbit" } }] }), "--until", "0"), async (page) => {
    assert.match(await text(page, "#now"), /No camera of this view has been enabled/);
    for (const key of ["Space", "z", "n", "ArrowRight"]) await page.keyboard.press(key);
    assert.equal(await time(page), 0);
  });
});

test("names stay text", () => {
  const name = "</script><img src=x><i>bold</i><!-- & \"' $&";
  const zone = [{ name, radius: 9 }];
  const path = scene({ run: { duration: 1 }, target: [{ name }], zone, camera: [{ name, body: { type: "orbit" } }], view: [{ name }] });
  return visit(report(path), async (page) => {
    assert.deepEqual([await text(page, "#view option"), ...(await rows(page)).map(({ title }) => title)], [name, name, name]);
    assert.equal(await text(page, ".on .live"), `${name} on ${name}`);
    assert.equal(await page.locator("img, i").count(), 0);
  });
});
