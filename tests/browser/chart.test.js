// The viewer of a flame chart, of a comparison, and of frames with attributes.

import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { browserTest, save } from "./harness.js";
import { Report } from "./report.js";

/** Ten milliseconds of two threads. */
const SAMPLES = [..."aabbbbaacc"]
  .flatMap((name, time) => [[1, time, name], ...(time > 5 ? [[2, time, "side"]] : [])])
  .map(
    ([tid, time, name]) =>
      `app ${tid} 1.00${time}000: 1000000 cpu-clock:\n\t2 ${name} (/app)\n\t1 main (/app)\n\n`,
  )
  .join("");
const CHANGED = "main;parse;lex 40 40\nmain;emit 10 10\nmain;emit;write 20 50\nmain;retry 30 0\n";

const axis = (picture) => picture.find(".axis text").allTextContents();

browserTest(
  "a click zooms every lane to a frame's time, and the axis follows",
  async (picture, page) => {
    await picture.open(SAMPLES, "--flamechart");
    assert.equal(await picture.rows(), "side / main / app (2) / a b a c / main / app (1) / all");
    assert.deepEqual((await axis(picture)).slice(0, 3), ["0 ms", "1 ms", "2 ms"]);
    await picture.click("c");
    await page.reload();
    assert.equal(await picture.rows(), "side / main / app (2) / c / main / app (1) / all");
    assert.deepEqual((await axis(picture)).slice(0, 3), ["8 ms", "8.2 ms", "8.4 ms"]);
    await picture.keys("Escape");
    assert.equal((await axis(picture))[0], "0 ms");
  },
);

browserTest("a chart zooms and pans by drag, wheel and keys", async (picture, page) => {
  await picture.open(SAMPLES, "--flamechart");
  const time = async () =>
    new URLSearchParams(new URL(await picture.address()).hash.slice(1)).get("t");
  await Object.assign(new Report(), { page }).drag(".axis", 210 / 1020, 610 / 1020);
  assert.equal(await time(), "2000000-6000000");
  assert.equal(await picture.rows(), "app (2) / b / main / app (1) / all");
  await picture.keys("+", ">");
  assert.equal(await time(), "4000000-6000000");
  await picture.hover("b");
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, 1000);
  await picture.settle();
  const [from, to] = (await time()).split("-");
  assert.equal(to - from, 4_000_000);
});

browserTest("a search in a chart steps through the matches", async (picture) => {
  await picture.open(SAMPLES, "--flamechart");
  await picture.search("^a$");
  assert.equal(await picture.text("[role=status]"), "2 matches: 28.57% of all");
  await picture.keys("Enter", "n");
  assert.match(await picture.text(".details .facts"), /^aTotal 2 ms.*at 6 ms/);
});

browserTest(
  "a comparison switches its widths, and so shows what is gone",
  async (picture, page) => {
    await picture.open(CHANGED);
    assert.equal(await picture.rows(), "write lex / emit parse / main / all");
    await picture.press("Before");
    await page.reload();
    assert.equal(await picture.rows(), "write lex / emit parse retry / main / all");
    await picture.hover("emit");
    assert.deepEqual(await picture.find(".tooltip :is(th, td)").allTextContents(), [
      ...["Total", "30 samples → 60 samples", "+100%, untested", "30% of all"],
      ...["Self", "10 samples → 10 samples", "no change", "10% of all"],
    ]);
  },
);

browserTest("colour follows the total until it is switched to self", async (picture) => {
  await picture.open(CHANGED);
  const fills = async () =>
    Promise.all(["emit", "write", "lex"].map(async (name) => (await picture.frame(name)).fill));
  const [, grew, same] = await fills();
  assert.deepEqual(await fills(), [grew, grew, same]);
  await picture.press("Self");
  assert.deepEqual(await fills(), [same, grew, same]);
  assert.notEqual(grew, same);
});

browserTest("both sides of a comparison are turned around and filtered", async (picture) => {
  await picture.open(CHANGED);
  await picture.hover("write");
  await picture.keys("d", "b");
  await picture.hover("shown");
  assert.match(await picture.text(".tooltip td:first-of-type"), /^80 samples → 50 samples/);
});

browserTest("a frame with a link opens it, and Ctrl-click zooms", async (picture, page) => {
  const target = save("<p>there", "html");
  const attributes = fileURLToPath(
    save(`b\thref=${target}\ttitle=Second\tg_extra=stroke="red"\n`, "tsv"),
  );
  await picture.open("a 1\nb 1\n", `--nameattr=${attributes}`, "--nametype=Step:");
  await picture.hover("b");
  assert.match(await picture.text(".tooltip"), /^Step: bSecond/);
  assert.equal(await picture.find("rect[stroke=red]").count(), 1);
  await page.keyboard.down("Control");
  await picture.click("b");
  await page.keyboard.up("Control");
  assert.equal(await picture.rows(), "b / all");
  await picture.click("b");
  await page.waitForURL(target);
});
