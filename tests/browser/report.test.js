// The HTML report of sampled profiles. The network is off, and any request fails a test.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { browserTest, STACKS, svg } from "./harness.js";
import { Report } from "./report.js";

const NEST = ["golden/nest/nest.data.xz", "--symfs=golden/nest", "-q"];
const SHOP = ["golden/shop.perf.xz", "-q"];

/** Two processes with three threads, one after the other in time. */
const THREADED = [
  ...Array(40).fill(["shop", "10/10", "serve", "/bin/shop"]),
  ...Array(40).fill(["pool", "10/11", "deflate", "/lib/libz.so"]),
  ...Array(20).fill(["cron", "20/20", "tick", "/bin/cron"]),
]
  .map(([name, ids, symbol, module], index) => {
    const time = (5 + index / 100).toFixed(6);
    return `${name} ${ids} ${time}: 10000000 cpu-clock:\n\t2 ${symbol} (${module})\n\t1 main (/bin/shop)\n\n`;
  })
  .join("");

browserTest(
  "from the overview to a function, its source and its machine code",
  async (picture, page) => {
    const report = await Report.open(page, "", ...NEST, "--source-dir=golden", "--disassemble");
    await page.locator(".bar", { hasText: "mix" }).first().click();
    assert.equal(await page.locator("h2.function").textContent(), "mix");
    const [source] = await report.hits(0);
    assert.match(source.join("|"), /\|16\| {4}for \(uint64_t round = 0;/);
    assert((await report.hits(1)).some((cells) => /^(mov|add|sh|sub|cmp|j)/.test(cells[3])));

    const callers = page.locator("section", { hasText: "Callers" }).last();
    const graph = new picture.constructor(page, callers);
    await page.locator(".compact").last().scrollIntoViewIfNeeded();
    await graph.click("leaf");
    await graph.press("Function");
    assert.equal(await page.locator("h2.function").textContent(), "leaf");
    await page.goBack();
    assert.equal(await page.locator("h2.function").textContent(), "mix");
  },
);

browserTest("instructions have the samples that perf annotate gives them", async (_, page) => {
  const report = await Report.open(page, "", ...NEST, "--disassemble", "--metric=samples");
  await report.go("view=function&function=leaf&as=count");
  const rows = (await report.hits(0)).filter(([, self]) => self);
  const ours = rows.map(([, self, address]) => `${address} ${self}\n`).join("");
  assert.equal(ours, readFileSync("golden/nest/leaf.annotate", "utf8"));
});

browserTest("the table has the sums of --to json", async (_, page) => {
  const report = await Report.open(page, "", ...SHOP);
  await report.go("view=functions");
  const [, ...rows] = await report.csv();
  const expected = JSON.parse(svg("", ...SHOP, "--to=json")).functions.map((row) => {
    const name = row.address ? `${row.name} ${row.address}` : row.name;
    return [
      row.total,
      row.self,
      row.samples,
      `${row.thread} (${row.tid})`,
      row.library ?? "",
      name,
    ].join();
  });
  assert(expected.length > 100);
  assert.deepEqual(rows.map((cells) => cells.toSpliced(3, 1).join()).sort(), expected.sort());
});

browserTest(
  "the overview drills down, and its choice narrows the other views",
  async (picture, page) => {
    const report = await Report.open(page, THREADED);
    assert.deepEqual(await report.bars("Processes"), ["shop (10) 80%", "cron (20) 20%"]);
    await page.locator(".bar", { hasText: "shop (10)" }).first().click();
    assert.deepEqual(await report.bars("Threads"), ["pool (11) 50%", "shop (10) 50%"]);
    await page.locator(".bar", { hasText: "libz.so" }).click();
    await picture.press("Time");
    assert.deepEqual(await report.bars("Functions"), ["deflate 400 ms"]);
    await picture.keys("3");
    assert.equal(await picture.rows(), "deflate serve / main main / pool shop / all");
    await page.getByLabel("Thread", { exact: true }).selectOption("pool (11)");
    assert.equal(await picture.rows(), "deflate / main / pool / all");
    await report.tab("Flame chart");
    assert.equal(await picture.rows(), "deflate / main / pool (10/11) / all");
  },
);

browserTest(
  "a drag across the strip narrows every view, and lives in the URL",
  async (picture, page) => {
    const report = await Report.open(page, THREADED);
    await report.drag(".strip", 0.71, 0.99);
    assert.match(
      await page.locator(".narrowings").textContent(),
      /30% of the profile700 ms to 1 s/,
    );
    assert.match(await page.locator(".card").textContent(), /30 samples300 ms/);
    await report.tab("Functions");
    await picture.press("Merge threads");
    await picture.press("Count");
    await page.reload();
    assert.deepEqual(await report.rows(), [
      "200,000,000|200,000,000|20|cron|tick",
      "100,000,000|100,000,000|10|libz.so|deflate",
      "300,000,000|0|0|shop|main",
    ]);
    await page.locator(".strip").press("Escape");
    assert.equal((await report.rows()).length, 4);
  },
);

browserTest("the table sorts, searches and opens by keyboard", async (picture, page) => {
  const report = await Report.open(page, STACKS);
  await picture.keys("2");
  await picture.press("Total");
  assert.deepEqual((await report.rows()).slice(0, 2), ["80.00%|10.00%|main", "40.00%|0.00%|emit"]);
  await picture.keys("/", "w");
  assert.deepEqual(await report.rows(), ["15.00%|15.00%|Write", "10.00%|0.00%|walk"]);
  await page.getByRole("grid").focus();
  await picture.keys("ArrowDown", "ArrowDown", "Enter");
  assert.equal(await page.locator("h2.function").textContent(), "walk");
});

browserTest("a table of 100,000 rows has only its window's", async (picture, page) => {
  const report = await Report.open(
    page,
    Array.from({ length: 100_000 }, (_, n) => `f${n} ${n + 1}\n`).join(""),
  );
  await report.go("view=functions&as=count");
  await picture.keys("End");
  const rows = await report.rows();
  assert(rows.length < 50);
  assert.equal(rows.at(-1), "1|1|f0");
});

browserTest("no name in the CSV is a formula", async (_, page) => {
  const report = await Report.open(page, '=1+1 5\n@SUM(A1) 4\n-2,"x" 3\n+cmd 2\nplain 1\n');
  await report.go("view=functions");
  const names = (await report.csv()).map((cells) => cells.at(-1));
  assert.deepEqual(names, ["Function", "'=1+1", "'@SUM(A1)", `'-2,"x"`, "'+cmd", "plain"]);
});

browserTest(
  "the flame graph keeps its view in the URL, and saves it as an SVG",
  async (picture, page) => {
    const report = await Report.open(page, STACKS, "--title=Before lunch");
    await report.tab("Flame graph");
    await picture.press("Bottom-up");
    await picture.click("alloc");
    await page.reload();
    assert.equal(await picture.rows(), "main / parse / main walk / emit walk / alloc / all");
    const saved = await report.download("Save SVG");
    assert.match(saved, /^<svg [^>]*xmlns=|>Before lunch</);
    const titles = [...saved.matchAll(/<title>(\w+) /g)].map(([, name]) => name);
    assert.deepEqual(titles, ["all", "alloc", "emit", "walk", "main", "walk", "parse", "main"]);
  },
);

browserTest("a function's callers are not those of its namesake", async (picture, page) => {
  const input = "app 1 1.000000: 1 cycles:\n\t3 init (/b.so)\n\t2 init (/a.so)\n\t1 main (/app)\n";
  const report = await Report.open(page, input, "--root=none");
  await report.go("view=function&function=init%09/a.so");
  const callers = new picture.constructor(page, page.locator(".neighbours").last());
  assert.equal(await callers.rows(), "all / init / main");
});

browserTest("each metric has its own weights", async (picture, page) => {
  const report = await Report.open(page, "", "golden/jfr/jdk25.jfr.xz", "-q");
  await page.locator(".card", { hasText: "alloc" }).first().click();
  const { functions } = JSON.parse(
    svg("", "golden/jfr/jdk25.jfr.xz", "-q", "--metric=alloc", "--to=json"),
  );
  await picture.press("Size");
  assert.match((await report.bars("Functions"))[0], /iB$/);
  await report.tab("Functions");
  assert.equal((await report.csv())[1][1], String(functions[0].self));
});

browserTest("views that the input cannot supply are absent", async (_, page) => {
  const report = await Report.open(page, STACKS);
  assert.deepEqual(await page.locator("nav a").allTextContents(), [
    "Overview",
    "Functions",
    "Flame graph",
  ]);
  assert.equal(await page.locator(".strip, select").count(), 0);
  await report.go("view=calls&thread=nobody&during=x&function=%00&call=-1");
  assert.match(await page.locator("main").textContent(), /no samples/);
});

browserTest(
  "the theme follows the system until it is chosen",
  async (picture, page) => {
    await Report.open(page, STACKS);
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert.equal(await background(), "rgb(21, 23, 28)");
    await picture.keys("3", "t");
    assert.equal(await background(), "rgb(255, 255, 255)");
  },
  { colorScheme: "dark" },
);

browserTest("hostile names stay text in every view", async (picture, page) => {
  const name = "</script><img src=x onerror=alert(1)><!--";
  const input = `${name} 1 1.000000: 1 cycles:\n\t1 ${name} (/<svg onload=alert(2)>)\n\nb 2 2.000000: 1 cycles:\n`;
  await Report.open(
    page,
    input,
    `--title=${name}`,
    "--raw-names",
    "--source-url=https://example.org/{name}",
  );
  assert.equal(await page.title(), name);
  await page.locator("section", { hasText: "Functions," }).getByText(name).click();
  assert.equal(await page.locator("h2.function").textContent(), name);
  assert.equal(
    await page.getByText("Source ↗").getAttribute("href"),
    `https://example.org/${encodeURIComponent(name)}`,
  );
  for (const key of "12345") {
    await picture.keys(key);
    assert.equal(await page.locator("img").count(), 0);
  }
});

browserTest("a report compares, with the functions that are gone", async (picture, page) => {
  const report = await Report.open(page, "main;new 0 30\nmain;old 20 0\nmain;same 10 10\n");
  const differences = page.locator("section", { hasText: "Untested differences" });
  await differences.getByText("gone", { exact: true }).waitFor();
  assert.equal(await differences.locator(".warm, .cool").count(), 0);
  await report.go("view=functions&as=count");
  assert.deepEqual(
    (await report.rows()).map((row) => row.split("|").slice(3).join("|")),
    ["0|30|+30 (new)|new", "20|0|−20 (gone)|old", "0|0|no change|main", "10|10|no change|same"],
  );
  assert.equal(await page.locator(".table :is(.warm, .cool)").count(), 0);
  await report.tab("Flame graph");
  await picture.press("Before");
  assert.equal(await picture.rows(), "old same / main / all");
});
