// How long the web page and speedscope take to draw a chosen file, in the same browser.

import { existsSync, statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { megabytes, milliseconds, printHeadings, printRow, workload } from "./bench.js";
import { launchChromium } from "./chromium.js";
import { convert, cpuProfile } from "./other-profilers.js";
import { median } from "./processes.js";
import { once } from "./recorded.js";

/** @import { Browser, Page } from "playwright-core" */

const RUNS = 3;
const SITE = "target/site/index.html";

/**
 * Milliseconds from choosing the file until the graph is there.
 * @param {Browser} browser
 * @param {string} path
 * @param {string} file
 * @param {(page: Page) => Promise<unknown>} drawn
 */
async function time(browser, path, file, drawn) {
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  await page.goto(pathToFileURL(path).href);
  const start = performance.now();
  await page.locator("input[type=file]").first().setInputFiles(file);
  await drawn(page);
  const elapsed = performance.now() - start;
  await page.close();
  return elapsed;
}

export async function page() {
  if (!existsSync(SITE)) return console.log("\nThe page is left out, as page/build has not run");
  const folded = workload("stacks.folded");
  const v8 = once("page.cpuprofile", (path) =>
    convert((stacks) => cpuProfile(stacks.slice(0, stacks.length / 2), 50e6), folded, path),
  );
  const browser = await launchChromium();
  printHeadings("In the web page", "File", "Time", "speedscope's", "Times as fast");
  for (const [name, file] of Object.entries({ Folded: folded, V8: v8 })) {
    /** @type {number[][]} */
    const [ours, theirs] = [[], []];
    for (let run = 0; run < RUNS; run++) {
      ours.push(
        await time(browser, SITE, file, (page) =>
          page.frameLocator("iframe").locator(".viewer input").waitFor(),
        ),
      );
      theirs.push(
        await time(browser, process.env.SPEEDSCOPE ?? "", file, (page) =>
          page.getByText("Left Heavy").waitFor(),
        ),
      );
    }
    const ratio = median(ours.map((own, run) => theirs[run] / own));
    const times = [ours, theirs].map(median).map(milliseconds);
    printRow(name, megabytes(statSync(file).size), ...times, ratio.toFixed(1));
  }
  await browser.close();
}
