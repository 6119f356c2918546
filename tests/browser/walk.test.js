// Random sequences of what a reader does. The figures stay the command's, and a reload changes nothing.

import assert from "node:assert/strict";
import { browserTest, svg } from "./harness.js";
import { Report } from "./report.js";

const INPUT = "golden/jfr/async-profiler.jfr.xz";

/** Picks among some items, in the same way in every run. */
function picker(seed) {
  let state = seed;
  return (items) => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return items[(state >>> 12) % items.length];
  };
}

browserTest("a report's weights are the command's after any steps", async (_, page) => {
  const [report, pick] = [await Report.open(page, "", INPUT), picker(1)];
  await report.tab("Functions");
  const choose = async (label, among) => {
    const menu = page.getByLabel(label, { exact: true });
    await menu.selectOption({ index: pick(among) });
  };
  const steps = [
    () => choose("Metric", [0, 1]),
    () => choose("Thread", [0, 1, 2]),
    () => report.drag(".strip", pick([0.1, 0.3]), pick([0.6, 0.9])),
    () => page.reload(),
    async () =>
      (await page.evaluate(() => /metric|thread|during/.test(location.hash))) && page.goBack(),
  ];
  let compared = 0;
  for (let step = 0; step < 14; step++) {
    await pick(steps)();
    const route = new URLSearchParams(await page.evaluate(() => location.hash.slice(1)));
    if (await page.getByText("This selection has no samples").isVisible()) continue;
    const flags = [
      route.has("metric") && `--metric=${route.get("metric")}`,
      route.has("thread") && `--thread=${route.get("thread").match(/\((\d+)\)$/)[1]}`,
      route.has("during") && `--time=${route.get("during").replace("-", "ns..")}ns`,
    ];
    const { total } = JSON.parse(svg("", INPUT, "--to=json", "-q", ...flags.filter(Boolean)));
    const [headings, ...rows] = await report.csv();
    assert.match(headings[1], /^Self \((samples|nanoseconds)\)$/);
    assert.equal(
      rows.reduce((sum, row) => sum + Number(row[1]), 0),
      total,
      String(route),
    );
    compared++;
  }
  assert(compared > 7);
});

browserTest("a viewer's link holds its whole screen after any steps", async (picture, page) => {
  // Tall enough that nothing scrolls, since a link does not hold the page's scroll position.
  await page.setViewportSize({ width: 1020, height: 3000 });
  await picture.open("", "golden/shop.perf.xz", "--callout=total={share}");
  const pick = picker(2);
  const screen = async () => [await picture.rows(), await picture.text("header")];
  const onFrame = async (act) => {
    const { x, y, width } = pick(
      (await picture.frames()).filter(({ y }) => y > 120).concat({ x: 1, y: 1, width: 0 }),
    );
    await page.mouse.move(x + width / 2, y + 5);
    await act();
    await page.mouse.move(1, 1);
  };
  const steps = [
    () => onFrame(() => picture.keys("Enter")),
    () => onFrame(() => picture.keys("d")),
    () => picture.keys(pick(["h", "a", "b", "w", "k", "Escape"])),
    () => picture.find("input").fill(pick(["java", "Cart", "thread"])),
    async () => (await picture.address()).includes("=") && page.goBack(),
  ];
  for (let step = 0; step < 25; step++) {
    await pick(steps)();
    await picture.settle();
    const before = await screen();
    await page.reload();
    await picture.settle();
    assert.deepEqual(await screen(), before, await picture.address());
  }
});

browserTest("idle samples are no activity, and a chart is of its range", async (picture, page) => {
  const input = "golden/gallery/periodic.cpuprofile.xz";
  const report = await Report.open(page, "", input);
  await report.go("view=heat");
  await page.locator(".heat").focus();
  await picture.keys("Enter", "ArrowRight", "Enter");
  assert(await page.locator(".heat").evaluate((map) => map === document.activeElement));
  const bars = await page
    .locator(".strip path")
    .evaluateAll((paths) =>
      paths.flatMap((path) =>
        Array.from(path.getAttribute("d").matchAll(/v-([\d.]+)/g), ([, it]) => +it),
      ),
    );
  assert(bars.filter((height) => height > 16).length < bars.length / 2);

  await report.go("view=chart&during=1000000000-2000000000");
  assert.match(await picture.text(".summary"), /^468 samples · 1 s to 2 s/);
});

browserTest(
  "a comparison's graph has its cause, and sorting ignores case",
  async (picture, page) => {
    const report = await Report.open(page, "main;a 10 30\nmain;B 10 10\nmain;c 1 1\n");
    await report.go("view=flame");
    assert.match(await picture.text(".summary"), /a \+200%.*one run a side/);
    await report.go("view=functions&sort=%2BFunction");
    assert.deepEqual(
      (await report.rows()).map((row) => row.split("|").at(-1)),
      ["a", "B", "c", "main"],
    );
  },
);

browserTest(
  "in a page, a viewer keeps to its height and scrolls to a match",
  async (picture, page) => {
    const deep = `${Array.from({ length: 80 }, (_, depth) => `f${depth}`).join(";")} 1\n`;
    await page.setContent(svg(deep, "--max-height=300"));
    await picture.settle();
    assert((await page.locator("svg").first().boundingBox()).height <= 300);
    await picture.search("^f70$");
    await picture.frame("f70");
    await picture.keys("Enter", "i");
    assert.equal(await picture.find("input").inputValue(), "^f70$");
  },
);

browserTest("a viewer's shares are the command's after any steps", async (picture, page) => {
  const [input, pick] = ["golden/shop.perf.xz", picker(3)];
  await picture.open("", input);
  const summary = (...patterns) => {
    const flags = patterns.map((pattern) => `--focus=(?i)${pattern}`);
    return JSON.parse(svg("", input, "--to=json", "--max-nodes=1", ...flags));
  };
  const whole = summary().total;
  const assertShows = (shown, share) =>
    assert(
      Math.abs(shown - 100 * share) <= 0.51 / 10 ** (shown.split(".")[1]?.length ?? 0),
      `${shown} ${share}`,
    );
  const clickAny = async () => {
    const { x, y, width } = pick((await picture.frames()).filter(({ y }) => y > 140));
    await page.mouse.click(x + width / 2, y + 5);
    await page.mouse.move(1, 1);
  };
  const search = async () => {
    await picture.find("input").fill(pick(["java", "shop", "Index", "String", "example"]));
    await picture.find(".graph").focus();
  };
  const steps = [
    search,
    search,
    clickAny,
    () => picture.keys(pick(["a", "w", "o", "o"])),
    () => page.reload(),
    async () => (await picture.address()).includes("=") && page.goBack(),
  ];
  const seen = new Set();
  for (let step = 0; step < 16; step++) {
    await pick(steps)();
    await picture.settle();
    const state = new URLSearchParams(await page.evaluate(() => location.hash.slice(1)));
    const kept = state.getAll("keep").map((filter) => filter.slice(2));
    const [header, { total, ownFunctions }] = [await picture.text("header"), summary(...kept)];
    const [, heaviest] = (await picture.text(".legend button >> nth=0")).match(/([\d.]+)%/);
    assertShows(heaviest, ownFunctions[0].responsible / total);
    const matched = header.match(/match(?:es)?: ([\d.]+)% of all/);
    if (matched) assertShows(matched[1], summary(...kept, state.get("s")).total / whole);
    seen.add(kept.length > 0 && "a filter").add(matched && "a search");
  }
  assert(seen.has("a filter") && seen.has("a search"));
});
