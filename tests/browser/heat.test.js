// The heat map of time.

import assert from "node:assert/strict";
import { browserTest } from "./harness.js";
import { Report } from "./report.js";

/** Five seconds of samples, in which `tick` runs from 200 to 300 ms into each. */
const PERIODIC = Array.from({ length: 500 }, (_, index) => {
  const name = Math.floor((index % 100) / 10) === 2 ? "tick" : "serve";
  return `app 1 ${(7 + index / 100).toFixed(6)}: 10000000 cpu-clock:\n\t2 ${name} (/app)\n\n`;
}).join("");

async function open(page) {
  const report = await Report.open(page, PERIODIC);
  await report.tab("Heat map");
  const box = await page.locator(".ground").evaluate((it) => it.getBoundingClientRect().toJSON());
  const at = (second, offset) => [
    box.x + ((second + 0.5) / 5) * box.width,
    box.bottom - offset * box.height,
  ];
  return { report, at, box };
}

browserTest("a selection of cells narrows every view", async (_, page) => {
  const { report, at } = await open(page);
  await page.mouse.move(...at(1, 0.21));
  assert.equal(await page.getByRole("status").textContent(), "1.2 s to 1.22 s: 20 ms");
  await page.mouse.down();
  await page.mouse.move(...at(2, 0.09), { steps: 3 });
  await page.mouse.up();
  assert.match(await page.locator(".narrowings").textContent(), /1\.2 s to 2\.1 s/);
  await report.tab("Overview");
  assert.deepEqual(await report.bars("Functions"), ["serve 89%", "tick 11%"]);
});

browserTest("so does one by keyboard", async (picture, page) => {
  await open(page);
  await page.locator(".heat").focus();
  await picture.keys("ArrowRight", "Enter", "ArrowUp", "Enter");
  assert.match(await page.locator(".narrowings").textContent(), /1 s to 1\.04 s/);
});

browserTest("a search shows when a function ran", async (_, page) => {
  const { box } = await open(page);
  await page.getByRole("searchbox").fill("tick");
  assert.equal(await page.getByRole("status").textContent(), "500 ms match: 10%");
  const found = await page
    .locator(".cells")
    .last()
    .evaluate((it) => it.getBoundingClientRect().toJSON());
  const offsets = [found.bottom, found.top].map((y) => ((box.bottom - y) / box.height).toFixed(1));
  assert.deepEqual(offsets, ["0.2", "0.3"]);
});
