// Whose code takes the time: the legend, the ways to colour, and hiding the platform.

import assert from "node:assert/strict";
import { browserTest, save, svg } from "./harness.js";

const SHOP = `java.lang.Thread.run;shop.Cart.total;java.util.List.sort;shop.Price.compare 20
java.lang.Thread.run;shop.Cart.total;java.util.List.sort 50
java.lang.Thread.run;shop.Cart.total;io.netty.Channel.write;write_[k] 20
GC::sweep 10
`;

const legendOf = (picture) => picture.find(".legend button").allTextContents();

browserTest("hiding the platform gives its time to its callers", async (picture, page) => {
  await picture.open(SHOP, "--own=shop");
  await picture.press("Hide platform");
  assert.equal(
    await picture.rows(),
    "io.netty.Channel.write shop.Price.compare / shop.Cart.total / GC::sweep java.lang.Thread.run / all",
  );
  assert.deepEqual(await legendOf(picture), [
    "Cart.total 70%",
    "Price.compare 20%",
    "own 70%",
    "dependency 20%",
    "platform 10%",
    "shop 70%",
    "io.netty 20%",
    "runtime 10%",
  ]);
  await picture.hover("shop.Price.compare");
  await picture.keys("d", "b");
  await page.reload();
  assert.match(await picture.rows(), /GC::sweep io.netty.Channel.write shop.Cart.total \/ shown$/);
});

browserTest("colour can follow the origin, the kind or self time", async (picture) => {
  await picture.open(SHOP, "--all-frames");
  const alike = async (a, b) => (await picture.frame(a)).fill === (await picture.frame(b)).fill;
  assert(!(await alike("java.lang.Thread.run", "java.util.List.sort")));
  await picture.keys("k");
  assert(await alike("java.lang.Thread.run", "java.util.List.sort"));
  assert.deepEqual(await legendOf(picture), ["own 20%", "platform 60%", "kernel 20%"]);
  await picture.keys("k");
  assert.deepEqual(await legendOf(picture), ["Java 70%", "kernel 20%", "C++/Rust/VM 10%"]);
  await picture.find("select").selectOption("self");
  assert(await alike("java.lang.Thread.run", "shop.Cart.total"));
  assert(await alike("write", "shop.Price.compare"));
  assert(!(await alike("write", "java.util.List.sort")));
});

browserTest("a report's legend follows the metric and the selection", async (picture, page) => {
  const input = "golden/jfr/async-profiler.jfr.xz";
  const report = save(svg("", input, "--to=html"), "html");
  for (const [route, ...flags] of [
    ["metric=cpu"],
    ["metric=alloc", "--metric=alloc"],
    ["during=0-400000000", "--time=0..400ms"],
  ]) {
    await picture.open("", input, ...flags);
    const expected = await legendOf(picture);
    await page.goto(`${report}#view=flame&${route}`);
    const shares = (entries) => entries.map((entry) => entry.split(" ").at(-1)).sort();
    assert.deepEqual(shares(await legendOf(picture)), shares(expected));
  }
});

browserTest("functions that share a name stay apart, and are found by it", async (picture) => {
  await picture.open("main;parse (a.py:1) 3\nmain;parse (b.py:1) 1\n", "--by=function");
  await picture.search("^parse$");
  assert.equal(await picture.text("[role=status]"), "2 matches: 100% of all");
  await picture.keys("Escape");
  await picture.hover("parse (b.py)");
  await picture.keys("p");
  assert.equal(await picture.rows(), "main / parse (b.py) / shown");
});

browserTest("marks and call-outs show in the viewer too", async (picture) => {
  await picture.open(undefined, "--mark=alloc=Allocation", "--callout=lex=<b>{share}</b> lexing");
  const bright = (await picture.frames()).filter((frame) => !frame.faded);
  assert.deepEqual(
    bright.map((frame) => frame.label),
    ["alloc", "alloc"],
  );
  assert.match((await legendOf(picture))[0], /Allocation 35%/);
  assert.equal(await picture.text(".badges"), "1");
  await picture.click("emit");
  assert.equal(await picture.text(".badges"), "");
  await picture.press("<b>20%</b> lexing");
  assert.equal(await picture.text(".badges"), "1");

  await picture.open(undefined, "--zoom=parse");
  assert.doesNotMatch(await picture.rows(), /emit/);
  await picture.click("main");
  await picture.page.reload();
  assert.match(await picture.rows(), /emit/);
});
