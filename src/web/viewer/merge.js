// Merging the stored stacks anew: from their innermost frames, or from one function.

/** @import { Profile } from "./unpack.js" */

/**
 * Which tree to make of the stacks.
 * @typedef {object} Perspective
 * @property {boolean} bottomUp
 * @property {boolean} [hidesPlatform] Whether the platform's time falls to the code that called it.
 * @property {string} pivot If not empty, only this function's callees are shown, or its callers.
 */

/**
 * A tree in which parents come before their children, in no other order.
 * @typedef {object} Merged
 * @property {ArrayLike<number>} frame
 * @property {ArrayLike<number>} parent
 * @property {Int32Array | null} ending Where each stored stack ends, or -1. Null if nothing moved.
 */

/** Turning stacks around takes a step per frame. Beyond this many, the page would seem to hang. */
const MAX_STEPS = 5_000_000;

/** Builds a tree in which each parent has one child per name. */
class Merger {
  /** @param {Profile} profile */
  constructor(profile) {
    this.profile = profile;
    this.frame = [profile.nodeFrame[0]];
    this.parent = [-1];
    this.ending = new Int32Array(profile.nodeFrame.length).fill(-1);
    /** The weight of the part whose frame each node shows. */
    this.heaviest = [0];
    /** @type {Map<number, number>} */
    this.children = new Map();
  }

  /**
   * The child of `parent` that the stored node `stored` merges into.
   * @param {number} parent
   * @param {number} stored
   * @param {number} weight
   */
  child(parent, stored, weight) {
    const frame = this.profile.nodeFrame[stored];
    const key = parent * this.profile.names.length + this.profile.frames[frame].name;
    let node = this.children.get(key);
    if (node === undefined) {
      node = this.frame.length;
      this.children.set(key, node);
      this.frame.push(frame);
      this.parent.push(parent);
      this.heaviest.push(weight);
    } else if (weight > this.heaviest[node]) {
      this.frame[node] = frame;
      this.heaviest[node] = weight;
    }
    return node;
  }
}

/**
 * Each node's weight with that of all its descendants.
 * @param {ArrayLike<number>} parent
 * @param {ArrayLike<number>} own
 */
export function totalsOf(parent, own) {
  const totals = Float64Array.from(own);
  for (let node = totals.length - 1; node > 0; node--) totals[parent[node]] += totals[node];
  return totals;
}

/**
 * Merges each stack from its first pivot onwards.
 * @param {Profile} profile
 * @param {Float64Array} weights
 * @param {(stored: number) => boolean} isPivot
 * @param {Uint8Array} [isHidden]
 */
function mergeForwards(profile, weights, isPivot, isHidden) {
  const merger = new Merger(profile);
  const totals = totalsOf(profile.nodeParent, weights);
  for (let stored = 1; stored < weights.length; stored++) {
    const above = merger.ending[profile.nodeParent[stored]];
    if (totals[stored] === 0 || (above < 0 && !isPivot(stored))) continue;
    merger.ending[stored] = isHidden?.[stored]
      ? above
      : merger.child(Math.max(above, 0), stored, totals[stored]);
  }
  return merger;
}

/**
 * Merges each stack from its last pivot back to the root.
 * @param {Profile} profile
 * @param {Float64Array} weights
 * @param {(stored: number) => boolean} isPivot
 * @param {Uint8Array} [isHidden]
 */
function mergeBackwards(profile, weights, isPivot, isHidden) {
  const merger = new Merger(profile);
  const lastPivot = new Int32Array(weights.length);
  const gathered = new Float64Array(weights.length);
  for (let stored = 1; stored < weights.length; stored++) {
    lastPivot[stored] = isPivot(stored) ? stored : lastPivot[profile.nodeParent[stored]];
    gathered[lastPivot[stored]] += weights[stored];
  }
  let steps = 0;
  for (let stored = 1; stored < weights.length; stored++) {
    if (lastPivot[stored] !== stored) {
      merger.ending[stored] = merger.ending[lastPivot[stored]];
    } else if (gathered[stored] > 0) {
      let node = 0;
      for (let caller = stored; caller > 0; caller = profile.nodeParent[caller], steps++) {
        if (!isHidden?.[caller]) node = merger.child(node, caller, gathered[stored]);
      }
      if (steps > MAX_STEPS) throw new RangeError("These stacks are too many to turn around here");
      merger.ending[stored] = node;
    }
  }
  return merger;
}

/**
 * @param {Profile} profile
 * @param {Float64Array} weights
 * @param {Perspective} perspective
 * @returns {Merged}
 */
export function merge(profile, weights, { bottomUp, pivot, hidesPlatform }) {
  const isHidden = hidesPlatform ? profile.calledPlatform() : undefined;
  const isNamed = pivot
    ? Uint8Array.from(profile.names, (name, index) =>
        Number(name === pivot || profile.bareName(index) === pivot),
      )
    : undefined;
  /** @param {number} stored */
  const isPivot = (stored) => {
    const frame = profile.nodeFrame[stored];
    return (
      !isHidden?.[stored] &&
      (!isNamed ||
        (isNamed[profile.frames[frame].name] === 1 && (profile.isPivotFrame?.(frame) ?? true)))
    );
  };
  if (bottomUp !== profile.data.reversed)
    return mergeBackwards(profile, weights, isPivot, isHidden);
  if (pivot || isHidden || !profile.isMerged)
    return mergeForwards(profile, weights, isPivot, isHidden);
  return { frame: profile.nodeFrame, parent: profile.nodeParent, ending: null };
}

/**
 * The own weight of each merged node, given that of each stored one.
 * @param {Merged} merged
 * @param {Float64Array} weights
 */
export function gather({ frame, ending }, weights) {
  if (!ending) return weights;
  const own = new Float64Array(frame.length);
  for (let stored = 0; stored < weights.length; stored++) {
    if (ending[stored] >= 0) own[ending[stored]] += weights[stored];
  }
  return own;
}

/**
 * Whether a frame says whose weight a sample is, and not where it was spent.
 * @param {Profile} profile
 * @param {number} frame
 */
export function isLabel({ data, frames }, frame) {
  const kind = data.kinds[frames[frame].kind];
  return kind === "allocated type" || kind === "thread";
}

/**
 * For each node, the one that has the self weight of the stacks that end there, by the rule of
 * tree/self_weight.rs.
 * @param {Profile} profile
 * @param {{ frame: ArrayLike<number>, parent: ArrayLike<number> }} nodes
 * @param {boolean} isReversed
 * @param {Uint8Array} [isHidden]
 */
export function selfNodes(profile, { frame, parent }, isReversed, isHidden) {
  const [code, holders] = [0, 0].map(() => new Int32Array(frame.length));
  for (let node = 1; node < frame.length; node++) {
    const above = parent[node];
    const own = isLabel(profile, frame[node]) || isHidden?.[node] ? 0 : node;
    code[node] = isReversed ? code[above] || own : own || code[above];
    holders[node] = code[node] || (isReversed && holders[above]) || node;
  }
  return holders;
}
