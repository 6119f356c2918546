// Timing whole processes, and finding their peak memory.

import { spawnSync } from "node:child_process";

/**
 * Commands joined by pipes, and the file that the last one writes to.
 * @typedef {{ pipeline: string[][], output: string }} Job
 * @typedef {{ time: number, memory: number }} Cost
 */

/** @param {number[]} values */
export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** @param {string} word */
const quoted = (word) => `'${word.replaceAll("'", "'\\''")}'`;

/**
 * Runs a job once. Its memory is the sum of its processes' peaks.
 * @param {Job} job
 * @returns {Cost}
 */
export function cost({ pipeline, output }) {
  const commands = pipeline.map(
    (words) => `/usr/bin/time -f 'peak %M' ${words.map(quoted).join(" ")}`,
  );
  const script = `set -o pipefail; TIMEFORMAT='wall %3R'; time ${commands.join(" | ")} > ${quoted(output)}`;
  const { status, stderr } = spawnSync("bash", ["-c", script], { encoding: "utf8" });
  if (status !== 0) throw new Error(`${script}\n${stderr}`);
  const peaks = Array.from(
    stderr.matchAll(/^peak (\d+)$/gm),
    ([, kibibytes]) => Number(kibibytes) * 1024,
  );
  return {
    time: Number(stderr.match(/^wall (.*)$/m)?.[1]) * 1000,
    memory: peaks.reduce((sum, peak) => sum + peak),
  };
}

/**
 * Runs two jobs in turn, so that both see the same machine. A single run gets no warm-up.
 * @param {Job} ours
 * @param {Job} theirs
 * @param {number} runs
 * @returns {[Cost, Cost, number]} The median costs, and the median of their time over ours.
 */
export function compare(ours, theirs, runs) {
  const pairs = Array.from({ length: runs + Number(runs > 1) }, () => [
    cost(ours),
    cost(theirs),
  ]).slice(-runs);
  /** @param {number} side */
  const typical = (side) => ({
    time: median(pairs.map((pair) => pair[side].time)),
    memory: median(pairs.map((pair) => pair[side].memory)),
  });
  return [typical(0), typical(1), median(pairs.map(([a, b]) => b.time / a.time))];
}
