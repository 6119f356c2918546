// What a picture or a report says stays true when the selection changes.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { browserTest, flamesmith, STACKS } from "./harness.js";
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
