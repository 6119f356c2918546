// The report of a large recording, and a trace of a million records.

import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import * as bench from "./bench.js";
import { launchChromium } from "./chromium.js";
import { compare, median } from "./processes.js";

const { milliseconds, megabytes, ours, printHeadings, printRow, scratch } = bench;

/**
 * The example's trace, again and again.
 * @param {number} records
 */
function longTrace(records) {
  const lines = readFileSync("golden/queue/queue.ostra", "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split(" "));
  const period = Number(lines.at(-1)?.[0]) - Number(lines[0][0]) + 1000;
  const rounds = Array.from({ length: Math.ceil(records / lines.length) }, (_, round) =>
    lines.map(([time, rest]) => `${Number(time) + round * period} ${rest}\n`).join(""),
  );
  const path = join(scratch, `${records}.ostra`);
  writeFileSync(path, rounds.join(""));
  return [path, "--class=golden/queue/queue"];
}

/** Runs in the page. Returns the time of each of some long scrolls, until it is painted. */
async function scroll() {
  const [table, times] = [document.querySelector(".table"), []];
  for (let step = 0; table && step < 60; step++) {
    const start = performance.now();
    table.scrollTop += 7919;
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    times.push(performance.now() - start);
  }
  return times;
}

export async function report() {
  printHeadings("Trace to SVG, against inferno on perf-script.txt", ...bench.RACE_HEADINGS);
  const [short, long] = [100_000, 1_000_000].map(longTrace);
  printRow("100,000 records", ...bench.race(ours(...short), bench.infernoOnPerf(), 1));
  printRow("1,000,000 records", ...bench.race(ours(...long), bench.infernoOnPerf(), 3));

  printHeadings(
    "Report",
    "Time",
    "Times the SVG's",
    "File",
    "Opens",
    "Flame graph opens",
    "Table opens",
    "A scroll",
    "Slowest",
  );
  /** @type {[string, string[], string][]} */
  const cases = [
    ["perf-script.txt", [bench.workload("perf-script.txt")], "functions"],
    ["1,000,000 records", long, "calls"],
  ];
  for (const [name, args, table] of cases) {
    const output = join(scratch, "report.html");
    const [{ time }, , speedup] = compare(
      { ...ours(...args, "--to=html"), output },
      ours(...args),
      3,
    );
    const [browser, opening] = [await launchChromium(), []];
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    for (const view of ["overview", "flame", table]) {
      await page.goto("about:blank");
      await page.goto(`${pathToFileURL(output)}#view=${view}`);
      opening.push(
        await page.evaluate(
          () =>
            new Promise((done) =>
              requestAnimationFrame(() => setTimeout(() => done(performance.now()))),
            ),
        ),
      );
    }
    const scrolls = await page.evaluate(scroll);
    await browser.close();
    const inBrowser = [...opening, median(scrolls), Math.max(...scrolls)].map(milliseconds);
    printRow(
      name,
      milliseconds(time),
      (1 / speedup).toFixed(1),
      megabytes(statSync(output).size),
      ...inBrowser,
    );
  }
}
