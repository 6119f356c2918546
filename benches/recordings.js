// Recordings and the formats of other profilers, each beside the usual way to read it.

import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import * as bench from "./bench.js";
import { flightRecording } from "./flight-recording.js";
import * as formats from "./other-profilers.js";
import { withFramePointers, withStackCopies } from "./perf-recording.js";
import { cost } from "./processes.js";

const { megabytes, milliseconds, ours, theirs, printHeadings, printRow, race, scratch, workload } =
  bench;

export function jfr() {
  const recording = flightRecording(workload("shop.jfr"), scratch);
  const [, , a] = Array.from({ length: 5 }, () => cost(ours(recording))).toSorted(
    (a, b) => a.time - b.time,
  );
  // It takes minutes, so it runs once.
  const b = cost({ pipeline: [["jfr", "print", recording]], output: "/dev/null" });
  printHeadings("Flight recording", "Time", "jfr print", "Times as fast", "Memory", "jfr print");
  const times = [milliseconds(a.time), milliseconds(b.time), (b.time / a.time).toFixed(0)];
  printRow(megabytes(statSync(recording).size), ...times, megabytes(a.memory), megabytes(b.memory));
}

export function perfData() {
  printHeadings(
    "perf.data",
    "Samples",
    ...bench.RACE_HEADINGS,
    "Memory for a quarter of the samples",
  );
  const path = join(scratch, "perf.data");
  /** @type {Record<string, (seconds: number) => void>} */
  const recorders = {
    "frame pointers": (seconds) => withFramePointers(path, seconds, scratch),
    DWARF: (seconds) =>
      withStackCopies(path, seconds, [bench.FLAMESMITH, workload("perf-script.txt")]),
  };
  const peer = theirs(
    ["perf", "script", "-i", path],
    ["inferno-collapse-perf"],
    ["inferno-flamegraph"],
  );
  for (const [name, record] of Object.entries(recorders)) {
    record(2);
    const short = cost(ours(path));
    record(8);
    // With stack copies the peer takes a minute.
    const cells = race(ours(path), peer, name === "DWARF" ? 1 : 5);
    const samples = readFileSync(bench.ourPicture, "utf8").match(/([\d,]+) samples/)?.[1] ?? "";
    printRow(name, samples, ...cells, megabytes(short.memory));
  }
}

export function profilers() {
  printHeadings("Format", "File", ...bench.RACE_HEADINGS);
  const [folded, path] = [workload("stacks.folded"), join(scratch, "profile")];
  /** @type {(name: string, ...peer: string[][]) => void} */
  const against = (name, ...peer) =>
    printRow(name, megabytes(statSync(path).size), ...race(ours(path), theirs(...peer), 5));
  formats.convert(formats.dtrace, folded, path);
  against("DTrace", ["inferno-collapse-dtrace", path], ["inferno-flamegraph"]);
  formats.convert(formats.macosSample, folded, path);
  against("sample", ["inferno-collapse-sample", path], ["inferno-flamegraph"]);
  cost({ ...ours(folded, "--to=pprof"), output: path });
  against("pprof", ["go", "tool", "pprof", "-top", path]);
  for (const format of [formats.traceEvents, formats.cpuProfile, formats.speedscope]) {
    const { size } = statSync(formats.convert(format, folded, path));
    const { time, memory } = cost(ours(path));
    printRow(format.name, megabytes(size), milliseconds(time), "", "", megabytes(memory), "", "");
  }
}
