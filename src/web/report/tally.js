// Total and self weight per key, by the rules of summary/tally.rs.

/** @import { Sides } from "../viewer/change.js" */
/** @import { Model, Row } from "./model.js" */

/** @typedef {{ total: Sides, self: Sides, samples: number }} Sums */

/** A key is whatever frames have in common: a function, a line, an instruction. */
export class Tally {
  /**
   * @param {Model} model
   * @param {ArrayLike<number>} keys For each frame, or -1.
   */
  constructor(model, keys) {
    this.model = model;
    this.keys = keys;
    const { nodeFrame, nodeParent } = model.profile;
    /** Whether a node has a key that none of its callers has. So recursion counts once. */
    this.isOutermost = new Uint8Array(nodeFrame.length);
    /** @type {Set<number>} */
    const open = new Set();
    for (let node = 1; node < nodeFrame.length; node++) {
      for (let left = node - 1; left !== nodeParent[node]; left = nodeParent[left]) {
        if (this.isOutermost[left]) open.delete(keys[nodeFrame[left]]);
      }
      const key = keys[nodeFrame[node]];
      if (key < 0 || open.has(key)) continue;
      this.isOutermost[node] = 1;
      open.add(key);
    }
    /** These are only used within one sum. */
    this.isReached = new Uint8Array(nodeFrame.length);
    this.before = new Float64Array(nodeFrame.length);
    this.after = new Float64Array(nodeFrame.length);
  }

  /**
   * It takes a step for each node that the rows reach, so many threads cost no more than their stacks.
   * @param {Row[]} rows
   */
  sum(rows) {
    const { keys, isReached, before, after } = this;
    const { nodeFrame, nodeParent } = this.model.profile;
    /** @type {Map<number, Sums>} */
    const sums = new Map();
    /** @param {number} key */
    const sumsOf = (key) => {
      const known = sums.get(key) ?? noSums();
      sums.set(key, known);
      return known;
    };
    // Every node comes after its parent.
    const reached = [];
    for (const { node, isBefore, weight, samples } of rows) {
      const path = [];
      for (let above = node; above > 0 && !isReached[above]; above = nodeParent[above]) {
        isReached[above] = 1;
        path.push(above);
      }
      while (path.length > 0) reached.push(path.pop() ?? 0);
      (isBefore ? before : after)[node] += weight;
      const key = keys[nodeFrame[this.model.innermost(node)]];
      if (key < 0) continue;
      const own = sumsOf(key);
      own.self[isBefore ? "before" : "after"] += weight;
      own.samples += isBefore ? 0 : samples;
    }
    for (const node of reached.reverse()) {
      if (this.isOutermost[node]) {
        const { total } = sumsOf(keys[nodeFrame[node]]);
        total.before += before[node];
        total.after += after[node];
      }
      before[nodeParent[node]] += before[node];
      after[nodeParent[node]] += after[node];
      isReached[node] = before[node] = after[node] = 0;
    }
    return sums;
  }
}

/** @returns {Sums} */
export function noSums() {
  return { total: { before: 0, after: 0 }, self: { before: 0, after: 0 }, samples: 0 };
}
