// Recordings and the formats of other profilers, each beside the fastest other way to read it.

import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import * as bench from "./bench.js";
import * as formats from "./other-profilers.js";
import { cost } from "./processes.js";
import * as recorded from "./recorded.js";

const { checkTotal, megabytes, ours, theirs, printHeadings, printRow, race, scratch, workload } =
  bench;

/** @type {(name: string, path: string, ...peer: string[][]) => void} */
const against = (name, path, ...peer) =>
  printRow(name, megabytes(statSync(path).size), ...race(ours(path), theirs(...peer), 5));

export function jfr() {
  const converter = process.env.JFR_CONVERTER ?? "";
  if (!existsSync(converter))
    return console.log("\nJFR is left out, as JFR_CONVERTER names no file");
  printHeadings("JFR", "File", ...bench.RACE_HEADINGS);
  const recordings = { "many chunks": recorded.manyChunks(), javac: recorded.javacFlight() };
  const output = join(scratch, "converted");
  const sumOfLines = () =>
    (readFileSync(output, "utf8").match(/\d+$/gm) ?? []).reduce((sum, it) => sum + Number(it), 0);
  for (const [name, path] of Object.entries(recordings)) {
    /** @param {string} format */
    const convert = (format) => ["java", "-jar", converter, "-o", format, path, output];
    checkTotal([path, "--metric=samples"], theirs(convert("collapsed")), sumOfLines);
    against(name, path, convert("html"));
  }
}

export function perfData() {
  printHeadings("perf.data", "File", ...bench.RACE_HEADINGS);
  const recordings = { "frame pointers": recorded.framePointers(), DWARF: recorded.stackCopies() };
  const output = join(scratch, "out.json.gz");
  const countSamples = () => {
    /** @type {{ threads: { samples: { length: number } }[] }} */
    const { threads } = JSON.parse(gunzipSync(readFileSync(output)).toString());
    return threads.reduce((sum, thread) => sum + thread.samples.length, 0);
  };
  for (const [name, path] of Object.entries(recordings)) {
    const peer = [
      "samply",
      "import",
      path,
      "--save-only",
      "-o",
      output,
      "--unstable-presymbolicate",
    ];
    checkTotal([path, "--metric=samples"], theirs(peer), countSamples);
    against(name, path, peer);
  }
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
  const inferno = [["inferno-collapse-dtrace", path], ["inferno-flamegraph"]];
  formats.convert(formats.dtrace, folded, path);
  checkTotal([path], theirs(...inferno), bench.infernoTotal);
  against("DTrace", path, ...inferno);
  // inferno lets equal stacks of this format overwrite each other, so its total is a fifth too low.
  formats.convert(formats.macosSample, folded, path);
  against(
    "sample, totals unequal",
    path,
    ["inferno-collapse-sample", path],
    ["inferno-flamegraph"],
  );
  const top = ["go", "tool", "pprof", "-top", path];
  cost({ ...ours(folded, "--to=pprof"), output: path });
  checkTotal([path], theirs(top), bench.printedTotal(/of (\d+) total/));
  against("pprof", path, top);
}
