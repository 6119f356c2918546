// Runs the cases that the arguments name, or all.

import { rmSync } from "node:fs";
import { cpus } from "node:os";
import {
  FLAMESMITH,
  megabytes,
  milliseconds,
  printHeadings,
  printRow,
  scratch,
  workload,
} from "./bench.js";
import { gate } from "./gate.js";
import { growth, sameStacks } from "./growth.js";
import { limits } from "./limits.js";
import { page } from "./page.js";
import { jfr, json, perfData, profilers } from "./recordings.js";
import { report } from "./report.js";
import { shapes } from "./shapes.js";
import { stages } from "./stages.js";
import { measureTerminal } from "./terminal.js";
import { FILES, fewRepeats, files, folder, options, streams } from "./text.js";
import { measureViewers } from "./viewer.js";

async function viewer() {
  printHeadings(
    "100,000 nodes in Chromium",
    "File",
    "Load",
    "First zoom",
    "Zoom",
    "Slowest",
    "Search",
    "Slowest",
  );
  for (const row of await measureViewers(FLAMESMITH, workload("stacks.folded"), scratch))
    printRow(
      row.name,
      megabytes(row.bytes),
      ...[row.load, row.firstZoom, ...row.zoom, ...row.search].map(milliseconds),
    );
}

async function terminal() {
  printHeadings("In a terminal", "A key", "Slowest", "A search");
  for (const name of ["perf-script.txt", "stacks.folded", "wide.folded", "deep.folded"]) {
    const times = await measureTerminal(FLAMESMITH, workload(name));
    printRow(name, ...times.map((time) => `${time.toFixed(1)} ms`));
  }
}

const CASES = {
  stages,
  folder,
  streams,
  repeats: fewRepeats,
  options,
  growth,
  gate,
  "same-stacks": sameStacks,
  limits,
  report,
  profilers,
  jfr,
  json,
  shapes,
  "perf.data": perfData,
  terminal,
  viewer,
  page,
};

/** @param {string} name */
const isWanted = (name) => process.argv.length === 2 || process.argv.includes(name);

console.log(`${cpus().length} cores of ${cpus()[0].model}`);
try {
  if (FILES.some(isWanted)) files(FILES.filter(isWanted));
  for (const [name, run] of Object.entries(CASES)) if (isWanted(name)) await run();
} finally {
  rmSync(scratch, { recursive: true });
}
