// How time and memory grow: with ten times the input, a long stream, many files, runs and metrics.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  FLAMESMITH,
  megabytes,
  milliseconds,
  ours,
  printHeadings,
  printRow,
  scratch,
  workload,
} from "./bench.js";
import { compare } from "./processes.js";

/** @import { Job } from "./processes.js" */

/**
 * @param {string} name
 * @param {Job} small
 * @param {Job} large
 * @param {number} runs
 */
function printGrowth(name, small, large, runs) {
  const [a, b, factor] = compare(small, large, runs);
  printRow(
    name,
    milliseconds(a.time),
    milliseconds(b.time),
    factor.toFixed(1),
    megabytes(a.memory),
    megabytes(b.memory),
  );
}

export function growth() {
  printHeadings("Ten times the input", "Time", "Then", "Factor", "Memory", "Then");
  for (const name of ["perf-script.txt", "stacks.folded", "wide.folded"]) {
    execFileSync("bash", [
      "-c",
      `${process.env.MAKE_WORKLOADS} "$0" --scale 10 --only ${name}`,
      scratch,
    ]);
    printGrowth(name, ours(workload(name)), ours(join(scratch, name)), 3);
    rmSync(join(scratch, name));
  }

  const text = workload("perf-script.txt");
  /** @param {number} bytes */
  const piped = (bytes) => {
    const cat = ["cat", ...Array(Math.ceil(bytes / statSync(text).size)).fill(text)];
    return { ...ours(), pipeline: [cat, [FLAMESMITH]] };
  };
  printGrowth("A pipe of 2, then 20 GB", piped(2e9), piped(2e10), 1);

  const [folder, lines] = [
    join(scratch, "fleet"),
    readFileSync(workload("stacks.folded"), "utf8").split("\n"),
  ];
  mkdirSync(folder);
  for (let n = 0; n < 10_000; n++)
    writeFileSync(
      join(folder, String(n).padStart(4, "0")),
      lines.slice(8 * n, 8 * n + 8).join("\n"),
    );
  /** @param {string} pattern */
  const fleet = (pattern) => ({
    ...ours(),
    pipeline: [["bash", "-c", `ulimit -n 32; exec ${FLAMESMITH} "$0"/${pattern}`, folder]],
  });
  printGrowth("1,000, then 10,000 files", fleet("0*"), fleet("*"), 3);
  printGrowth("100, then 1,000 runs a side", distinctRuns(100), distinctRuns(1_000), 3);
  printGrowth("A comparison of 1,000, then 10,000 metrics", metrics(1_000), metrics(10_000), 3);
}

/**
 * A comparison of runs that each have 200 stacks of their own.
 * @param {number} count
 */
function distinctRuns(count) {
  const [before, after] = ["before", "after"].map((side) => {
    const folder = join(scratch, `${count}-runs-${side}`);
    mkdirSync(folder);
    for (let run = 0; run < count; run++) {
      const stacks = Array.from({ length: 200 }, (_, n) => `main;${side}_${run}_${n} ${n + 1}\n`);
      writeFileSync(join(folder, `${run}.folded`), stacks.join(""));
    }
    return folder;
  });
  return ours("--runs", after, "--baseline", before, "--to=table");
}

/**
 * The report of a comparison in which each metric has a function of its own.
 * @param {number} count
 */
function metrics(count) {
  const [before, after] = [1, 2].map((period) => {
    const path = join(scratch, `${count}-metrics-${period}.txt`);
    /** @param {number} n */
    const sample = (n) => `app 1 1.000000: ${period} event${n}:\n\t1 f${n} (/bin/app)\n\n`;
    writeFileSync(path, Array.from({ length: count }, (_, n) => sample(n).repeat(20)).join(""));
    return path;
  });
  return ours(after, "--baseline", before, "--normalize", "--to=html");
}

/** Small profiles, and the part of each that a longer recording has more often. */
const REPEATED = {
  "async-profiler.txt": /--- 777 .*?\n\n/s,
  "bcc.txt": /^ {4}.*/ms,
  "callgrind.txt": /fn=\(2\)\n5 777\n/,
  "goroutines.txt": /.*/s,
  "jcmd-json.json": /(?<="threads": \[\s*)\{.*\}/,
  "jstack.txt": /.*/s,
  "perfetto.bin": /.*/s,
  "pprof-text.txt": /777 @.*?\n\n/s,
};

/** @type {(name: string, part: RegExp, bytes: number) => Job} */
function repeated(name, part, bytes) {
  const joint = { json: ",", bin: "" }[name.split(".")[1]] ?? "\n";
  /** @param {string} found */
  const repeat = (found) => (found + joint).repeat(bytes / found.length) + found;
  const path = join(scratch, `${bytes}-${name}`);
  const text = readFileSync(join("golden/minimal", name), "latin1");
  writeFileSync(path, text.replace(part, repeat), "latin1");
  return ours(path);
}

export function sameStacks() {
  printHeadings("10, then 100 MB of the same stacks", "Time", "Then", "Factor", "Memory", "Then");
  for (const [name, part] of Object.entries(REPEATED))
    printGrowth(name, repeated(name, part, 1e7), repeated(name, part, 1e8), 1);
}
