// A figure is exact and whole, or says that it is a bound.

import assert from "node:assert/strict";
import { browserTest, STACKS } from "./harness.js";
import { Report } from "./report.js";

const PRUNED = ["main;big;alloc 60\nmain;a;alloc 20\nmain;b;alloc 20\n", "--max-nodes=3"];

browserTest("with calls omitted, what is gathered by name is a lower bound", async (picture) => {
  await picture.open(...PRUNED);
  await picture.hover("alloc");
  assert.match(await picture.text(".details .muted"), /^Total 60 samples/);
  assert.equal(await picture.text(".caveat"), "");
  for (const keys of [["b"], ["p"], ["/", "a", "l", "Tab", "o"]]) {
    await picture.hover("alloc");
    await picture.keys(...keys);
    await picture.hover("alloc");
    assert.match(
      await picture.text(".details .muted"),
      /^\w+ at least 60 samples, at least 60% of all/,
    );
    assert.match(await picture.text(".caveat"), /bounds.*40% of the weight is in omitted calls/);
    await picture.keys(keys[0] === "b" ? "b" : "r");
  }
});

browserTest("bottom-up, a width is self weight", async (picture) => {
  await picture.open();
  await picture.keys("b");
  await picture.hover("alloc");
  assert.deepEqual(await picture.find(".tooltip th").allTextContents(), ["Self"]);
});

browserTest("a saved picture says what it shows", async (picture, page) => {
  const report = await Report.open(page, STACKS, "--subtitle=Before lunch");
  await report.tab("Flame graph");
  await picture.hover("lex");
  await picture.keys("d");
  await picture.click("emit");
  await picture.search("alloc");
  const texts = [...(await report.download("Save SVG")).matchAll(/>([^<]+)<\/text>/g)].map(
    ([, text]) => text,
  );
  assert.match(
    texts.join(" "),
    /Before lunch without lex · zoomed to emit: 40 samples, 40% of all · search for alloc, 2 matches: 35% of all.* all: 100 samples/,
  );
});

browserTest("no count is cut off", async (_, page) => {
  const report = await Report.open(page, "a 7675377181234567\nb 1\n");
  await report.go("view=functions&as=count");
  const overflows = await page
    .locator(".rows .meter")
    .evaluateAll((cells) => cells.map((it) => it.scrollWidth - it.clientWidth));
  assert.deepEqual(overflows, [0, 0, 0, 0]);
});

const CLASS = "--class=golden/queue/queue";

browserTest("a change that is first seen at an entry is the caller's", async (_, page) => {
  const trace =
    "0 i:1:0xa:1:0:2:9:64:0\n10 i:2:0xa:1:3:2:9:64:0\n20 o:2:0xa:1:3:2:9:64:0\n30 o:1:0xa:1:3:2:9:64:0\n";
  const report = await Report.open(page, trace, CLASS);
  await report.tab("Calls");
  assert.deepEqual(
    (await report.rows()).map((row) => /length 0 → 3/.test(row)),
    [true, false],
  );
});

browserTest("a plot ends at its last value, and keeps addresses apart", async (_, page) => {
  const record = (time, action, length, capacity) =>
    `${time} ${action}:2:0xa:1:${length}:0xffff888003a1c0${capacity}:9:64:0\n`;
  const trace =
    record(0, "i", 0, "00") +
    record(1, "o", 1, "40") +
    record(2, "i", 0, "80") +
    record(900_000, "o", 0, "80");
  const report = await Report.open(page, trace, CLASS);
  const heights = async (field) => {
    await report.go(`view=fields&field=${field}`);
    return (await page.locator(".plot .line").getAttribute("d")).match(/(?<=V)[^H]+/g).map(Number);
  };
  const lengths = await heights("length");
  assert.equal(lengths.at(-1), Math.max(...lengths));
  assert.equal(new Set(await heights("capacity")).size, 3);
  assert.equal(await page.locator(".plot text").first().textContent(), "0xffff888003a1c000");
});

browserTest("a search, or a click on gone, finds the frames of the other side", async (picture) => {
  for (const seek of [() => picture.search("old"), () => picture.press("gone")]) {
    await picture.open("main;new 0 30\nmain;old 20 0\n");
    assert.equal(await picture.rows(), "new / main / all");
    await seek();
    assert.equal(await picture.rows(), "new old / main / all");
  }
  await picture.search("old");
  assert.equal(await picture.text("[role=status]"), "1 match: 100% of before, 0% of after");
});

browserTest("a report opens with the causes, and before is a share of before", async (_, page) => {
  const report = await Report.open(page, "main;gain 60 0\nmain;loss 10 20\nmain;same 30 30\n");
  assert.deepEqual(await page.locator(".cause b .code").allTextContents(), ["gain", "loss"]);
  await report.tab("Functions");
  assert.match((await report.rows())[0], /^60\.00%\|0\.00%\|−60\.00% \(gone\).*gain$/);
});
