// Recordings of real programs. Each is made once, and perf's refer to the binaries of this machine.

import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { workload } from "./bench.js";
import { writePieces } from "./other-profilers.js";
import { compilerTrace } from "./shapes.js";

/** @type {(name: string, make: (path: string) => unknown) => string} */
export function once(name, make) {
  const path = resolve(workload(name));
  if (!existsSync(path)) make(path);
  return path;
}

/** @param {string[]} words */
const run = (...words) => execFileSync(words[0], words.slice(1), { stdio: "ignore" });

/** @type {(seconds: number, ...flags: string[]) => string[]} */
function javac(seconds, ...flags) {
  const classes = once("classes", (path) => run("javac", "-d", path, "benches/Compile.java"));
  return ["java", ...flags, "-cp", classes, "Compile", String(seconds), "golden/shop", classes];
}

/** @type {(path: string, ...flags: string[]) => unknown} */
const perf = (path, ...flags) =>
  run("perf", "record", "-q", "-e", "cpu-clock", "-m", "4096", "-o", path, ...flags);

/** A short recording, joined to itself until it has 90 MB. */
export const manyChunks = () =>
  once("chunks.jfr", (path) => {
    const short = process.env.SHORT_JFR ?? "golden/jfr/async-profiler.jfr.xz";
    const bytes = execFileSync("xz", ["-dc", short], { maxBuffer: 1e8 });
    writeFileSync(path, Buffer.concat(Array(Math.ceil(90e6 / bytes.length)).fill(bytes)));
  });

export const javacFlight = () =>
  once("javac.jfr", (path) => {
    const agent = process.env.ASYNC_PROFILER;
    const recorder = agent
      ? `-agentpath:${agent}=start,event=cpu,interval=200us,alloc=16k,chunktime=10s,file=${path}`
      : `-XX:StartFlightRecording=settings=golden/shop/shop.jfc,filename=${path}`;
    run(...javac(40, recorder));
  });

export const framePointers = () =>
  once("javac.data", (path) => {
    const flags = [
      "-XX:+PreserveFramePointer",
      "-XX:+UnlockDiagnosticVMOptions",
      "-XX:+DumpPerfMapAtExit",
    ];
    perf(path, "-F", "10000", "-g", ...javac(22, ...flags));
  });

export const stackCopies = () =>
  once("native.data", (path) => {
    const script = 'g++ -O2 -g benches/patterns.cc -o "$0" && "$0" 8';
    perf(path, "-F", "4000", "--call-graph", "dwarf", "bash", "-c", script, `${path}.program`);
  });

export const traceEvents = () =>
  once("trace.json", (path) => writePieces(compilerTrace(1e6), path));
