// The data that a report carries. data.rs, rows.rs and code.rs describe its packed fields.

import { selfNodes } from "../viewer/merge.js";
import { Numbers, Profile } from "../viewer/unpack.js";

/** @import { ChangeScale } from "../viewer/change.js" */
/** @import { Data, Unit } from "../viewer/unpack.js" */
/** @import { CallData } from "./trace.js" */

/**
 * @typedef {{ process: string | null, pid: number | null, thread: string | null, tid: number | null }} Runner
 * @typedef {{ name: string, isBaseline: boolean, nanoseconds: number | null, facts: [string, string][] }} Recording
 * @typedef {[address: string, text: string, file: number | string | null, line: number]} Instruction
 * @typedef {{ length: number, bar: number, cell: number, column: number, first: number, last: number }} Buckets
 */

/**
 * @typedef {object} Metric
 * @property {string} name
 * @property {Unit} unit
 * @property {boolean} isTimed
 * @property {boolean} hasSamples
 * @property {string | null} caveat
 * @property {number | null} selectedShare
 * @property {ChangeScale | null} changeScale
 * @property {import("./views/changes.js").Verdict | null} verdict
 * @property {string} rows
 */

/**
 * @typedef {object} Code
 * @property {{ path: string, lines: [number, string][] }[]} files
 * @property {Instruction[]} instructions
 * @property {number[]} listings
 * @property {string} frames
 * @property {boolean} hasSourceFolders
 */

/**
 * @typedef {object} ReportData
 * @property {Data} picture
 * @property {Recording[]} recordings
 * @property {string[]} warnings
 * @property {Runner[]} threads
 * @property {string[][]} lanes
 * @property {Metric[]} metrics
 * @property {Buckets | null} buckets
 * @property {string} frameFunctions
 * @property {[number, string][]} suffixes
 * @property {Code} code
 * @property {CallData | null} calls
 * @property {string | null} sourceUrl
 * @property {number} leastFunctionShare
 * @property {number} leastChainShare
 * @property {boolean} isReversed
 * @property {boolean} opensAtChart
 * @property {string | null} chartedMetric
 * @property {boolean} showsBefore
 * @property {boolean} showsBoth
 * @property {boolean} sideBySide
 * @property {boolean} isNegated
 */

/**
 * The weight and the samples of one stack and thread: in the bucket that starts at `time`, or spread over `length`.
 * @typedef {{ node: number, thread: number, isBefore: boolean, time: number, length: number, weight: number, samples: number }} Row
 */

/**
 * `name` is that of its frames, and `label` tells it from others of that name in its library.
 * @typedef {{ name: string, bareName: string, label: string, library: string, package: string, frame: number }} Callable
 */

/** @type {Unit} */
export const NANOSECONDS = {
  plural: "nanoseconds",
  singular: "nanosecond",
  multiples: [
    [1, "ns"],
    [1e3, "µs"],
    [1e6, "ms"],
    [1e9, "s"],
  ],
  quantum: "1",
  scale: 0,
};

/**
 * @param {string | null} name
 * @param {number | null} id
 */
function withId(name, id) {
  return name !== null && id !== null ? `${name} (${id})` : String(name ?? id ?? "");
}

export class Model {
  /** @param {ReportData} data */
  constructor(data) {
    this.data = data;
    this.profile = new Profile(data.picture).with({ isMerged: false });
    this.threads = data.threads.map(({ process, pid, thread, tid }) => ({
      process: withId(process, pid),
      thread: withId(thread, tid),
    }));
    /** @type {Callable[]} */
    this.functions = [];
    const { frames } = this.profile;
    /** These are for each frame, and -1 where it has none. */
    /** @type {Int32Array | undefined} */
    this.selfNodes = undefined;
    this.frameFunction = new Int32Array(frames.length);
    this.frameFile = new Int32Array(frames.length);
    this.frameLine = new Int32Array(frames.length);
    this.frameInstruction = new Int32Array(frames.length);
    this.unpackFrames();
    /** @type {Map<Metric, Row[]>} */
    this.knownRows = new Map();
  }

  unpackFrames() {
    const { data, profile } = this;
    const [functions, code] = [this.numbers(data.frameFunctions), this.numbers(data.code.frames)];
    const suffixes = new Map(data.suffixes);
    for (const [index, frame] of profile.frames.entries()) {
      const id = functions.next() - 1;
      this.frameFunction[index] = id;
      this.frameFile[index] = code.next() - 1;
      this.frameLine[index] = code.next();
      this.frameInstruction[index] = code.next() - 1;
      if (id < 0 || this.functions[id]) continue;
      const [name, library] = [
        profile.names[frame.name],
        data.picture.comparison ? "" : frame.module,
      ];
      this.functions[id] = {
        name,
        bareName: profile.bareName(frame.name),
        label: name + (suffixes.get(id) ?? ""),
        library,
        package: data.picture.packages[frame.package]?.name ?? "",
        frame: index,
      };
    }
  }

  /**
   * The same functions in other stacks, which are in preorder.
   * @param {Int32Array<ArrayBuffer>} nodeFrame
   * @param {Int32Array<ArrayBuffer>} nodeParent
   * @returns {Model}
   */
  withNodes(nodeFrame, nodeParent) {
    const profile = this.profile.with({ nodeFrame, nodeParent });
    return Object.assign(Object.create(Model.prototype), this, { profile });
  }

  /** @param {string} packed */
  numbers(packed) {
    return new Numbers(packed, this.data.picture.alphabet);
  }

  /** @param {Metric} metric */
  rowsOf(metric) {
    let rows = this.knownRows.get(metric);
    if (rows) return rows;
    rows = [];
    for (let numbers = this.numbers(metric.rows), node = 0; numbers.hasMore(); ) {
      node += numbers.next();
      const who = numbers.next();
      const [when, weight, samples] = [numbers.next(), numbers.next(), numbers.next()];
      const [offset, length] = when % 2 ? [numbers.next(), numbers.next()] : [0, 0];
      const time = Math.floor(when / 2) * (this.data.buckets?.length ?? 0) + offset;
      rows.push({
        node,
        thread: who >> 1,
        isBefore: (who & 1) === 1,
        time,
        length,
        weight,
        samples,
      });
    }
    this.knownRows.set(metric, rows);
    return rows;
  }

  /**
   * The node in which the weight of a stack was spent. A thread on top of it only says whose it is.
   * @param {number} node
   */
  innermost(node) {
    const { nodeFrame, nodeParent } = this.profile;
    this.selfNodes ??= selfNodes(this.profile, { frame: nodeFrame, parent: nodeParent }, false);
    return this.selfNodes[node];
  }

  /** @param {number} node */
  functionAt(node) {
    return this.frameFunction[this.profile.nodeFrame[node]];
  }

  /**
   * The link to a function's source, if the report was given a template.
   * @param {Callable} callable
   */
  sourceUrl({ bareName }) {
    return this.data.sourceUrl?.replaceAll("{name}", () => encodeURIComponent(bareName));
  }
}

/**
 * What was taken as the user's code, in the words of the picture's caption.
 * @param {Model} model
 */
export function ownCodeNote({ profile }) {
  return profile.data.notes.find((note) => note.startsWith("own code: ")) ?? "";
}
