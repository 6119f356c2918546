// Searching, and highlighting from the legend.

import assert from "node:assert/strict";
import { browserTest, STACKS, save, svg } from "./harness.js";

const status = (picture) => picture.text("[role=status]");
const unfaded = async (picture) =>
  (await picture.frames()).filter(({ faded }) => !faded).map(({ label }) => label);

browserTest(
  "a search counts nested matches once, in the whole and in the zoom",
  async (picture) => {
    await picture.open();
    await picture.keys("/", ..."walk|alloc");
    assert.equal(await status(picture), "4 matches: 35% of all");
    assert.deepEqual(await unfaded(picture), ["alloc", "walk", "alloc", "walk"]);
    await picture.click("parse");
    assert.equal(await status(picture), "4 matches: 35% of all, 33.33% of zoomed");
    await picture.keys("/", "Escape");
    assert.equal(await status(picture), "");
  },
);

browserTest("case matters only when asked", async (picture) => {
  await picture.open();
  await picture.search("write");
  assert.equal(await status(picture), "1 match: 15% of all");
  await picture.press("Match case");
  assert.equal(await status(picture), "No match");
});

browserTest("an invalid pattern gets a hint", async (picture) => {
  await picture.open();
  await picture.search("lex(");
  assert.match(await status(picture), /^Not a pattern: [Uu]nterminated \w+\. Put \\ before/);
  await picture.keys(")");
  assert.equal(await status(picture), "1 match: 20% of all");
});

browserTest("next and previous reach matches however small", async (picture) => {
  await picture.open("main;big 999999996\nmain;rare;needle1 1\nmain;rare;needle2 3\n");
  await picture.search("needle");
  assert.equal(await status(picture), "2 matches: 0.0000004% of all");
  assert.match(await picture.find(".ticks").getAttribute("d"), /^M1009 /);
  await picture.keys("Enter");
  assert.equal(await picture.rows(), "needle1 needle2 / rare / main / all");
  assert.equal(await status(picture), "1 of 2: 0.0000004% of all, 100% of zoomed");
  assert.equal(await picture.text(".details .name"), "needle2");
  await picture.press("Next match (n)");
  assert.equal(await picture.text(".details .name"), "needle1");
  await picture.keys("N");
  assert.equal(await picture.text(".details .name"), "needle2");
});

browserTest("with calls omitted, a share is a lower bound", async (picture) => {
  await picture.open(STACKS, "--max-nodes=5");
  await picture.search("alloc");
  assert.equal(await status(picture), "1 match: at least 25% of all");
});

browserTest("a Java name is found by its spelling and by its label", async (picture) => {
  await picture.open("main;org/shop/Cart:::total 1\nmain 3\n");
  for (const pattern of ["org/shop", "shop\\.Cart\\.total"]) {
    await picture.find("input").fill(pattern);
    assert.equal(await status(picture), "1 match: 25% of all");
  }
  await picture.hover("org.shop.Cart.total");
  assert.equal(await picture.text(".tooltip .name"), "org.shop.Cart.total");
});

browserTest("?s= and --highlight open with a search", async (picture, page) => {
  await page.goto(`${save(svg(STACKS))}?s=al+oc`);
  assert.equal(await status(picture), "2 matches: 35% of all");
  await picture.press("Reset");
  await page.reload();
  assert.equal(await status(picture), "");
  await picture.open(STACKS, "--highlight=(?i)^WRITE");
  assert.deepEqual(await unfaded(picture), ["Write"]);
});

browserTest("a legend entry highlights its kind or its package", async (picture) => {
  await picture.open("main;a/X.f 1\nmain;b/Y.g;read_[k] 2\nmain;b/Y.g 1\n");
  await picture.press("kernel 50%");
  assert.deepEqual(await unfaded(picture), ["read"]);
  await picture.press("b 25%");
  assert.deepEqual(await unfaded(picture), ["b.Y.g"]);
  await picture.press("b 25%");
  assert.equal((await unfaded(picture)).length, 5);
});
