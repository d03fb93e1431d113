// Takes the manual's pictures of the page, with the binary that CAMSWARM names.
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { fixture, scratch, watch } from "../tests/camswarm.js";

const args = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium", args });
process.chdir(dirname(scratch("toml")));

/** Watches a copy of a fixture, makes an edit to it if there is one, and takes a picture at a time. */
async function shoot(picture, name, time, height, edit) {
  copyFileSync(fixture(name), name);
  await watch([name], async (address) => {
    const page = await browser.newPage({ viewport: { width: 1280, height } });
    await page.goto(`${address}#t=${time}`);
    await page.locator("#clock").waitFor();
    if (edit) {
      writeFileSync(name, readFileSync(name, "utf8").replace(...edit));
      await page.getByRole("heading", { name: "Before the edit" }).waitFor();
    }
    await page.getByText("Watching for edits").waitFor();
    await page.screenshot({ path: fileURLToPath(new URL(`../../../../docs/images/${picture}.png`, import.meta.url)) });
  });
}

await shoot("inheritance", "showcase.toml", 3.25, 924);
await shoot("tuning", "shooter.toml", 3, 918, ["distance = 3.5", "distance = 2.4"]);
await browser.close();
