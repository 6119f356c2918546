// Text to SVG: from files, from pipes, compressed, with few repeats, and with options.

import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as bench from "./bench.js";
import { compare, cost } from "./processes.js";

const { FLAMESMITH, ours, theirs, workload, printRow, printHeadings, race, scratch } = bench;
const FOLDED = ["stacks", "sorted", "wide", "deep", "small"].map((name) => `${name}.folded`);

/** inferno reads neither of the last two, so they are set against its time for the first. */
export const FILES = ["perf-script.txt", ...FOLDED, "hprof.txt", "art-alloc.txt"];

/** @param {string[]} names */
export function files(names) {
  printHeadings("Workload", ...bench.RACE_HEADINGS, "SVG", "Peer's");
  for (const name of names) {
    const peer = FOLDED.includes(name)
      ? theirs(["inferno-flamegraph", workload(name)])
      : bench.infernoOnPerf();
    const peersInput = FOLDED.includes(name) ? name : "perf-script.txt";
    bench.checkTotal([workload(peersInput)], peer, bench.infernoTotal);
    const cells = race(ours(workload(name)), peer);
    const sizes = [bench.ourPicture, bench.theirPicture].map((path) =>
      bench.megabytes(statSync(path).size),
    );
    printRow(name, ...cells, ...sizes);
  }
}

/** The lines of `stacks.folded`, dealt out to 1,000 files. */
export function folder() {
  const path = join(scratch, "folder");
  const lines = readFileSync(workload("stacks.folded"), "utf8").trimEnd().split("\n");
  const size = Math.ceil(lines.length / 1_000);
  mkdirSync(path);
  const paths = Array.from({ length: Math.ceil(lines.length / size) }, (_, n) => {
    writeFileSync(
      join(path, `${n}.folded`),
      `${lines.slice(n * size, (n + 1) * size).join("\n")}\n`,
    );
    return join(path, `${n}.folded`);
  });
  const peer = theirs(["inferno-flamegraph", ...paths]);
  bench.checkTotal([path], peer, bench.infernoTotal);
  printHeadings("Folder", ...bench.RACE_HEADINGS);
  printRow(`${paths.length} files`, ...race(ours(path), peer, 5));
}

/** inferno gets the same stream, through a decompressor where it needs one. */
export function streams() {
  printHeadings("Stream", ...bench.RACE_HEADINGS);
  for (const name of ["perf-script.txt", "stacks.folded"]) {
    const peer = [
      ...(FOLDED.includes(name) ? [] : [["inferno-collapse-perf"]]),
      ["inferno-flamegraph"],
    ];
    const cat = ["cat", workload(name)];
    printRow(
      `${name}, piped`,
      ...race({ ...ours(), pipeline: [cat, [FLAMESMITH]] }, theirs(cat, ...peer), 3),
    );
    const packed = join(scratch, "packed.gz");
    cost({ pipeline: [["gzip", "-1c", workload(name)]], output: packed });
    printRow(`${name}.gz`, ...race(ours(packed), theirs(["gzip", "-dc", packed], ...peer), 3));
  }
}

/** Samples in which every address, or every innermost name, is new. */
export function fewRepeats() {
  const path = join(scratch, "unique.txt");
  /** @param {number} n */
  const hex = (n) => (Math.imul(n, 0x9e3779b1) >>> 0).toString(16);
  /** @type {Record<string, (n: number, depth: number) => string>} */
  const symbols = {
    addresses: (n, depth) => `step_${(n >> depth) % 4}+0x${hex(n + depth)}`,
    names: (n, depth) => `${depth < 2 ? `stub_${hex(2 * n + depth)}` : "run"}+0x10`,
  };
  printHeadings("Few repeats", ...bench.RACE_HEADINGS);
  for (const [name, symbol] of Object.entries(symbols)) {
    const samples = Array.from({ length: 300_000 }, (_, n) => {
      const frames = [0, 1, 2, 3].map(
        (depth) => `\t${hex(n + depth).padStart(16)} ${symbol(n, depth)} (/opt/app)\n`,
      );
      return `app 7 ${(1 + n / 1000).toFixed(6)}: 1000000 cpu-clock:\n${frames.join("")}\n`;
    });
    writeFileSync(path, samples.join(""));
    printRow(
      `New ${name} in every sample`,
      ...race(ours(path), theirs(["inferno-collapse-perf", path], ["inferno-flamegraph"]), 3),
    );
  }
}

export function options() {
  const input = workload("perf-script.txt");
  printHeadings("perf-script.txt with", "Time", "Times the plain run, per input", "Memory");
  const cases = [
    "--focus=e",
    "--hide=e$",
    "--thread=a",
    "--time=1..",
    "--reverse",
    "--by=module",
    "--by=package",
  ];
  for (const flag of [...cases, `--baseline=${input}`, "--flamechart"]) {
    const [{ time, memory }, , speedup] = compare(ours(input, flag), ours(input), 3);
    const inputs = flag.includes(input) ? 2 : 1;
    printRow(
      flag.replace(`=${input}`, ""),
      bench.milliseconds(time),
      (1 / speedup / inputs).toFixed(1),
      bench.megabytes(memory),
    );
  }
}
