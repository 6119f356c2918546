// Looking at frames and moving among them, by pointer, keyboard and touch.

import assert from "node:assert/strict";
import { browserTest, isFirefox, STACKS } from "./harness.js";

const WHOLE = "alloc / walk / Write alloc lex walk / emit parse / idle main / all";

browserTest("a click zooms and keeps the ancestors, and Reset undoes it", async (picture) => {
  await picture.open();
  assert.equal(await picture.rows(), WHOLE);
  await picture.click("emit");
  assert.equal(await picture.rows(), "Write alloc / emit / main / all");
  assert.deepEqual(
    (await picture.frames()).map(({ width, faded }) => [width + 0.5, faded]),
    [
      [375, false],
      [625, false],
      [1000, false],
      [1000, true],
      [1000, true],
    ],
  );
  await picture.click("main");
  assert.equal((await picture.frame("emit")).width + 0.5, 500);
  await picture.press("Reset");
  assert.equal(await picture.rows(), WHOLE);
});

browserTest("hovering gives weights, and shares of the whole and of the zoom", async (picture) => {
  await picture.open();
  await picture.click("parse");
  await picture.hover("lex");
  assert.deepEqual(await picture.find(".tooltip :is(div, th, td)").allTextContents(), [
    ...["lex", "native"],
    ...["Total", "20 samples", "20% of all", "66.67% of zoomed"],
    ...["Self", "20 samples", "20% of all", "66.67% of zoomed"],
  ]);
  assert.equal(await picture.text(".details .name"), "lex");
});

browserTest("details give the module, the line, the unit and how a method ran", async (picture) => {
  const sample = (period, symbol) =>
    `app 1 1.000001: ${period} cpu-clock:\n\t10 ${symbol} (/tmp/perf-1.map)\n\t20 main (/bin/app)\n  app.c:7\n\n`;
  await picture.open(
    sample(3e6, "La/B;::f->La/B;::g") + sample(1e6, "La/B;::f") + sample(1e6, "La/B;::g"),
    "--reverse",
  );
  await picture.hover("main");
  assert.equal(await picture.text(".tooltip .muted"), "app.c (own) · native · /bin/app · app.c:7");
  await picture.hover("a.B.g");
  assert.match(
    await picture.text(".facts .muted"),
    /^Self 4 ms, 80% of all · .*Java 25%, inlined 75% · /,
  );
});

browserTest("the arrow keys move, Enter zooms and Escape goes back", async (picture) => {
  await picture.open();
  const visited = [];
  for (const key of ["Up", "Up", "Right", "Right", "Up", "Left", "Down", "Down"]) {
    await picture.keys(`Arrow${key}`);
    visited.push(await picture.text(".details .name"));
  }
  assert.deepEqual(visited, ["main", "emit", "parse", "parse", "lex", "alloc", "emit", "main"]);
  await picture.keys("ArrowLeft", "Enter");
  assert.equal(await picture.rows(), "idle / all");
  await picture.keys("Escape");
  assert.equal(await picture.rows(), WHOLE);
});

browserTest("? shows the help and Escape hides it", async (picture) => {
  await picture.open();
  await picture.keys("?");
  assert(await picture.find(".help").isVisible());
  await picture.keys("Escape");
  assert(await picture.find(".help").isHidden());
});

browserTest("a name or a stack can be copied", async (picture, page) => {
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await picture.open();
  await picture.click("lex");
  await picture.press("Copy name");
  await picture.find(".notice").getByText("Copied the name").waitFor();
  assert.equal(await clipboard(), "lex");
  await picture.keys("C");
  await picture.find(".notice").getByText("Copied the stack").waitFor();
  assert.equal(await clipboard(), "main\nparse\nlex");
});

// Firefox cannot be made to feign a touch screen.
(isFirefox ? () => {} : browserTest)(
  "a tap zooms and shows the details, on a narrow screen",
  async (picture, page) => {
    await picture.open();
    await page.touchscreen.tap(...(await picture.centre("emit")));
    assert.equal(await picture.text(".details .name"), "emit");
    assert.equal((await picture.frame("emit")).width + 0.5, 380);
    await page.getByRole("button", { name: "Reset" }).tap();
    assert.equal(await picture.text(".details .name"), "all");
  },
  { hasTouch: true, isMobile: true, viewport: { width: 400, height: 700 } },
);

browserTest("frames too narrow to draw are reached by zooming", async (picture) => {
  const siblings = Array.from(
    { length: 20_000 },
    (_, n) => `main;job${String(n).padStart(5, "0")} 1\n`,
  );
  await picture.open(siblings.join(""));
  await picture.click("2,000 frames");
  assert.equal(await picture.text(".details .name"), "2,000 frames");
  const { x, y } = await picture.frame("main");
  await picture.page.mouse.click(x + 500.2, y - 8);
  assert.equal(await picture.rows(), "job01000 / main / all");
});

browserTest(
  "it fills the window and follows a resize, unless given a width",
  async (picture, page) => {
    await picture.open();
    await page.setViewportSize({ width: 720, height: 500 });
    await picture.settle();
    assert.equal((await picture.frame("all")).width + 0.5, 700);
    await picture.open(STACKS, "--width=620");
    assert.equal((await picture.frame("all")).width + 0.5, 600);
  },
);

browserTest(
  "a tall picture opens at its root, and the controls stay as it scrolls",
  async (picture, page) => {
    const isInWindow = ({ y }) => y >= 0 && y < 600;
    await picture.open(`${"down;".repeat(10_000)}leaf 1\n`);
    assert(isInWindow(await picture.frame("all")));
    await picture.search("(");
    await page.setViewportSize({ width: 400, height: 600 });
    await picture.settle();
    assert((await picture.frame("all")).y < (await picture.find(".details").boundingBox()).y);
    await page.mouse.move(200, 300);
    await page.mouse.wheel(0, -1e6);
    await picture.find(".labelled").getByText("leaf").waitFor();
    assert(isInWindow(await picture.frame("leaf")));
    assert(isInWindow(await picture.find("input").boundingBox()));
    assert(isInWindow(await picture.find(".details").boundingBox()));
    await picture.press("Icicle");
    assert(isInWindow(await picture.frame("all")));
  },
);

browserTest(
  "weights with many decimals add up to the whole, with no made-up digits",
  async (picture) => {
    const weights = Array.from({ length: 40 }, (_, index) => Math.sqrt(index + 2) / 3);
    const sum = weights.reduce((sum, weight) => sum + weight).toPrecision(12);
    await picture.open(
      weights.map((weight, index) => `f${index % 7};g${index} ${weight}\n`).join(""),
    );
    await picture.hover("all");
    assert.deepEqual(await picture.find(".tooltip td").allTextContents(), [
      `${Number(sum)} samples`,
      "100% of all",
    ]);
  },
);
