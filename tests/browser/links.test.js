// A link leads to its target or says why not, and Back leads to where the reader was.

import assert from "node:assert/strict";
import { browserTest, STACKS, save, svg } from "./harness.js";
import { Report } from "./report.js";

const call = (name, ts, dur, tid = 1) => ({ ph: "X", name, pid: 1, tid, ts, dur });
const TRACE = JSON.stringify([
  call("walk", 0, 1000),
  call("walk", 0, 100),
  call("zero", 500, 0),
  call("late", 2000, 500),
]);
const marked = (page) => page.locator("[aria-selected=true]").textContent();

async function back(picture) {
  await picture.page.evaluate(
    () =>
      new Promise((resolve) => {
        addEventListener("popstate", () => resolve(), { once: true });
        history.back();
      }),
  );
}

browserTest("a link to a call lifts what hides it", async (picture, page) => {
  const report = await Report.open(page, TRACE);
  await report.go("view=chart&find=walk&t=0-2500000");
  await picture.hover("late");
  await picture.keys("l");
  assert.match(await marked(page), /late/);
  await report.go("view=calls&during=0-1000000&call=3");
  assert.equal(await page.locator("[aria-selected=true]").count(), 0);
  await page.getByText("Show it").click();
  assert.match(await marked(page), /late/);
});

browserTest(
  "of two calls that start together, the chart shows the chosen one",
  async (picture, page) => {
    const report = await Report.open(page, TRACE);
    await report.go("view=calls&call=1");
    await picture.press("Show in the chart");
    assert.match(await picture.text(".details .facts"), /^walkTotal 100 µs/);
    await picture.keys("l");
    assert.match(await marked(page), /100 µs/);
    await report.go("view=calls&call=2");
    await picture.press("Show in the chart");
    assert.match(await picture.text(".notice"), /too short/);
  },
);

browserTest("a frame with no symbol opens its own address", async (picture, page) => {
  const sample = (address, caller) =>
    `app 1 1.000000: 1 cycles:\n\t${address} [unknown] (/lib/z.so)\n\t1 ${caller} (/app)\n\n`;
  const report = await Report.open(page, sample("a0", "first") + sample("b0", "second"));
  await report.tab("Flame graph");
  const [{ x }, { y }] = [await picture.frame("second"), await picture.frame("[z.so]")];
  await page.mouse.move(x + 20, y + 7);
  await picture.keys("f");
  assert.equal(await page.locator("h2.function").textContent(), "[z.so] 0xb0");
});

browserTest("a stale link says so", async (picture, page) => {
  for (const [fragment, message] of [
    ["fn=nothing", /no function nothing/],
    ["zoom=2.abc", /zoomed frame is not here/],
  ]) {
    await page.goto(`${save(svg(STACKS))}#${fragment}`);
    assert.match(await picture.text(".caveat"), message);
  }
});

browserTest(
  "Back restores the scroll and the marked row, and leaves the theme alone",
  async (picture, page) => {
    const report = await Report.open(
      page,
      Array.from({ length: 300 }, (_, n) => `f${n} ${n + 1}\n`).join(""),
    );
    await report.tab("Functions");
    await picture.keys("PageDown", "PageDown", "PageDown");
    const place = async () => [
      await marked(page),
      await page.getByRole("grid").evaluate((it) => it.scrollTop),
    ];
    const before = await place();
    assert(before[1] > 0);
    await page.getByRole("grid").press("Enter");
    await picture.press("Light or dark");
    await back(picture);
    assert.deepEqual(await place(), before);
    assert.match(await picture.address(), /theme=dark/);
  },
);

browserTest("Back keeps the order of Undo, and a picture's theme", async (picture) => {
  await picture.open();
  await picture.hover("parse");
  await picture.keys("e");
  await picture.hover("lex");
  await picture.keys("d");
  await picture.click("alloc");
  await picture.keys("t");
  await back(picture);
  await picture.keys("u");
  assert.match(await picture.address(), /#fn=parse&theme=dark$/);
});

const LANES = JSON.stringify(
  Array.from({ length: 12 }, (_, lane) => [
    ...Array.from({ length: 10 }, (_, depth) =>
      call(`deep${depth}`, 0, 900 - lane - depth, lane + 1),
    ),
    call(`end${lane}`, 1000, 300, lane + 1),
  ]).flat(),
);

browserTest("a link to a chart keeps its lane and its frame", async (picture, page) => {
  await picture.open(LANES, "--flamechart");
  await picture.search("end9");
  await picture.keys("Enter");
  await picture.click("end9");
  await page.reload();
  await picture.settle();
  assert.match(await picture.text(".details .name"), /end9/);
  const { y } = await picture.frame("end9");
  assert(y > 80 && y < 560, `it is at ${y}`);
});

browserTest("zooming in an upper lane keeps it in view, and a drag pans", async (picture, page) => {
  await picture.open(LANES, "--flamechart");
  await picture.find(".graph").evaluate((pane) => pane.scrollBy(0, -10_000));
  await picture.settle();
  await picture.click("end11");
  await picture.settle();
  const { x, y, width } = await picture.frame("end11");
  assert(width > 900 && y > 80 && y < 560, `it is at ${y}`);
  await page.mouse.move(x + 100, y + 7);
  await page.mouse.down();
  await page.mouse.move(x + 300, y + 7, { steps: 4 });
  await page.mouse.up();
  assert.match(await picture.address(), /t=940000-1240000/);
});

browserTest("a link keeps the lane that was scrolled to", async (picture, page) => {
  await picture.open(LANES, "--flamechart");
  await picture.find(".graph").evaluate((pane) => pane.scrollBy(0, -10_000));
  await page.waitForFunction(() => location.hash.includes("at="));
  await page.reload();
  await picture.settle();
  const lanes = (await picture.frames()).map(({ label }) => label);
  assert(lanes.includes("end10") && !lanes.includes("end0"), String(lanes));
});

browserTest("turning the wheel is one step of the history", async (picture, page) => {
  await picture.open(LANES, "--flamechart");
  const steps = () => page.evaluate(() => history.length);
  const before = await steps();
  await page.mouse.move(400, 400);
  await page.keyboard.down("Control");
  for (let notch = 0; notch < 5; notch++) await page.mouse.wheel(0, -100);
  await page.waitForFunction(() => location.hash.includes("t="));
  assert((await steps()) <= before + 1);
});
