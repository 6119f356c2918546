// How long a large picture takes to open, zoom and search in Chromium.

import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launchChromium } from "./chromium.js";
import { cost, median } from "./processes.js";

const NODES = 100_000;
const PATTERNS = ["alloc", "java", "^[a-m].*::", "visit|parse", "e"];
/** Where to click: the share of the width, and the rows above the root. */
const CLICKS = [
  [0.5, 1],
  [0.5, 0],
  [0.2, 2],
  [0.2, 0],
  [0.8, 3],
  [0.5, 5],
  [0.5, 0],
];

/**
 * The first lines of `folded` that make a tree of the wanted size.
 * @param {string} folded
 */
function firstStacks(folded) {
  /** @type {Map<string, number>} */
  const nodes = new Map();
  const lines = [];
  for (const line of folded.split("\n")) {
    if (nodes.size >= NODES) break;
    lines.push(`${line}\n`);
    let parent = -1;
    for (const frame of line.slice(0, line.lastIndexOf(" ")).split(";")) {
      const key = `${parent};${frame}`;
      if (!nodes.has(key)) nodes.set(key, nodes.size);
      parent = nodes.get(key) ?? -1;
    }
  }
  return lines.join("");
}

/**
 * Runs in the page. Returns the time from each action until the next frame has been painted.
 * @param {{ clicks: number[][], patterns: string[] }} actions
 */
async function act({ clicks, patterns }) {
  const viewer = document.querySelector("foreignObject > div")?.shadowRoot;
  const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  /** @param {() => void} action */
  const timed = async (action) => {
    await new Promise((resolve) => setTimeout(resolve, 100));
    const start = performance.now();
    action();
    await painted();
    return performance.now() - start;
  };
  const canvas = viewer?.querySelector(".graph > svg");
  const rootFrame = Array.from(document.querySelectorAll("#frames title")).find((title) =>
    title.textContent?.startsWith("all ("),
  );
  rootFrame?.parentElement?.scrollIntoView();
  const root = (canvas ?? rootFrame?.parentElement)?.getBoundingClientRect() ?? new DOMRect();

  const zoom = [];
  for (const [share, rows] of clicks) {
    const point = {
      clientX: root.width * share,
      clientY: root.bottom - 8 - 16 * rows,
      bubbles: true,
    };
    const target = canvas ?? document.elementFromPoint(point.clientX, point.clientY);
    zoom.push(await timed(() => target?.dispatchEvent(new PointerEvent("click", point))));
  }
  const search = [];
  const input = viewer?.querySelector("input");
  for (const pattern of patterns) {
    const type = () =>
      Object.assign(input ?? {}, { value: pattern }) && input?.dispatchEvent(new Event("input"));
    search.push(await timed(input ? type : () => Reflect.get(window, "search")(pattern)));
  }
  return { zoom, search };
}

/**
 * @param {string} flamesmith
 * @param {string} workload
 * @param {string} scratch
 */
export async function measureViewers(flamesmith, workload, scratch) {
  const input = join(scratch, "viewer.folded");
  writeFileSync(input, firstStacks(readFileSync(workload, "utf8")));
  const browser = await launchChromium();
  const commands = {
    flamesmith: [flamesmith, input],
    ...(process.env.RELEASED ? { released: [process.env.RELEASED, input] } : {}),
    "inferno --minwidth 0": ["inferno-flamegraph", "--minwidth", "0", input],
  };
  const rows = [];
  for (const [name, command] of Object.entries(commands)) {
    const output = join(scratch, `viewer-${rows.length}.svg`);
    cost({ pipeline: [command], output });
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.goto(pathToFileURL(output).href, { timeout: 0 });
    const load = await page.evaluate(
      () =>
        new Promise((resolve) =>
          requestAnimationFrame(() => setTimeout(() => resolve(performance.now()))),
        ),
    );
    const { zoom, search } = await page.evaluate(act, { clicks: CLICKS, patterns: PATTERNS });
    /** @param {number[]} times */
    const summary = (times) => [median(times), Math.max(...times)];
    rows.push({
      name,
      bytes: statSync(output).size,
      load,
      firstZoom: zoom[0],
      zoom: summary(zoom),
      search: summary(search),
    });
    await page.close();
  }
  await browser.close();
  return rows;
}
