// Large files in the formats of other profilers, all with the stacks of one folded workload.

import { closeSync, openSync, readFileSync, writeSync } from "node:fs";

const JSON_BYTES = 150e6;

/**
 * @typedef {{ frames: string[], weight: number }} Stack
 * @typedef {{ id: number, name: string, total: number, own: number, callees: Map<string, Call> }} Call
 * @typedef {(stacks: Stack[]) => Iterable<string>} Format
 */

/**
 * @param {Format} format
 * @param {string} folded
 * @param {string} path
 */
export function convert(format, folded, path) {
  const lines = readFileSync(folded, "utf8").trimEnd().split("\n");
  const stacks = lines.map((line) => {
    const space = line.lastIndexOf(" ");
    return { frames: line.slice(0, space).split(";"), weight: Number(line.slice(space)) };
  });
  return writePieces(format(stacks), path);
}

/**
 * @param {Iterable<string>} pieces
 * @param {string} path
 */
export function writePieces(pieces, path) {
  const file = openSync(path, "w");
  let text = "";
  for (const piece of pieces) {
    text += piece;
    if (text.length < 1e6) continue;
    writeSync(file, text);
    text = "";
  }
  writeSync(file, text);
  closeSync(file);
  return path;
}

/**
 * The merged tree in preorder, each call with its depth.
 * @param {Stack[]} stacks
 * @returns {Iterable<[Call, number]>}
 */
function* calls(stacks) {
  let count = 0;
  /** @type {(name: string) => Call} */
  const named = (name) => ({ id: ++count, name, total: 0, own: 0, callees: new Map() });
  const root = named("(root)");
  for (const { frames, weight } of stacks) {
    let call = root;
    call.total += weight;
    for (const name of frames) {
      const callee = call.callees.get(name) ?? named(name);
      call.callees.set(name, callee);
      call = callee;
      call.total += weight;
    }
    call.own += weight;
  }
  /** @type {[Call, number][]} */
  const pending = [[root, 0]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    yield next;
    for (const callee of next[0].callees.values()) pending.push([callee, next[1] + 1]);
  }
}

/** @type {Format} */
export function* dtrace(stacks) {
  yield "CPU     ID                    FUNCTION:NAME\n  0  64091                        :tick-60s\n\n";
  for (const [index, { frames, weight }] of stacks.entries()) {
    yield "\n";
    for (const [depth, name] of frames.toReversed().entries())
      yield `              app\`${name}+0x${((depth ? name.length : index) % 4096).toString(16)}\n`;
    yield `${String(weight).padStart(17)}\n`;
  }
}

/** @type {Format} */
export function* macosSample(stacks) {
  yield "Analysis of sampling app (pid 1) every 1 millisecond\n\nCall graph:\n";
  for (const [{ id, name, total }, depth] of calls(stacks)) {
    const text = depth ? `${name}  (in app) + ${id % 999}  [0x${id.toString(16)}]` : "Thread_1";
    yield `    ${"+ ".repeat(depth)}${total} ${text}\n`;
  }
  yield "\nTotal number in stack (recursive counted multiple, when >=5):\n";
}

/**
 * Repeats what `pieces` gives until that comes to the size of a large JSON file.
 * @param {() => Iterable<string>} pieces
 */
function* repeated(pieces) {
  for (let bytes = 0; ; ) {
    for (const piece of pieces()) {
      yield piece;
      bytes += piece.length;
      if (bytes > JSON_BYTES) return;
    }
  }
}

/** @type {Format} */
export function* traceEvents(stacks) {
  let ts = 0;
  yield "[\n";
  yield* repeated(function* () {
    for (const { frames } of stacks) {
      /** @type {(ph: string) => (name: string) => string} */
      const event = (ph) => (name) =>
        `${JSON.stringify({ ph, name, pid: 1, tid: 1, ts: ts++ })},\n`;
      yield frames.map(event("B")).join("") + frames.toReversed().map(event("E")).join("");
    }
  });
  yield "{}]";
}

/** @param {Stack[]} stacks */
export function* cpuProfile(stacks, size = JSON_BYTES) {
  const sampled = [];
  let bytes = 0;
  for (const [{ id, name, own, callees }, depth] of calls(stacks)) {
    const callFrame = { functionName: name, url: "file:///app.js", lineNumber: name.length };
    const children = Array.from(callees.values(), (callee) => callee.id);
    const node = `${depth ? "," : '{"nodes":['}${JSON.stringify({ id, callFrame, children })}`;
    if (own > 0) sampled.push(id);
    bytes += node.length;
    yield node;
  }
  const [ids, deltas] = [sampled.join(), sampled.map((id) => 950 + (id % 100)).join()];
  const repeats = Math.ceil((size - bytes) / (ids.length + deltas.length));
  for (const [key, numbers] of Object.entries({ samples: ids, timeDeltas: deltas })) {
    yield `],"${key}":[${numbers}`;
    for (let index = 1; index < repeats; index++) yield `,${numbers}`;
  }
  yield "]}";
}

/** @type {Format} */
export function* speedscope(stacks) {
  const names = [...new Set(stacks.flatMap(({ frames }) => frames))];
  const indices = new Map(names.map((name, index) => [name, index]));
  const samples = stacks.map(({ frames }) => `[${frames.map((name) => indices.get(name))}]`);
  let count = 0;
  yield '{"profiles":[{"type":"sampled","unit":"seconds","startValue":0,"samples":[';
  yield* repeated(function* () {
    for (const sample of samples) yield count++ ? `,${sample}` : sample;
  });
  yield `],"weights":[${Array(count).fill(0.01)}]}],`;
  yield `"shared":${JSON.stringify({ frames: names.map((name) => ({ name })) })}}`;
}

/** @type {Format} */
export function* firefox(stacks) {
  const names = [...new Set(stacks.flatMap(({ frames }) => frames))];
  const indices = new Map(names.map((name, index) => [name, index]));
  /** @type {Record<string, (number | null | undefined)[]>} */
  const [stackTable, { path, sampled }] = [
    { frame: [], prefix: [] },
    { path: [], sampled: [] },
  ];
  for (const [{ name, own }, depth] of calls(stacks)) {
    if (depth === 0) continue;
    path[depth] = stackTable.frame.push(indices.get(name)) - 1;
    stackTable.prefix.push(path[depth - 1] ?? null);
    if (own > 0) sampled.push(path[depth]);
  }
  const each = [...indices.values()];
  const tables = {
    stackTable,
    frameTable: { func: each },
    funcTable: { name: each },
    stringArray: names,
  };
  yield `{"meta":{"preprocessedProfileVersion":55},"threads":[${JSON.stringify(tables).slice(0, -1)}`;
  const columns = {
    stack: sampled.join(),
    timeDeltas: sampled.map((_, n) => (950 + (n % 100)) / 1000).join(),
  };
  const repeats = Math.ceil(JSON_BYTES / (columns.stack.length + columns.timeDeltas.length));
  yield ',"samples":{"weightType":"samples"';
  for (const [key, numbers] of Object.entries(columns))
    yield `,"${key}":[${Array(repeats).fill(numbers)}]`;
  yield "}}]}";
}
