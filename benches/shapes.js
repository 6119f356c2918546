// Inputs whose shape, and not their size, can make the work grow.

import { statSync } from "node:fs";
import { join } from "node:path";
import * as bench from "./bench.js";
import { writePieces } from "./other-profilers.js";
import { cost } from "./processes.js";

/** @type {<T>(count: number, item: (index: number) => T) => T[]} */
const times = (count, item) => Array.from({ length: count }, (_, index) => item(index));

/** @type {(index: number, count: number) => number} */
const scattered = (index, count) => (Math.imul(index ^ (index >>> 5), 0x9e3779b1) >>> 8) % count;

/**
 * Calls with arguments, three deep on eight threads, in the order in which they end.
 * @param {number} count
 */
export function* compilerTrace(count) {
  for (let n = 0; n < count; n++) {
    const [level, group] = [n % 3, Math.floor(n / 3)];
    const name =
      ["InstantiateClass", "InstantiateFunction", "ParseClass"][level] + scattered(n, 40);
    const detail = `std::vector<shop::Item${scattered(n, 5000)}, std::allocator<shop::Item>>`;
    const [ts, dur] = [100 * group + 20 - 10 * level, 20 + 25 * level];
    const event = { pid: 4100, tid: 4100 + (group % 8), ph: "X", ts, dur, name, args: { detail } };
    yield (n ? "," : '{"traceEvents":[') + JSON.stringify(event);
  }
  yield "]}";
}

/** @param {number} count */
function deepSamples(count) {
  /** @type {(id: number, functionName: string, children: number[]) => object} */
  const node = (id, functionName, children) => ({ id, callFrame: { functionName }, children });
  const calls = times(2000, (n) => node(2 + n, `f${n}`, n % 100 < 99 ? [3 + n] : []));
  const nodes = [
    node(
      1,
      "(root)",
      times(20, (n) => 2 + 100 * n),
    ),
    ...calls,
  ];
  const samples = times(count, (n) => 101 + 100 * scattered(n, 20));
  return [JSON.stringify({ nodes, samples, timeDeltas: samples.map(() => 1000) })];
}

/** @param {number} count */
const longThreads = (count) => [
  JSON.stringify(times(count, (tid) => ({ ph: "X", name: "run", tid, ts: 0, dur: 1e6 }))),
];

/** @param {number} count */
const manyEvents = (count) =>
  times(
    count,
    (n) => `app 1/1 ${(1 + n / 1000).toFixed(6)}: 1000 ev${n}:\n\t10 f${n % 50} (/opt/app)\n\n`,
  );

export function shapes() {
  const path = join(bench.scratch, "shape");
  /** @type {[string, () => Iterable<string>, ...string[]][]} */
  const cases = [
    ["1,000,000 samples, 100 deep", () => deepSamples(1e6), "--flamechart", "--to=html"],
    ["10,000 threads that last", () => longThreads(1e4), "--to=html"],
    ["10,000 events", () => manyEvents(1e4), "--to=svg", "--to=html"],
    ["100,000 events", () => manyEvents(1e5), "--to=svg", "--to=html"],
  ];
  bench.printHeadings("Shape", "Output", "Time", "Memory", "File");
  for (const [name, pieces, ...flags] of cases) {
    writePieces(pieces(), path);
    for (const flag of flags) {
      const { time, memory } = cost(bench.ours(path, flag));
      const sizes = [memory, statSync(bench.ourPicture).size].map(bench.megabytes);
      bench.printRow(name, flag, bench.milliseconds(time), ...sizes);
    }
  }
}
