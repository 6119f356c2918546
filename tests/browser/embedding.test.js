// The picture among other things: its static twin, hostile names, and a page of someone else's.

import assert from "node:assert/strict";
import { browserTest, Picture, STACKS, save, svg } from "./harness.js";

/** Every frame as `x y width fill label`, from the static picture and from the viewer. */
function bothDrawings() {
  const number = (element, name) => Number(element.getAttribute(name));
  const labelOf = (rect) => rect.nextElementSibling?.textContent ?? "";
  const ofRect = (rect) => [
    number(rect, "x"),
    number(rect, "y"),
    number(rect, "width"),
    rect.getAttribute("fill"),
    labelOf(rect),
  ];
  const ofPath = (path) =>
    Array.from(path.getAttribute("d").matchAll(/M(\S+) (\S+?)h(\S+?)v/g), ([, x, y, width]) => [
      x / 100,
      +y,
      width / 100,
      path.getAttribute("fill"),
      "",
    ]);
  const live = document.querySelector("foreignObject > div").shadowRoot.querySelector(".graph");
  return [
    Array.from(document.querySelectorAll(".flamesmith-frames rect"), ofRect),
    [
      ...Array.from(live.querySelectorAll(".labelled rect"), ofRect),
      ...Array.from(live.querySelectorAll(".unlabelled path"), ofPath).flat(),
    ],
  ].map((frames) => {
    const top = Math.min(...frames.map(([, y]) => y));
    return frames.map(([x, y, ...rest]) => [x, y - top, ...rest].join(" ")).sort();
  });
}

for (const flags of [
  ["golden/queue/queue.ostra", "--flamechart", "--minwidth=2"],
  [
    "golden/jfr/async-profiler.jfr.xz",
    "--flamechart",
    "--inverted",
    "--max-nodes=150",
    "--depth=6",
  ],
  ["golden/jfr/jdk25.jfr.xz", "--baseline=golden/jfr/jdk17.jfr.xz", "-n", "--minwidth=30"],
  ["golden/jfr/jdk25.jfr.xz", "--baseline=golden/kinds.folded", "--widths=before", "--negate"],
  ["golden/kinds.folded", "--total=500", "--colors=java", "--fontsize=10"],
  ["golden/shop.perf.xz"],
  [
    "golden/shop.perf.xz",
    "--reverse",
    "--inverted",
    "--minwidth=0.31%",
    "--max-nodes=900",
    "--theme=dark",
  ],
  ["golden/native.perf", "--width=431", "--height=11", "--highlight=geo"],
  ["golden/kinds.folded"],
  ["golden/names.folded"],
]) {
  browserTest(
    `the first redraw equals the static picture: ${flags.join(" ")}`,
    async (picture, page) => {
      await picture.open("", ...flags);
      const [drawn, redrawn] = await page.evaluate(bothDrawings);
      assert(drawn.length > 10);
      assert.deepEqual(redrawn, drawn);
    },
    { viewport: { width: 1200, height: 2400 } },
  );
}

browserTest("the viewer and the static picture print the same numbers", async (picture, page) => {
  const clock =
    "app 1 1.000001: 1234567890 cpu-clock:\n\t1 a (/app)\n\napp 1 1.000002: 987654321 cpu-clock:\n\t1 b (/app)\n";
  for (const input of [clock, "a 1234567.125\nb 2000000\n", "a 1\nb 31\n"]) {
    await picture.open(input);
    await picture.hover("a");
    const [value, share] = await picture.find(".tooltip td").allTextContents();
    const titles = await page.locator(".flamesmith-frames title").allTextContents();
    assert(
      titles.some((title) => title.startsWith(`a (${value}, ${share.replace(" of all", "")};`)),
    );
  }
});

browserTest("no label leaves its frame", async (picture) => {
  await picture.open("", "golden/shop.perf.xz", "golden/names.folded", "--metric=samples");
  const overflows = await picture
    .find(".labelled > text")
    .evaluateAll((labels) =>
      labels.map(
        (label) =>
          label.getBoundingClientRect().right - label.previousSibling.getBoundingClientRect().right,
      ),
    );
  assert(overflows.length > 50 && Math.max(...overflows) <= 0);
});

browserTest(
  "hostile names stay text after a zoom, a search, a copy and a reopened link",
  async (picture, page) => {
    for (const name of [
      "<script>alert(1)</script>",
      '"><img src=x onerror=alert(2)>',
      "]]></metadata>&amp#_%41",
      "__proto__",
    ]) {
      await picture.open(`${name};${name} 9\nrest 1\n`, `--title=${name}`, `--countname=${name}`);
      await picture.click(name);
      await picture.keys("c");
      await picture.find(".notice").getByText("Copied the name").waitFor();
      assert.equal(await page.evaluate(() => navigator.clipboard.readText()), name);
      await picture.keys("p");
      await picture.search(name.replace(/[()\]]/g, "\\$&"));
      await picture.press("Only these");
      await page.reload();
      assert.equal(await picture.rows(), `${name} / ${name} / shown`);
      assert.equal(await picture.text("h1"), name);
      assert.equal(await page.locator("img").count(), 0);
    }
  },
);

const OTHER = "boot;disk 3\nboot;<net>&amp 1\n";

async function assertApart(page, first, second) {
  const address = await first.address();
  await first.click("emit");
  await first.keys("i");
  await second.search("net");
  assert.equal(await first.rows(), "all / main / emit / Write alloc");
  assert.equal(await first.text("[role=status]"), "");
  assert.equal(await second.rows(), "<net>&amp disk / boot / all");
  assert.equal(await second.text("[role=status]"), "1 match: 25% of all");
  assert.equal(await first.address(), address);
  assert.equal(await page.evaluate(() => history.length), 2);
}

browserTest(
  "two pictures pasted into a page disturb neither each other nor the page",
  async (_, page) => {
    const style = "<style>button, header, h1 { display: none } p { color: rgb(1, 2, 3) }</style>";
    const globals = "<script>const before = Object.keys(window).length</script>";
    await page.goto(
      save(
        `<!doctype html>${style}${globals}<p><input></p>${svg(STACKS, "--theme=auto")}${svg(OTHER)}`,
        "html",
      ),
    );
    const [first, second] = [0, 1].map(
      (index) => new Picture(page, page.locator("body > svg").nth(index)),
    );
    await assertApart(page, first, second);
    await first.press("Reset");
    await page.locator("p input").pressSequentially("/ir?");
    assert.equal(await page.locator("p input").inputValue(), "/ir?");
    assert.equal(
      await page
        .locator("p")
        .first()
        .evaluate((text) => getComputedStyle(text).color),
      "rgb(1, 2, 3)",
    );
    assert.deepEqual(
      await page.evaluate(
        "Object.keys(window).slice(before).filter((name) => !name.startsWith('_'))",
      ),
      [],
    );
  },
  { viewport: { width: 1020, height: 900 } },
);

browserTest(
  "two pictures in objects work apart",
  async (_, page) => {
    const objects = [STACKS, OTHER].map(
      (stacks) => `<object data="${save(svg(stacks))}" width="900" height="420"></object>`,
    );
    await page.goto(save(`<!doctype html>${objects.join("")}`, "html"));
    const [first, second] = page
      .frames()
      .slice(1)
      .sort((a, b) => a.url().localeCompare(b.url(), "en", { numeric: true }));
    await assertApart(page, new Picture(page, first), new Picture(page, second));
  },
  { viewport: { width: 1020, height: 900 } },
);

browserTest(
  "in an image it has its own size, and in print it is the static picture",
  async (picture, page) => {
    await page.goto(save(`<!doctype html><img src="${save(svg(STACKS))}">`, "html"));
    assert.equal(await page.locator("img").evaluate((image) => image.naturalWidth), 1200);
    await picture.open();
    const isStatic = () => page.locator(".flamesmith-picture").isVisible();
    await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
    assert(await isStatic());
    await page.evaluate(() => dispatchEvent(new Event("afterprint")));
    assert(!(await isStatic()));
  },
);
