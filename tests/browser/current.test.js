// What a picture or a report says stays true when the selection changes.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { browserTest, flamesmith, STACKS, svg } from "./harness.js";
import { Report } from "./report.js";

const JAVA = `shop.Main.main;java.util.List.sort;shop.Cart.compare 40
shop.Main.main;shop.Cart.total 40
shop.Main.main;shop.Log.write 20
`;

browserTest("a call-out follows its frame and the selection", async (picture) => {
  await picture.open(JAVA, "--callout=compare={share} here", "--all-frames");
  const isOnItsFrame = async () => {
    const { x, y, width } = await picture.frame("shop.Cart.compare");
    const badge = await picture.find(".badges circle").boundingBox();
    return badge.x > x && badge.x < x + width && Math.abs(badge.y - y) < 4;
  };
  assert.match(await picture.text("header"), /40% here/);
  await picture.press("Hide platform");
  assert(await isOnItsFrame());
  await picture.hover("shop.Log.write");
  await picture.keys("d");
  assert(await isOnItsFrame());
  assert.match(await picture.text("header"), /50% here/);
});

browserTest("a pruned picture's legend is exact, and says what it is of", async (picture) => {
  await picture.open(JAVA, "--max-nodes=3");
  assert.doesNotMatch(await picture.text(".legend"), /≥/);
  await picture.open(JAVA);
  assert.match(await picture.text(".legend"), /of all/);
  await picture.hover("shop.Log.write");
  await picture.keys("d");
  assert.match(await picture.text(".legend"), /of shown/);
});

browserTest("marks may overlap, and leave the controls for origins", async (picture) => {
  const marks = ["--mark=Cart=carts", "--mark=total=totals"];
  assert.equal(String(spawnSync(flamesmith, marks, { input: JAVA }).stderr), "");
  await picture.open(JAVA, ...marks);
  await picture.press("Hide platform");
  assert.doesNotMatch(await picture.rows(), /sort/);
});

browserTest("a normalised comparison's caption starts with a function", async (picture) => {
  const others = Array.from({ length: 30 }, (_, n) => `main;f${n} 100 100\n`);
  await picture.open(`main;slow 100 3000\n${others.join("")}`, "--normalize");
  assert.match(await picture.text(".summary"), /^(?!.*all the rest.*slow).*slow/);
});

browserTest("with a thread chosen, a search finds libraries", async (_, page) => {
  const sample = (name, id) =>
    `${name} ${id} 1.000000: 1 cycles:\n\t3 f${id} (/libz.so)\n\t1 main (/app)\n\n`;
  const report = await Report.open(page, sample("one", 1) + sample("two", 2));
  await report.tab("Functions");
  await page.getByLabel("Thread", { exact: true }).selectOption({ index: 1 });
  await page.locator("main input[type=search]").fill("libz");
  assert.equal((await report.rows()).length, 1);
});

browserTest(
  "on a phone, every tab is on the screen",
  async (_, page) => {
    await Report.open(page, "", "golden/queue/queue.ostra");
    for (const tab of await page.locator("nav a").all()) {
      const { x, width } = await tab.boundingBox();
      assert(x + width <= 360, await tab.textContent());
    }
    await Report.open(page, STACKS);
    assert(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  },
  { viewport: { width: 360, height: 700 } },
);

const POOL = [
  ["worker-1", 1, "sort", 6],
  ["worker-2", 2, "sort", 2],
  ["worker-2", 2, "copy", 2],
]
  .map(
    ([thread, id, leaf, count]) =>
      `${thread} ${id} 1.000000: ${count} cycles:\n\t3 ${leaf} (/lib/libc.so.6)\n\t1 main (/app)\n\n`,
  )
  .join("");

browserTest("drops and call-outs hold for any thread of a pool", async (picture, page) => {
  const report = await Report.open(page, POOL, "--callout=sort=Sorts {share}");
  const chooseSecond = () => page.getByLabel("Thread", { exact: true }).selectOption({ index: 2 });
  await report.tab("Flame graph");
  await picture.hover("copy");
  await picture.keys("d");
  await chooseSecond();
  await picture.settle();
  assert.match(await picture.text("header"), /without copy/);
  assert.equal(await picture.text(".callouts button"), "Sorts 100%");
});

browserTest("the callees of a pool are what stands on it", async (picture) => {
  await picture.open(POOL);
  await picture.hover("worker ×2");
  await picture.keys("e");
  assert.match(await picture.rows(), /sort/);
});

browserTest("a comparison names no cause that has been dropped", async (picture) => {
  await picture.open("main;slow 100 300\nmain;same 100 100\n");
  assert.match(await picture.text(".summary"), /slow/);
  await picture.hover("slow");
  await picture.keys("d");
  assert.match(await picture.text(".summary"), /^without filters · samples: before/);
});

browserTest("hiding the platform keeps the zoom", async (picture) => {
  await picture.open(JAVA);
  await picture.click("shop.Cart.compare");
  await picture.press("Hide platform");
  assert.equal(await picture.rows(), "shop.Cart.compare / shop.Main.main / all");
});

browserTest("an outline opens the way to a call-out", async (picture) => {
  const stack = "shop.A.run;java.io.B.one;java.io.B.two;java.io.B.three;java.io.B.four 1\n";
  await picture.open(stack, "--outline", "--callout=four=x");
  assert.match(await picture.rows(), /four \/ java.io, 2 frames \/ java.io.B.one/);
});

browserTest("a saved view has its call-outs, and says what its shares are of", async (_, page) => {
  const report = await Report.open(page, JAVA, "--callout=compare={share} here");
  await report.tab("Flame graph");
  assert.match(
    String(await report.download("Save SVG")),
    /\(1\) 40% here.*by where it is spent.*<circle/s,
  );
});

browserTest("the overview names each function's heaviest call", async (_, page) => {
  await Report.open(page, POOL);
  assert.match(await page.locator(".shares .own").textContent(), /main 80% in sort.*own code: app/);
});

browserTest(
  "a range has the command's figures in the chart and the graph",
  async (picture, page) => {
    const shop = "golden/shop.perf.xz";
    const drawn = String(svg("", shop, "--static", "--time=1s..1.2s"));
    const [, total, kernel] = drawn.match(/A flame graph of ([\d.]+ ms).*?(kernel [\d.]+%)/);
    const report = await Report.open(page, "", shop);
    for (const view of ["flame", "chart"]) {
      await report.go(`view=${view}&during=1000000000-1200000000`);
      const header = await picture.text("header");
      assert(header.includes(total) && header.includes(kernel), header);
    }
  },
);
