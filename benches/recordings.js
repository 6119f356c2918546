// Recordings and the formats of other profilers, each beside the fastest other way to read it.

import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import * as bench from "./bench.js";
import * as formats from "./other-profilers.js";
import { cost } from "./processes.js";
import * as recorded from "./recorded.js";

const { megabytes, ours, theirs, printHeadings, printRow, race, scratch, workload } = bench;

/** @type {(name: string, path: string, ...peer: string[][]) => void} */
const against = (name, path, ...peer) =>
  printRow(name, megabytes(statSync(path).size), ...race(ours(path), theirs(...peer), 5));

export function jfr() {
  const converter = process.env.JFR_CONVERTER ?? "";
  if (!existsSync(converter))
    return console.log("\nJFR is left out, as JFR_CONVERTER names no file");
  printHeadings("JFR", "File", ...bench.RACE_HEADINGS);
  const recordings = { "many chunks": recorded.manyChunks(), javac: recorded.javacFlight() };
  for (const [name, path] of Object.entries(recordings))
    against(name, path, [
      "java",
      "-jar",
      converter,

      "-o",
      "html",
      path,
      join(scratch, "out.html"),
    ]);
}

export function perfData() {
  printHeadings("perf.data", "File", ...bench.RACE_HEADINGS);
  const recordings = { "frame pointers": recorded.framePointers(), DWARF: recorded.stackCopies() };
  const flags = ["--save-only", "-o", join(scratch, "out.json.gz"), "--unstable-presymbolicate"];
  for (const [name, path] of Object.entries(recordings))
    against(name, path, ["samply", "import", path, ...flags]);
}

export function json() {
  printHeadings("JSON", "File", ...bench.RACE_HEADINGS);
  const parse = ["node", "-e", 'JSON.parse(require("fs").readFileSync(process.argv[1], "utf8"))'];
  against("compiler trace", recorded.traceEvents(), [...parse, recorded.traceEvents()]);
  for (const format of [
    formats.traceEvents,
    formats.cpuProfile,
    formats.speedscope,
    formats.firefox,
  ]) {
    const path = recorded.once(`${format.name}.json`, (path) =>
      formats.convert(format, workload("stacks.folded"), path),
    );
    against(format.name, path, [...parse, path]);
  }
}

export function profilers() {
  printHeadings("Format", "File", ...bench.RACE_HEADINGS);
  const [folded, path] = [workload("stacks.folded"), join(scratch, "profile")];
  formats.convert(formats.dtrace, folded, path);
  against("DTrace", path, ["inferno-collapse-dtrace", path], ["inferno-flamegraph"]);
  formats.convert(formats.macosSample, folded, path);
  against("sample", path, ["inferno-collapse-sample", path], ["inferno-flamegraph"]);
  cost({ ...ours(folded, "--to=pprof"), output: path });
  against("pprof", path, ["go", "tool", "pprof", "-top", path]);
}
