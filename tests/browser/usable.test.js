// What a reader's hands expect of a picture and of a report.

import assert from "node:assert/strict";
import { test } from "node:test";
import { compilePattern } from "../../src/web/viewer/pattern.js";
import { browserTest, Picture, save, svg } from "./harness.js";
import { Report } from "./report.js";

test("a pattern matches what the browser's own engine would", () => {
  const parts = [
    "a",
    "b",
    "A",
    ".",
    "\\.",
    "[ab]",
    "\\w",
    "\\b",
    "^",
    "$",
    "|",
    "(a|b.)",
    "(a*)",
    "(?:ab)",
  ];
  const repetitions = ["", "", "*", "+", "?", "{2}", "{1,2}", "{2,}", "+?"];
  let state = 7;
  const pick = (choices) => {
    state = (state * 48271) % 2147483647;
    return choices[state % choices.length];
  };
  const piece = (part) => part + (/^(\\b|[$^|])$/.test(part) ? "" : pick(repetitions));
  for (let round = 0; round < 3000; round++) {
    const pattern = [0, 0, 0, 0].map(() => piece(pick(parts))).join("");
    const isMatch = compilePattern(pattern, round % 2 === 0);
    for (let length = 0; length < 7; length++) {
      const text = Array.from({ length }, () => pick("abA. ")).join("");
      assert.equal(
        isMatch(text),
        new RegExp(pattern, round % 2 ? "i" : "").test(text),
        `${pattern} in ${text}`,
      );
    }
  }
  assert.deepEqual(["aB", "AB", "ab"].map(compilePattern("a(?i)b", true)), [true, false, true]);
});

browserTest("no pattern freezes the page, and (?i) is understood", async (picture) => {
  await picture.open(`${"org.example.".repeat(20)}Bar 1\nx.Foo 1\n`);
  await picture.search("(\\w+\\.?)+Foo");
  assert.equal(await picture.text("[role=status]"), "1 match: 50% of all");
  await picture.press("Match case");
  await picture.find("input").fill("(?i)BAR");
  assert.equal(await picture.text("[role=status]"), "1 match: 50% of all");
});

const COMPARISON = "a;b;c;d;e 1 2\na;x 2 1\n";

for (const [embedding, size] of [
  ["object data", ""],
  ["object data", 'width="100%"'],
  ["iframe src", "static"],
]) {
  browserTest(`in <${embedding} ${size}> every row and the legend show`, async (_, page) => {
    const picture = svg(COMPARISON);
    const given =
      size === "static"
        ? picture.match(/<svg[^>]*?( height="\d+")/)[1].concat(' width="1200"')
        : size;
    await page.goto(
      save(
        `<!doctype html><div style="width:800px"><${embedding}="${save(picture)}" ${given}></${embedding.split(" ")[0]}></div>`,
        "html",
      ),
    );
    const viewer = new Picture(page, page.frames()[1]);
    await viewer.settle();
    await viewer.settle();
    assert(await viewer.find(".legend").isVisible());
    assert.equal(
      await viewer.find(".graph").evaluate((pane) => pane.scrollHeight - pane.clientHeight),
      0,
    );
  });
}

browserTest("a key acts on the frame that is under the pointer now", async (picture) => {
  await picture.open("main;a 1\nmain;b 1\nmain;c 1\nother 1\n");
  await picture.click("main");
  await picture.hover("a");
  await picture.keys("d", "d");
  assert.equal(await picture.rows(), "c / main / shown");
});

browserTest(
  "the buttons act on the frame that the pointer came from, and the keyboard stays",
  async (picture, page) => {
    await picture.open();
    await picture.hover("lex");
    const drop = page.getByRole("button", { name: "Drop" });
    const { x, y } = await drop.boundingBox();
    await page.mouse.move(x + 5, y + 5, { steps: 12 });
    await drop.press("Enter");
    assert.match(await picture.text(".filters"), /without lex/);
    assert(await picture.find(".graph").evaluate((pane) => pane.matches(":focus")));
  },
);

browserTest("a search of functions goes by their names first", async (_, page) => {
  const report = await Report.open(
    page,
    "bitmaps 1 1.000000: 1 cycles:\n\t2 drawBitmap (/app)\n\t1 main (/app)\n",
  );
  await report.go("view=functions&find=bitmap");
  assert.equal(await page.getByRole("status").textContent(), "1 row");
  await report.go("view=functions&find=bitmaps");
  assert.equal(
    await page.getByRole("status").textContent(),
    "2 rows, by library, process or thread",
  );
});

browserTest(
  "PageDown scrolls, the rest of a list opens, and a sampled chart has no notice",
  async (picture, page) => {
    const threads = Array.from(
      { length: 40 },
      (_, n) => `t${n} 1/${n + 1} ${n + 1}.000000: 1 cycles:\n\t1 f${n} (/app)\n\n`,
    );
    const report = await Report.open(page, threads.join(""));
    await page.getByText("28 more").first().click();
    assert.equal((await report.bars("Threads")).length, 40);
    await picture.keys("PageDown");
    await page.waitForFunction(() => document.querySelector("main").scrollTop > 0);
    await page.getByText("28 more").last().click();
    assert.equal(await page.getByRole("status").textContent(), "40 rows");
    await report.tab("Flame chart");
    assert.equal(await page.locator(".remark").count(), 0);
  },
);

browserTest("a function's page opens at its hottest line and instruction", async (_, page) => {
  const report = await Report.open(
    page,
    "",
    "golden/nest/nest.data.xz",
    "--symfs=golden/nest",
    "-q",
    "--source-dir=golden",
    "--disassemble",
  );
  await report.go("view=function&function=mix");
  const areSeen = await page.locator(".listings > section").evaluateAll((sections) =>
    sections.map((section) => {
      const row = section.querySelector(".hottest");
      const { x, y } = row.getBoundingClientRect();
      return row.contains(document.elementFromPoint(x + 20, y + 10));
    }),
  );
  assert.deepEqual(areSeen, [true, true]);
});

browserTest(
  "calls sort by duration, and a phone shows the function first",
  async (picture, page) => {
    const calls = [
      ["outer", 0, 50],
      ["inner", 10, 5],
      ["long", 60, 70],
    ];
    const report = await Report.open(
      page,
      JSON.stringify(calls.map(([name, ts, dur]) => ({ ph: "X", name, ts, dur, pid: 1, tid: 1 }))),
    );
    await report.tab("Calls");
    await picture.press("Duration");
    assert.deepEqual(
      (await report.rows()).map((row) => row.split("▾")[1]),
      ["long", "outer", "inner"],
    );
    await report.go("view=functions");
    assert((await page.locator(".rows .subject").first().boundingBox()).x < 20);
  },
  { viewport: { width: 390, height: 800 } },
);
