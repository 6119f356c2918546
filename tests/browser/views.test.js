// Other views of the same stacks, and links to them.

import assert from "node:assert/strict";
import { browserTest, STACKS, save, svg } from "./harness.js";
import { Report } from "./report.js";

const WHOLE = "alloc / walk / Write alloc lex walk / emit parse / idle main / all";

browserTest("icicle and sorting by weight keep the zoom", async (picture) => {
  await picture.open();
  await picture.click("emit");
  await picture.press("Icicle");
  assert.equal(await picture.rows(), "all / main / emit / Write alloc");
  await picture.press("By weight");
  assert.equal(await picture.rows(), "all / main / emit / alloc Write");
});

browserTest("bottom-up is what --reverse draws, and the other way round", async (picture) => {
  await picture.open(STACKS, "--reverse");
  const reversed = await picture.frames();
  await picture.press("Bottom-up");
  assert.equal(await picture.rows(), WHOLE);
  await picture.open();
  await picture.press("Bottom-up");
  assert.deepEqual(await picture.frames(), reversed);
});

browserTest("a function's callers and callees are merged", async (picture) => {
  for (const flags of [[], ["--reverse"]]) {
    await picture.open("a;f;x 1\nb;f;f;x 2\nb;f;y 3\nc 4\n", "--inverted", ...flags);
    await picture.click("f");
    await picture.press("Callees");
    assert.equal(await picture.rows(), "shown / f / f x y / x");
    assert.match(await picture.text(".filters"), /^Showing 60%callees of f/);
    await picture.hover("f");
    await picture.keys("p");
    assert.equal(await picture.rows(), "shown / f / a b f / b");
    await picture.press("Undo");
    assert.equal(await picture.rows(), "shown / f / f x y / x");
    await picture.press("Undo");
    assert(await picture.find(".filters").isHidden());
  }
});

browserTest("stacks can be dropped and kept, and each step undone", async (picture) => {
  await picture.open();
  await picture.click("idle");
  await picture.press("Drop");
  assert.equal((await picture.frame("main")).width + 0.5, 1000);
  await picture.search("alloc");
  await picture.press("Only these");
  assert.equal(await picture.rows(), "alloc / walk / alloc walk / emit parse / main / shown");
  assert.match(await picture.text(".filters"), /^Showing 35%without idle×only alloc/);
  await picture.press("Undo");
  assert.match(await picture.text(".filters"), /^Showing 80%/);
  await picture.keys("u");
  assert.equal(await picture.rows(), "idle / all");
  assert(await picture.find(".filters").isHidden());
  await picture.click("all");
  assert.equal(await picture.rows(), WHOLE);
});

browserTest(
  "Undo takes back the last step, with the zoom and direction before it",
  async (picture) => {
    await picture.open();
    await picture.keys("b");
    await picture.click("lex");
    const before = await picture.rows();
    await picture.press("Callees");
    await picture.search("lex");
    await picture.press("Only these");
    await picture.press("Undo");
    assert.match(await picture.text(".filters"), /^Showing 20%callees of lex/);
    await picture.press("Undo");
    assert.equal(await picture.rows(), before);
  },
);

browserTest("Enter zooms after a button has been clicked", async (picture) => {
  await picture.open();
  await picture.press("Icicle");
  await picture.hover("idle");
  await picture.keys("Enter");
  assert.equal(await picture.rows(), "all / idle");
});

browserTest("dropping in the bottom-up view drops the stacks that end so", async (picture) => {
  await picture.open();
  await picture.keys("b");
  await picture.page.mouse.move(300, (await picture.frame("all")).y - 8);
  await picture.keys("d", "b");
  assert.equal(await picture.rows(), "Write lex / emit parse / idle main / shown");
});

browserTest("a link reopens the view, and Back goes through the steps", async (picture, page) => {
  await picture.open();
  await picture.hover("idle");
  await picture.keys("d", "i", "w");
  await picture.click("parse");
  await picture.search("lex");
  const [link, frames] = [await picture.address(), await picture.frames()];
  await page.goBack();
  assert.equal(await picture.find("input").evaluate((input) => input.value), "");
  await page.goBack();
  assert.equal(
    await picture.rows(),
    "shown / main / emit parse / alloc Write lex walk / walk / alloc",
  );
  await page.goto("about:blank");
  await page.goto(link);
  assert.deepEqual(await picture.frames(), frames);
});

browserTest(
  "links in their first form keep working, and nonsense in one is ignored",
  async (picture, page) => {
    const file = save(svg(`${STACKS}main;new 1\n`));
    await page.goto(
      `${file}#zoom=2.nxd4t4&s=Write&case=1&icicle=1&weight=1&drop=0_1.13mw8dl_&keep=0_ALLOC%7Cwrite`,
    );
    assert.equal(await picture.rows(), "shown / main / emit / alloc Write");
    assert.match(await picture.text(".filters"), /without idle×only ALLOC\|write/);
    await page.goto(`${file}#fn=lex&up=1`);
    assert.equal(await picture.rows(), "main / parse / lex / shown");
    await page.goto(`${file}#zoom=9.zz-x&drop=&keep=1_(&legend=none&theme=%3Cb%3E`);
    assert.equal(await picture.rows(), WHOLE);
    await page.goto(`${file}#fn=nothing`);
    assert.match(await picture.text(".filters"), /^Showing 0%/);
  },
);

browserTest(
  "the auto theme follows the system, and the reader can overrule it",
  async (picture, page) => {
    const background = () => page.locator(".viewer").evaluate((viewer) => viewer.style.background);
    await picture.open(STACKS, "--theme=auto");
    assert.equal(await background(), "rgb(21, 23, 28)");
    await picture.keys("t");
    assert.equal(await background(), "rgb(255, 255, 255)");
    await picture.open(STACKS, "--theme=auto", "--static");
    assert.equal(
      await page
        .locator("rect")
        .first()
        .evaluate((rect) => getComputedStyle(rect).fill),
      "rgb(21, 23, 28)",
    );
  },
  { colorScheme: "dark" },
);

browserTest("a stack of 100,000 calls opens, turns and is searched", async (picture, page) => {
  const stack = `${Array.from({ length: 99_998 }, (_, depth) => `f${depth % 7}`).join(";")};leaf 1\n`;
  // Chromium takes many seconds over the static picture, before the viewer can start.
  page.setDefaultTimeout(120_000);
  await picture.open(stack);
  assert.match(await picture.rows(), /f1 \/ f0 \/ all$/);
  await picture.search("leaf");
  assert.equal(await picture.text("[role=status]"), "1 match: 100% of all");

  const report = await Report.open(page, stack);
  await report.tab("Functions");
  assert.equal((await report.rows()).length, 8);
  await report.tab("Flame graph");
  await picture.press("Bottom-up");
  assert.match(await picture.rows(), /leaf \/ all$/);
});
