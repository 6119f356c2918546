// Any selection in a report has the figures that the command gives for the same one.

import assert from "node:assert/strict";
import { browserTest, corpusTest, svg } from "./harness.js";
import { Report } from "./report.js";

const TALL = { viewport: { width: 1500, height: 1400 } };
const ROUNDS = 8;

/** The same numbers in every run. */
function seeded(seed) {
  let state = seed;
  return (bound) => {
    state = (state * 48271) % 2147483647;
    return state % bound;
  };
}

const number = (text) => Number(text.replaceAll(",", ""));
const escaped = (text) => text.replace(/[^\w ]/g, "\\$&");

/** What the command says, or nothing if the selection has no samples. */
function answer(flags) {
  try {
    return JSON.parse(svg("", ...flags, "--to=json"));
  } catch (error) {
    assert.match(error.stderr, /no samples|no thread|matches|every weight is 0/);
    return undefined;
  }
}

function randomSelection({ metrics, threads, buckets }, objects, random) {
  const pick = (choices) => choices[random(choices.length)];
  const metric = pick(metrics.filter(({ isTimed }) => isTimed)).name;
  const { length, first, last } = buckets;
  const ends = [0, 0].map(
    () => Math.floor(first / length) + random(Math.ceil((last - first) / length) + 1),
  );
  const [from, to] = [Math.min(...ends) * length, (Math.max(...ends) + 1) * length];
  const route = { metric, during: `${from}-${to}`, as: "count" };
  const flags = [`--metric=${metric}`, `--time=${from}ns..${to}ns`];
  const { thread, tid } = pick(threads);
  if (thread && threads.filter((it) => it.thread === thread).length === 1 && random(2)) {
    route.thread = tid === null ? thread : `${thread} (${tid})`;
    flags.push(`--thread=^${escaped(thread)}$`);
  }
  if (objects && random(3)) {
    route.object = pick(objects);
    flags.push(`--object=${route.object}`);
  }
  return { route, flags };
}

async function assertViews(report, route, expected, picture) {
  const { page } = report;
  const open = (view) =>
    page.evaluate(
      (hash) =>
        new Promise((resolve) => {
          addEventListener("hashchange", resolve, { once: true });
          location.hash = hash;
        }),
      String(new URLSearchParams({ ...route, view })),
    );
  await open("functions");
  if (!expected?.total) return assert.match(await page.locator("main").textContent(), /no samples/);

  const [, ...rows] = await report.csv();
  assert.deepEqual(
    rows.map((cells) => `${cells[0]} ${cells[1]}`).sort(),
    expected.functions.map(({ total, self }) => `${total} ${self}`).sort(),
  );

  await open("overview");
  const bars = await page.locator(".shares section").last().locator(".value").allTextContents();
  assert.equal(
    bars.reduce((sum, text) => sum + number(text), 0),
    expected.total,
  );
  if (expected.samples !== null && expected.unit !== "samples")
    assert.match(
      await page.locator(".card[aria-current=true]").textContent(),
      new RegExp(`· ${expected.samples.toLocaleString("en")} sample`),
    );

  await open("flame");
  const total = await page.evaluate(
    () =>
      document
        .querySelector(".graph-host")
        .shadowRoot.querySelector(".summary .muted")
        .textContent.split(/ \(| ·/)[0],
  );
  assert.match(await picture.text(".details .muted"), new RegExp(`^Total ${total}, 100%`));
  assert(svg("", ...route.flags, "--static").includes(`A flame graph of ${total}`));

  if (
    expected.unit !== "nanoseconds" ||
    (await page.locator("nav").getByText("Timings").count()) === 0
  )
    return;
  await open("timings");
  const timings = (await report.rows()).map((row) => row.split("|").map(number));
  assert.equal(
    timings.reduce((sum, cells) => sum + cells[2], 0),
    expected.total,
  );
  const calls = answer([...route.flags, "--metric=calls"])?.total ?? 0;
  assert.equal(
    timings.reduce((sum, cells) => sum + cells[0], 0),
    calls,
  );
}

async function assertSelections(input, objects, picture, page) {
  const report = await Report.open(page, "", input, "-q");
  const data = JSON.parse(await page.locator("#report-data").textContent());
  const random = seeded(20_260_101);
  let answered = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const { route, flags } = randomSelection(data, objects, random);
    const all = [input, "-q", ...flags];
    const expected = answer(all);
    answered += Number(expected !== undefined);
    await assertViews(
      report,
      Object.defineProperty(route, "flags", { value: all }),
      expected,
      picture,
    ).catch((error) => {
      throw new Error(`${flags.join(" ")}: ${error.message}`);
    });
  }
  assert(answered >= 2);
}

for (const [input, objects] of [
  ["golden/shop.perf.xz"],
  ["golden/jfr/jdk25.jfr.xz"],
  ["golden/profilers/notes.trace"],
  ["golden/queue/queue.ostra", ["0xa100", "0xb200"]],
]) {
  browserTest(
    `random selections of ${input} have the command's figures`,
    (picture, page) => assertSelections(input, objects, picture, page),
    TALL,
  );
}

corpusTest(
  "so do those of time on and off the CPU",
  "simpleperf/perf_with_trace_offcpu_v2.data",
  (input, picture, page) => assertSelections(input, undefined, picture, page),
  TALL,
);

corpusTest(
  "so do those of calls on objects inside each other",
  "ostra/conn.ostra",
  (input, picture, page) =>
    assertSelections(input, ["0x404050", "0x404070", "0x404090"], picture, page),
  TALL,
);

corpusTest(
  "a wait is shared among the stretches that it covers",
  "simpleperf/perf_with_trace_offcpu_v2.data",
  async (input, _, page) => {
    const report = await Report.open(page, "", input, "-q");
    await report.go("during=60000000-80000000");
    assert.match(await page.locator(".card[aria-current=true]").textContent(), /58\.3 ms/);
  },
);

browserTest("so is a thread's time on the CPU, and an object's", async (_, page) => {
  let report = await Report.open(page, "", "golden/profilers/notes.trace", "-q");
  await report.go("metric=thread_time&during=13000000-15000000&view=timings");
  assert.match((await report.rows()).join("\n"), /^0\|.*openDatabase$/m);
  report = await Report.open(page, "", "golden/queue/queue.ostra", "-q");
  await report.go("during=200000-250000&object=0xa100&view=calls");
  assert.equal((await report.rows()).length, 2);
});

browserTest(
  "under --time, a leaf's total is its self time, and open calls are listed",
  async (_, page) => {
    const trace = JSON.stringify([
      { ph: "X", name: "main", pid: 1, tid: 1, ts: 0, dur: 100 },
      { ph: "X", name: "leaf", pid: 1, tid: 1, ts: 20, dur: 70 },
    ]);
    const report = await Report.open(page, trace, "--time=10us..50us");
    await report.go("view=timings");
    assert.deepEqual(await report.rows(), [
      "0|40 µs|10 µs||||main",
      "1|30 µs|30 µs|70 µs|70 µs|70 µs|leaf",
    ]);
    await report.tab("Calls");
    assert.deepEqual(await report.rows(), ["0 ns|100 µs|▾main", "20 µs|70 µs|▾leaf"]);
  },
);
