// The text workloads, spliced from a recording in golden/, the same bytes each time.
//
//   node benches/workloads.js FOLDER [--scale N] [--only FILE]

import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { writePieces } from "./other-profilers.js";

const { values, positionals } = parseArgs({
  options: { scale: { type: "string", default: "1" }, only: { type: "string" } },
  allowPositionals: true,
});
const scale = Number(values.scale);

let seed = 1;
/** @param {number} count */
function below(count) {
  seed = (seed * 48271) % 0x7fffffff;
  return seed % count;
}

const flags = ["-q", "golden/shop.perf.xz", "--to=folded", "--root=none"];
const recorded = execFileSync("target/dist/flamesmith", flags, {
  encoding: "utf8",
  maxBuffer: 1e8,
})
  .trimEnd()
  .split("\n")
  .map((line) => line.slice(0, line.lastIndexOf(" ")).replaceAll(" ", "_").split(";"));

/** Outer parts of recorded stacks under others, so that there are many more than were recorded. */
const stacks = Array.from({ length: 20_000 * scale }, () => {
  const [outer, inner] = [recorded[below(recorded.length)], recorded[below(recorded.length)]];
  return [...outer.slice(0, 1 + below(outer.length)), ...inner.slice(below(inner.length))];
});

/** The first stacks are the hottest. */
const sample = () => stacks[below(1 + below(stacks.length))];

/**
 * @param {number} bytes
 * @param {(index: number) => string} piece
 */
function* until(bytes, piece) {
  for (let [index, size] = [0, 0]; size < bytes * scale; index++) {
    const text = piece(index);
    size += text.length;
    yield text;
  }
}

/** @param {number} bytes */
const folded = (bytes) => until(bytes, () => `${sample().join(";")} ${1 + below(20)}\n`);

/** @param {string} name */
const asJava = (name) => `app.Code.${name.replace(/\W/g, "_")}`;

/** @type {Record<string, () => Iterable<string>>} */
const WORKLOADS = {
  "stacks.folded": () => folded(100e6),
  "sorted.folded": () => Array.from(folded(100e6)).sort(),
  "small.folded": () => folded(0.4e6),
  "wide.folded": () =>
    until(
      35e6,
      (n) => `server;dispatch;handler_${(Math.imul(n, 0x9e3779b1) >>> 0).toString(16)} 1\n`,
    ),
  "deep.folded": () => until(10e6, (n) => `${"descend;".repeat(10_000 - (n % 9_000))}leaf 1\n`),
  "perf-script.txt": () =>
    until(300e6, (n) => {
      const frames = sample().map(
        (name, depth) => `\t${(4096 + depth).toString(16)} ${name}+0x10 (/opt/app)\n`,
      );
      return `app ${7 + below(4)} ${(1 + n / 1000).toFixed(6)}: 1000000 cpu-clock:\n${frames.reverse().join("")}\n`;
    }),
  *"hprof.txt"() {
    let traces = 0;
    yield "JAVA PROFILE 1.0.1, created Mon Jan  5 09:30:00 2015\n\n";
    yield* until(50e6, () => {
      const frames = sample().map((name) => `\t${asJava(name)}(Code.java:${name.length})\n`);
      return `TRACE ${++traces}: (thread=1)\n${frames.reverse().join("")}`;
    });
    yield `CPU SAMPLES BEGIN (total = ${traces}) Mon Jan  5 09:30:00 2015\n`;
    for (let id = 1; id <= traces; id++) yield `${id} 0.00% 0.00% 1 ${id} app.Code.run\n`;
    yield "CPU SAMPLES END\n";
  },
  "art-alloc.txt"() {
    const ids = new Map();
    let text = "";
    /** @type {(mark: string, value: string) => number} */
    const id = (mark, value) => {
      if (!ids.has(value)) text += `${mark}${ids.set(value, ids.size).size - 1},${value}\n`;
      return ids.get(value);
    };
    return until(50e6, () => {
      text = "";
      const type = `jthread[main], jclass[Lapp/Type${below(4)}; file: Type.java], size[24, hex: 0x18]`;
      const parts = [type, ...sample().map((name) => `${asJava(name)}()V`)];
      const stack = id("=", parts.map((part) => id("+", part)).join(";"));
      return text + `${stack}\n`.repeat(20);
    });
  },
};

mkdirSync(positionals[0], { recursive: true });
for (const [name, pieces] of Object.entries(WORKLOADS))
  if (!values.only || values.only === name) writePieces(pieces(), join(positionals[0], name));
