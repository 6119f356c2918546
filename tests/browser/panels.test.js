// A comparison with a panel for each side.

import assert from "node:assert/strict";
import { browserTest, svg } from "./harness.js";
import { Report } from "./report.js";

const SIDES = "main;old 180 0\nmain;same;a 60 180\nmain;same;b 60 60\nmain;new 0 360\n";
const WHOLE = "a b a b / old same new same / main main / before: 300 samples after: 600 samples";

browserTest("panels are where the static picture has them", async (picture) => {
  await picture.open(SIDES, "--side-by-side");
  assert.equal(await picture.rows(), WHOLE);
  const still = svg(SIDES, "--side-by-side", "--static", "--width=1020");
  const edges = Array.from(still.matchAll(/<\/title><rect x="([\d.]+)"/g), ([, x]) => Number(x));
  const rounded = (positions) => positions.map(Math.round).sort((a, b) => a - b);
  assert.deepEqual(rounded((await picture.frames()).map(({ x }) => x)), rounded(edges));
});

browserTest(
  "a zoom and a search act on both panels, and are in the link",
  async (picture, page) => {
    await picture.open(SIDES, "--side-by-side");
    await picture.hover("same");
    assert.equal(await picture.find(".outline.hover rect").count(), 2);
    await picture.click("same");
    await picture.search("^b$");
    await page.reload();
    const frames = await picture.frames();
    const [before, after] = frames.filter(({ label }) => label === "same");
    assert(Math.abs(after.width / before.width - 2) < 0.01 && after.x + after.width > 1000);
    assert.deepEqual(
      frames.filter(({ faded }) => !faded).map(({ label }) => label),
      ["b", "b"],
    );
  },
);

browserTest("a normalised baseline keeps the weight of its light stacks", async (picture) => {
  const light = Array.from({ length: 300 }, (_, n) => `main;work;f${n} 1 0\n`).join("");
  const flags = [`${light}main;work;g 0 60\nmain;idle 100 40\n`, "--normalize", "--side-by-side"];
  assert.match(svg(...flags, "--static"), /before: 100 samples/);
  await picture.open(...flags);
  assert.match(await picture.rows(), /idle work idle work \/ main main \/ before: 100 samples/);
});

browserTest("a frame that only one side has fills the picture", async (picture, page) => {
  await picture.open(SIDES, "--side-by-side");
  await picture.click("old");
  assert.equal(await picture.rows(), "old / main / before: 300 samples");
  await page.goBack();
  await picture.keys("ArrowUp", "ArrowUp", "Enter");
  assert.equal(await picture.rows(), "new / main / after: 600 samples");
});

browserTest("any comparison can have panels, in a report too", async (picture, page) => {
  await picture.open(SIDES);
  await picture.press("Side by side");
  assert.equal(await picture.rows(), WHOLE);
  await picture.press("Both");
  assert.equal(await picture.rows(), "a b / new old same / main / all");
  await (await Report.open(page, SIDES, "--side-by-side")).go("view=flame");
  assert.equal(await picture.rows(), WHOLE);
});
