// What every case of the benchmark needs: its places, and its tables.

import { mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { compare, cost } from "./processes.js";

export const FLAMESMITH = "target/dist/flamesmith";
export const RUNS = Number(process.env.RUNS ?? 9);
export const scratch = mkdtempSync(join(tmpdir(), "flamesmith-bench-"));
export const [ourPicture, theirPicture] = [join(scratch, "ours.svg"), join(scratch, "theirs.svg")];

/** @param {string} name */
export const workload = (name) => join(process.env.WORKLOADS ?? "", name);
/** @param {string[]} args */
export const ours = (...args) => ({ pipeline: [[FLAMESMITH, "-q", ...args]], output: ourPicture });
/** @param {string[][]} pipeline */
export const theirs = (...pipeline) => ({ pipeline, output: theirPicture });

export const infernoOnPerf = () =>
  theirs(["inferno-collapse-perf", workload("perf-script.txt")], ["inferno-flamegraph"]);

/** @param {(string | number)[]} cells */
export const printRow = (...cells) => console.log(`| ${cells.join(" | ")} |`);
/** @param {number} bytes */
export const megabytes = (bytes) => `${(bytes / 1e6).toFixed(bytes < 2e7 ? 1 : 0)} MB`;
/** @param {number} time */
export const milliseconds = (time) => `${time.toFixed(0)} ms`;

/** @param {string[]} headings */
export function printHeadings(...headings) {
  console.log();
  printRow(...headings);
  printRow(...headings.map(() => "---"));
}

/**
 * Runs a peer once, and fails unless the total that it finds is ours.
 * @param {string[]} args Those with which we read the same.
 * @param {import("./processes.js").Job} peer
 * @param {() => number} readTotal
 */
export function checkTotal(args, peer, readTotal) {
  cost(ours(...args, "--to=json", "--max-nodes=1", "--top=1"));
  cost(peer);
  const [{ total }, found] = [JSON.parse(readFileSync(ourPicture, "utf8")), readTotal()];
  // inferno's total for the text of perf is 0.15% under the sum of its periods.
  if (!(Math.abs(found / total - 1) < 0.002))
    throw new Error(`${args[0]}: our total is ${total}, the peer's ${found}`);
}

/** @param {RegExp} pattern Its group is a number in what a peer has printed. */
export const printedTotal = (pattern) => () =>
  Number(readFileSync(theirPicture, "utf8").match(pattern)?.[1].replaceAll(",", ""));

export const infernoTotal = printedTotal(/<title>all \(([\d,]+) samples/);

export const RACE_HEADINGS = ["Time", "Peer's", "Times as fast", "Memory", "Peer's", "Share"];

/**
 * Runs two jobs in turn, and returns the cells under those headings.
 * @param {import("./processes.js").Job} job
 * @param {import("./processes.js").Job} peer
 */
export function race(job, peer, runs = RUNS) {
  const [a, b, speedup] = compare(job, peer, runs);
  const times = [milliseconds(a.time), milliseconds(b.time), speedup.toFixed(1)];
  return [...times, megabytes(a.memory), megabytes(b.memory), (a.memory / b.memory).toFixed(2)];
}
