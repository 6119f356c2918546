// Merging the stored stacks into the tree that is shown.

/** @import { Profile } from "./unpack.js" */

/**
 * Which tree to make of the stacks.
 * @typedef {object} Perspective
 * @property {boolean} bottomUp
 * @property {string} pivot If not empty, only this function's callees are shown, or its callers.
 */

/**
 * A tree in which parents come before their children, in no other order.
 * @typedef {object} Merged
 * @property {ArrayLike<number>} frame
 * @property {ArrayLike<number>} parent
 * @property {ArrayLike<number>} own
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
    this.own = [0];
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
      this.own.push(0);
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
function totalsOf(parent, own) {
  const totals = Float64Array.from(own);
  for (let node = totals.length - 1; node > 0; node--) totals[parent[node]] += totals[node];
  return totals;
}

/**
 * Merges each stack from its first pivot onwards.
 * @param {Profile} profile
 * @param {Float64Array} weights
 * @param {(stored: number) => boolean} isPivot
 */
function mergeForwards(profile, weights, isPivot) {
  const merger = new Merger(profile);
  const totals = totalsOf(profile.nodeParent, weights);
  for (let stored = 1; stored < weights.length; stored++) {
    const above = merger.ending[profile.nodeParent[stored]];
    if (above < 0 && !isPivot(stored)) continue;
    const node = merger.child(Math.max(above, 0), stored, totals[stored]);
    merger.ending[stored] = node;
    merger.own[node] += weights[stored];
  }
  return merger;
}

/**
 * Merges each stack from its last pivot back to the root.
 * @param {Profile} profile
 * @param {Float64Array} weights
 * @param {(stored: number) => boolean} isPivot
 */
function mergeBackwards(profile, weights, isPivot) {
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
        node = merger.child(node, caller, gathered[stored]);
      }
      if (steps > MAX_STEPS) throw new RangeError("These stacks are too many to turn around here");
      merger.own[node] += gathered[stored];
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
function merge(profile, weights, { bottomUp, pivot }) {
  /** @param {number} stored */
  const isPivot = (stored) =>
    !pivot || profile.names[profile.frames[profile.nodeFrame[stored]].name] === pivot;
  if (bottomUp !== profile.data.reversed) return mergeBackwards(profile, weights, isPivot);
  if (pivot) return mergeForwards(profile, weights, isPivot);
  return { frame: profile.nodeFrame, parent: profile.nodeParent, own: weights, ending: null };
}

/** The tree that is shown, as flat arrays in preorder. It has no node of weight 0 but the root. */
export class Tree {
  /**
   * @param {Profile} profile
   * @param {Float64Array} weights The own weight of each stored node.
   * @param {Perspective} perspective
   * @param {boolean} byWeight
   */
  constructor(profile, weights, perspective, byWeight) {
    this.profile = profile;
    this.merged = merge(profile, weights, perspective);
    const totals = totalsOf(this.merged.parent, this.merged.own);
    this.count = totals.reduce((count, total) => count + Number(total > 0), 0) || 1;
    this.frame = new Int32Array(this.count);
    this.name = new Int32Array(this.count);
    this.parent = new Int32Array(this.count);
    this.depth = new Int32Array(this.count);
    /** The first node after each one's subtree. */
    this.end = new Int32Array(this.count);
    this.start = new Float64Array(this.count);
    this.width = new Float64Array(this.count);
    /** Each node's index in `merged`. */
    this.origin = new Int32Array(this.count);
    /** The other way round, or -1. */
    this.position = new Int32Array(totals.length).fill(-1);
    /** @type {Int32Array | undefined} */
    this.hashes = undefined;
    this.flatten(totals, byWeight);
  }

  /**
   * @param {Float64Array} totals
   * @param {boolean} byWeight
   */
  flatten(totals, byWeight) {
    const { frame, parent, own } = this.merged;
    const firstChild = new Int32Array(totals.length);
    const nextSibling = new Int32Array(totals.length);
    for (let node = 1; node < totals.length; node++) {
      if (totals[node] === 0) continue;
      nextSibling[node] = firstChild[parent[node]];
      firstChild[parent[node]] = node;
    }
    const { frames } = this.profile;
    /** @type {(a: number, b: number) => number} */
    const lastFirst = (a, b) =>
      (byWeight && totals[a] - totals[b]) || frames[frame[b]].name - frames[frame[a]].name;

    // Where the next child of each node starts.
    const cursor = new Float64Array(this.count);
    const pending = [0];
    for (let index = 0; index < this.count; index++) {
      const node = pending.pop() ?? 0;
      const above = index > 0 ? this.position[parent[node]] : -1;
      this.position[node] = index;
      this.origin[index] = node;
      this.frame[index] = frame[node];
      this.name[index] = frames[frame[node]].name;
      this.parent[index] = above;
      this.width[index] = totals[node];
      this.end[index] = index + 1;
      if (above >= 0) {
        this.depth[index] = this.depth[above] + 1;
        this.start[index] = cursor[above];
        cursor[above] += totals[node];
      }
      cursor[index] = this.start[index] + (byWeight ? 0 : own[node]);
      const children = [];
      for (let child = firstChild[node]; child > 0; child = nextSibling[child])
        children.push(child);
      for (const child of children.sort(lastFirst)) pending.push(child);
    }
    for (let index = this.count - 1; index > 0; index--) {
      this.end[this.parent[index]] = Math.max(this.end[this.parent[index]], this.end[index]);
    }
  }

  /** @param {number} node */
  frameOf(node) {
    return this.profile.frames[this.frame[node]];
  }

  /** @param {number} node */
  nameOf(node) {
    return this.profile.names[this.name[node]];
  }

  /**
   * A node's name as its label spells it: `java.util.List.size` for `java/util/List:::size`.
   * @param {number} node
   */
  spellingOf(node) {
    return this.profile.respellings.get(this.name[node]) ?? this.nameOf(node);
  }

  /**
   * Whether a node is a function, and not the root or omitted calls.
   * @param {number} node
   */
  isFunction(node) {
    return this.name[node] < this.profile.rootName;
  }

  /**
   * The node at which a stored stack ends, or -1 if it isn't shown.
   * @param {number} stored
   */
  endingOf(stored) {
    const node = this.merged.ending ? this.merged.ending[stored] : stored;
    return node < 0 ? -1 : this.position[node];
  }

  /**
   * A short text for a link. It depends only on the names that lead to the node, so it survives
   * sorting and filtering, and holds for a picture of another recording too.
   * @param {number} node
   */
  idOf(node) {
    return `${this.depth[node]}.${(this.pathHashes()[node] >>> 0).toString(36)}`;
  }

  /**
   * The node with this id, or -1.
   * @param {string} id
   */
  find(id) {
    const [depthText, hashText] = id.split(".");
    const [depth, hash] = [Number(depthText), Number.parseInt(hashText, 36) | 0];
    const hashes = this.pathHashes();
    let node = hashes.indexOf(hash);
    while (node >= 0 && this.depth[node] !== depth) node = hashes.indexOf(hash, node + 1);
    return node;
  }

  pathHashes() {
    if (this.hashes) return this.hashes;
    const nameHashes = nameHashesOf(this.profile);
    this.hashes = new Int32Array(this.count);
    for (let node = 1; node < this.count; node++) {
      const above = this.hashes[this.parent[node]];
      this.hashes[node] = mix((above << 13) | (above >>> 19), nameHashes[this.name[node]]);
    }
    return this.hashes;
  }
}

/**
 * One step of FNV-1a. Saved links depend on it.
 * @param {number} hash
 * @param {number} value
 */
function mix(hash, value) {
  return Math.imul(hash ^ value, 0x01000193);
}

/** @type {WeakMap<Profile, Int32Array>} */
const knownNameHashes = new WeakMap();

/** @param {Profile} profile */
function nameHashesOf(profile) {
  let hashes = knownNameHashes.get(profile);
  if (hashes) return hashes;
  hashes = new Int32Array(profile.names.length);
  for (const [index, name] of profile.names.entries()) {
    // A kernel function and a library's can have the same name, and then stand side by side.
    let hash = name === profile.names[index - 1] ? hashes[index - 1] : 0x811c9dc5;
    for (let at = 0; at < name.length; at++) hash = mix(hash, name.charCodeAt(at));
    hashes[index] = hash;
  }
  knownNameHashes.set(profile, hashes);
  return hashes;
}
