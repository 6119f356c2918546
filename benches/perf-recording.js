// Recordings by perf, which have to be made where they are read because they refer to its binaries.

import { execFileSync } from "node:child_process";
import { compileShop } from "./flight-recording.js";

/**
 * @param {string} path
 * @param {string[]} flags
 * @param {string[]} command
 * @param {string} folder
 */
function record(path, flags, command, folder) {
  const settings = ["--event=cpu-clock", "--freq=10000", "--mmap-pages=2048", `--output=${path}`];
  execFileSync("perf", ["record", "-q", ...settings, ...flags, ...command], { cwd: folder });
}

/**
 * The Java shop with frame pointers, which keeps two threads busy.
 * @param {string} path
 * @param {number} seconds
 * @param {string} scratch
 */
export function withFramePointers(path, seconds, scratch) {
  compileShop(scratch);
  const flags = [
    "-XX:+PreserveFramePointer",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:+DumpPerfMapAtExit",
  ];
  record(path, ["-g"], ["java", ...flags, "example.shop.Shop", String(seconds)], scratch);
}

/**
 * A native command, again and again, with a copy of the stack in each sample.
 * @param {string} path
 * @param {number} seconds
 * @param {string[]} command
 */
export function withStackCopies(path, seconds, command) {
  const loop = `while [ $SECONDS -lt ${seconds} ]; do "$@" > /dev/null; done`;
  record(path, ["--call-graph", "dwarf"], ["bash", "-c", loop, "bash", ...command], ".");
}
