// How long the web page and speedscope take to draw a chosen file, in the same browser.
// Usage: node benches/page.js SPEEDSCOPE/dist/release/index.html FILE...

import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import { launchChromium } from "./chromium.js";

const RUNS = 3;
const [speedscope, ...files] = process.argv.slice(2);
const browser = await launchChromium();

/**
 * Milliseconds from choosing the file until the graph is there.
 * @param {string} url
 * @param {string} file
 * @param {(page: import("playwright-core").Page) => Promise<unknown>} drawn
 */
async function time(url, file, drawn) {
  const page = await browser.newPage();
  page.setDefaultTimeout(300_000);
  await page.goto(url);
  const start = performance.now();
  await page.locator("input[type=file]").first().setInputFiles(file);
  await drawn(page);
  const elapsed = performance.now() - start;
  await page.close();
  return elapsed;
}

for (const file of files) {
  const pairs = [];
  for (let run = 0; run < RUNS; run++) {
    const ours = await time(
      new URL("../target/site/index.html", import.meta.url).href,
      file,
      (page) => page.frameLocator("iframe").locator(".viewer input").waitFor(),
    );
    const theirs = await time(pathToFileURL(speedscope).href, file, (page) =>
      page.getByText("Left Heavy").waitFor(),
    );
    pairs.push([ours, theirs]);
  }
  const [ours, theirs] = pairs.sort((a, b) => a[1] / a[0] - b[1] / b[0])[RUNS >> 1];
  console.log(
    `${basename(file)}: ${Math.round(ours)} ms, ${(theirs / ours).toFixed(1)} times as fast`,
  );
}
await browser.close();
