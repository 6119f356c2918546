// Strips of other people's frames, and an author's notes while the reader changes the view.

import assert from "node:assert/strict";
import { browserTest, save, svg } from "./harness.js";

const SHOP = `java.lang.Thread.run;java.util.Timer.run;java.util.Task.call;shop.Cart.total;java.util.List.sort 60
java.lang.Thread.run;java.util.Timer.run;java.util.Task.run;shop.Cart.total;shop.Tax.rate 30
java.lang.Thread.run;java.util.Timer.run;java.util.Task.run;shop.Log.write 10
`;
const FOLDED =
  "java.util.List.sort shop.Tax.rate / shop.Cart.total s.Log.write / java.util, java.lang, 3 frames / all";

const legendOf = (picture) => picture.find(".legend button").allTextContents();
const calloutsOf = (picture) => picture.find(".callouts button").allTextContents();

browserTest("a click opens a strip, and the link and Back know of it", async (picture, page) => {
  await picture.open(SHOP);
  assert.equal(await picture.rows(), FOLDED);
  await picture.click("java.util, java.lang, 3 frames");
  const opened = await picture.rows();
  assert.match(opened, /java.util.Timer.run \/ java.lang.Thread.run \/ all$/);
  await page.reload();
  assert.equal(await picture.rows(), opened);
  await page.goBack();
  await picture.settle();
  assert.equal(await picture.rows(), FOLDED);
  await picture.keys("a");
  assert.equal(await picture.rows(), opened);
});

browserTest("a search finds a folded frame, and lights its strip", async (picture) => {
  await picture.open(SHOP);
  await picture.search("Task.run");
  assert.match(await picture.text(".results span"), /40% of all/);
  const bright = (await picture.frames()).filter(({ faded }) => !faded);
  assert.deepEqual(
    bright.map(({ label }) => label),
    ["java.util, java.lang, 3 frames"],
  );
});

browserTest("the legend and a report's overview rank own code alike", async (picture, page) => {
  await picture.open(SHOP);
  const expected = ["Cart.total 60%", "Tax.rate 30%", "Log.write 10%"];
  assert.deepEqual((await legendOf(picture)).slice(0, 3), expected);
  await page.goto(save(svg(SHOP, "--to=html"), "html"));
  const bars = page.locator(".shares section").first().locator(".bar");
  assert.deepEqual(await bars.allTextContents(), [
    "Cart.total 60.00% in java.util.List.sort60.00%",
    "Tax.rate30.00%",
    "Log.write10.00%",
  ]);
});

const NOTES = ["--callout=sort=Sorts {share}", "--callout=total=Adds {share}", "--mark=Cart=Cart"];

browserTest("call-outs and marks follow what is dropped and hidden", async (picture) => {
  await picture.open(SHOP, ...NOTES);
  assert.deepEqual(await calloutsOf(picture), ["Sorts 60%", "Adds 90%"]);
  await picture.hover("shop.Tax.rate");
  await picture.keys("d");
  assert.deepEqual(await calloutsOf(picture), ["Sorts 85.71%", "Adds 85.71%"]);
  assert.deepEqual(await legendOf(picture), ["Cart 85.71%"]);
  await picture.press("Hide platform");
  assert.deepEqual(await calloutsOf(picture), ["Sorts –", "Adds 85.71%"]);
  assert.equal(await picture.text(".badges"), "2");
});

browserTest("a report shows marks and call-outs", async (picture, page) => {
  await page.goto(`${save(svg(SHOP, "--to=html", ...NOTES), "html")}#view=flame`);
  assert.deepEqual(await calloutsOf(picture), ["Sorts 60%", "Adds 90%"]);
  assert.deepEqual(await legendOf(picture), ["Cart 90%"]);
});
