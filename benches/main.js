// The benchmark's cases, and its tables.

import { mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { flightRecording } from "./flight-recording.js";
import * as profilers from "./other-profilers.js";
import { withFramePointers, withStackCopies } from "./perf-recording.js";
import { compare, cost } from "./processes.js";
import { measureViewers } from "./viewer.js";

const FLAMESMITH = "target/release/flamesmith";
const workloads = process.env.WORKLOADS ?? "";
const scratch = mkdtempSync(join(tmpdir(), "flamesmith-bench-"));
const [ourPicture, theirPicture] = [join(scratch, "ours.svg"), join(scratch, "theirs.svg")];

/** @param {string} file */
const inferno = (file) => [["inferno-flamegraph", join(workloads, file)]];
const infernoOnPerf = [
  ["inferno-collapse-perf", join(workloads, "perf-script.txt")],
  ["inferno-flamegraph"],
];

/**
 * Each workload, and the peer's pipeline.
 * @type {Record<string, string[][]>}
 */
const CASES = {
  "perf-script.txt": infernoOnPerf,
  "stacks.folded": inferno("stacks.folded"),
  "sorted.folded": inferno("sorted.folded"),
  "wide.folded": inferno("wide.folded"),
  "deep.folded": inferno("deep.folded"),
  "small.folded": inferno("small.folded"),
  // inferno reads neither of these, so they are set against its time for the first.
  "hprof.txt": infernoOnPerf,
  "art-alloc.txt": infernoOnPerf,
};

/** @param {string} name */
const isWanted = (name) => process.argv.length === 2 || process.argv.includes(name);
/** @param {(string | number)[]} cells */
const printRow = (...cells) => console.log(`| ${cells.join(" | ")} |`);
/** @param {number} bytes */
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(bytes < 2e7 ? 1 : 0)} MB`;
/** @param {number} time */
const milliseconds = (time) => `${time.toFixed(0)} ms`;

/** @param {string[]} headings */
function printHeadings(...headings) {
  console.log();
  printRow(...headings);
  printRow(...headings.map(() => "---"));
}

console.log(`${cpus().length} cores of ${cpus()[0].model}`);
const cases = Object.entries(CASES).filter(([name]) => isWanted(name));
if (cases.length > 0)
  printHeadings(
    "Workload",
    "Time",
    "Peer's",
    "Times as fast",
    "Memory",
    "Peer's",
    "Share",
    "SVG",
    "Peer's",
  );
for (const [name, peer] of cases) {
  const [ours, theirs, speedup] = compare(
    { pipeline: [[FLAMESMITH, join(workloads, name)]], output: ourPicture },
    { pipeline: peer, output: theirPicture },
    Number(process.env.RUNS ?? 9),
  );
  const times = [milliseconds(ours.time), milliseconds(theirs.time), speedup.toFixed(1)];
  const memory = [
    megabytes(ours.memory),
    megabytes(theirs.memory),
    (ours.memory / theirs.memory).toFixed(2),
  ];
  printRow(
    name,
    ...times,
    ...memory,
    ...[ourPicture, theirPicture].map((path) => megabytes(statSync(path).size)),
  );
}

if (isWanted("jfr")) {
  const recording = flightRecording(join(workloads, "shop.jfr"), scratch);
  const runs = Array.from({ length: 5 }, () =>
    cost({ pipeline: [[FLAMESMITH, recording]], output: ourPicture }),
  );
  const ours = runs.toSorted((a, b) => a.time - b.time)[2];
  // It takes minutes, so it runs once.
  const theirs = cost({ pipeline: [["jfr", "print", recording]], output: "/dev/null" });
  printHeadings("Flight recording", "Time", "jfr print", "Times as fast", "Memory", "jfr print");
  const times = [
    milliseconds(ours.time),
    milliseconds(theirs.time),
    (theirs.time / ours.time).toFixed(0),
  ];
  printRow(
    megabytes(statSync(recording).size),
    ...times,
    megabytes(ours.memory),
    megabytes(theirs.memory),
  );
}

if (isWanted("perf.data")) {
  printHeadings(
    "perf.data",
    "Samples",
    "Time",
    "Peer's",
    "Times as fast",
    "Memory",
    "With a quarter of the samples",
  );
  const path = join(scratch, "perf.data");
  /** @type {Record<string, (seconds: number) => void>} */
  const recorders = {
    "frame pointers": (seconds) => withFramePointers(path, seconds, scratch),
    DWARF: (seconds) =>
      withStackCopies(path, seconds, [FLAMESMITH, join(workloads, "perf-script.txt")]),
  };
  const job = { pipeline: [[FLAMESMITH, "-q", path]], output: ourPicture };
  const peer = [["perf", "script", "-i", path], ["inferno-collapse-perf"], ["inferno-flamegraph"]];
  for (const [name, record] of Object.entries(recorders)) {
    record(2);
    const short = cost(job);
    record(8);
    // With stack copies the peer takes a minute.
    const runs = name === "DWARF" ? 1 : 5;
    const [ours, theirs, speedup] = compare(job, { pipeline: peer, output: theirPicture }, runs);
    const samples = readFileSync(ourPicture, "utf8").match(/([\d,]+) samples/)?.[1] ?? "";
    const times = [milliseconds(ours.time), milliseconds(theirs.time), speedup.toFixed(1)];
    printRow(name, samples, ...times, megabytes(ours.memory), megabytes(short.memory));
  }
}

if (isWanted("profilers")) {
  printHeadings("Format", "File", "Time", "Peer's", "Times as fast", "Memory", "Peer's");
  const [folded, path] = [join(workloads, "stacks.folded"), join(scratch, "profile")];
  const job = { pipeline: [[FLAMESMITH, path]], output: ourPicture };
  /** @type {(name: string, ...peer: string[][]) => void} */
  const race = (name, ...peer) => {
    const [ours, theirs, speedup] = compare(job, { pipeline: peer, output: theirPicture }, 5);
    const times = [milliseconds(ours.time), milliseconds(theirs.time), speedup.toFixed(1)];
    const sizes = [statSync(path).size, ours.memory, theirs.memory].map(megabytes);
    printRow(name, sizes[0], ...times, sizes[1], sizes[2]);
  };
  profilers.convert(profilers.dtrace, folded, path);
  race("DTrace", ["inferno-collapse-dtrace", path], ["inferno-flamegraph"]);
  profilers.convert(profilers.macosSample, folded, path);
  race("sample", ["inferno-collapse-sample", path], ["inferno-flamegraph"]);
  cost({ pipeline: [[FLAMESMITH, folded, "--to=pprof"]], output: path });
  race("pprof", ["go", "tool", "pprof", "-top", path]);
  for (const format of [profilers.traceEvents, profilers.cpuProfile, profilers.speedscope]) {
    const { size } = statSync(profilers.convert(format, folded, path));
    const { time, memory } = cost(job);
    printRow(format.name, megabytes(size), milliseconds(time), "", "", megabytes(memory), "");
  }
}

if (isWanted("viewer")) {
  printHeadings(
    "100,000 nodes in Chromium",
    "File",
    "Load",
    "Zoom",
    "Slowest",
    "Search",
    "Slowest",
  );
  for (const row of await measureViewers(FLAMESMITH, join(workloads, "stacks.folded"), scratch)) {
    printRow(
      row.name,
      megabytes(row.bytes),
      ...[row.load, ...row.zoom, ...row.search].map(milliseconds),
    );
  }
}
rmSync(scratch, { recursive: true });
