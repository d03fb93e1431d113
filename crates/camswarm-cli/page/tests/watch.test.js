import assert from "node:assert/strict";
import { renameSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { test } from "node:test";
import { OFF, ON, colourIn, image, isPlaying, report, rows, text, time, until, visit } from "./browser.js";
import { file, scratch, watch } from "./camswarm.js";

const sceneWith = ({ radius = 5, speed = 1, more = "" } = {}) => `run.duration = 3
target = [{ name = "hero", velocity = [${speed}, 0, 0] }]
view = [{ name = "a" }, { name = "b" }]
camera = [{ name = "side", body = { type = "orbit", radius = ${radius} } }]
${more}`;
const peakSpeeds = (page) => page.locator("#view-quality tr", { hasText: "Peak speed" }).locator("td").allTextContents();
const speedsBecome = (page, after, before = "") => until(page, "#view-quality", new RegExp(`Peak speed[a-z ]*${after} m/s${before && `${before} m/s`}Peak`));

test("an edit shows beside the run before, a bad one shows its line, and both keep the time and the view", () => {
  const path = file("toml", sceneWith());
  return watch([path], (address) => visit(`${address}#t=2&view=1`, async (page) => {
    await until(page, "#clock", /^2.00/);
    assert.ok(await page.locator(OFF).isHidden());
    const first = await image(page, ON);

    writeFileSync(path, sceneWith({ radius: 10, speed: 2 }));
    await speedsBecome(page, "2.0", "1.0");
    assert.deepEqual([await time(page), await isPlaying(page), await text(page, "#view-scope")], [2, false, "b"]);
    assert.deepEqual([await text(page, ".run.on h2"), await text(page, ".run.off h2")], ["After the edit", "Before the edit"]);
    const [after, before] = [await colourIn(page, ON), await colourIn(page, OFF)];
    assert.ok(before.count > 3 * after.count && after.count > 0 && first !== (await image(page, ON)), "twice as far is a quarter of the area");

    const good = await image(page, ON);
    writeFileSync(path, sceneWith({ radius: "'<i>far</i>'" }));
    await until(page, "#error", /last good run.*radius[^]*:4:[^]*<i>far<\/i>/);
    assert.ok((await page.locator("#error").isVisible()) && (await page.locator("i").count()) === 0 && good === (await image(page, ON)));

    // Undoing it brings back the same comparison.
    writeFileSync(path, sceneWith({ radius: 10, speed: 2 }));
    await page.locator("#error").waitFor({ state: "hidden" });
    assert.deepEqual(await peakSpeeds(page), ["2.0 m/s", "1.0 m/s"]);

    // Some editors remove the file, and rename another to it. This one also moves the view in the list.
    rmSync(path);
    await until(page, "#error pre", /^error/);
    renameSync(file("toml", sceneWith({ speed: 3 }).replace(`{ name = "a" }, `, "")), path);
    await speedsBecome(page, "3.0", "2.0");
    await page.locator("#error").waitFor({ state: "hidden" });
    assert.deepEqual([await time(page), await text(page, "#view-scope")], [2, "b"]);
  }));
});

test("it starts on a bad scene, follows its trajectory file, and says when the server has gone", () => {
  const tracks = scratch("csv");
  const walk = (metres) => writeFileSync(tracks, `time,id,x,y\n0,a,0,0\n1,a,${metres},0\n`);
  const path = file("toml", `tracks.file = "${basename(tracks)}"\ncamera = [{ name = "side", body.type = "orbit" }]`);
  return watch([path], (address, server) => visit(address, async (page) => {
    await until(page, "#error", /cannot run yet.*tracks\.file/);
    walk(1);
    await speedsBecome(page, "1.0");
    walk(2);
    await speedsBecome(page, "2.0", "1.0");
    server.kill();
    await until(page, "#status", /has ended/);
    await page.keyboard.press("End");
    assert.equal(await time(page), 1);
  }));
});

test("any view opens by its number, as it is in a report of that one, and stays through an edit", () => {
  const crowd = (radius) => `run.duration = 2\ncrowd.count = 9\nview = [{ name = "fan", count = 500, switch_every = [0.5, 1] }]
camera = [{ name = "side", body = { type = "orbit", radius = ${radius} } }, { name = "free", body.type = "dynamic_orbit" }]
blend = [{ inherit_state = true }]`;
  const path = file("toml", crowd(5));
  return watch([path], (address) => visit(`${address}#t=1.5`, async (page) => {
    await until(page, "#view-scope", /fan 0/);
    await page.fill("#number", "471");
    await page.keyboard.press("Enter");
    await until(page, "#view-scope", /fan 471/);
    await page.waitForFunction(() => location.hash === "#t=1.50&number=471");
    const alone = await visit(`${report(path, "--shard", "471/500")}#t=1.5`, (other) => text(other, "#events"));
    assert.deepEqual([await text(page, "#events"), await text(page, "#run-scope")], [alone, "500 views"]);

    // A table in front gives it another number.
    writeFileSync(path, crowd(8).replace("view = [", "view = [{ count = 7 }, "));
    await until(page, ".run.off h2", /Before the edit/);
    assert.deepEqual([await text(page, "#view-scope"), await page.inputValue("#number")], ["fan 471", "478"]);
    assert.ok((await rows(page)).every(({ other }) => other !== "–"), "both runs switch at the same times");
    await page.selectOption("#rivalry", "off");
    assert.equal(await text(page, ".run.off h2"), "Inheritance off");
    await page.fill("#number", "507");
    await page.keyboard.press("Enter");
    await until(page, "#notice", /no view 507.*0 to 506/);
  }));
});
