// The tree that is shown.

import { fold, stripLabels } from "./fold.js";
import { gather, merge, selfNodes, totalsOf } from "./merge.js";

/** @import { Perspective } from "./merge.js" */
/** @import { Profile, Weights } from "./unpack.js" */

/**
 * The own weights that give the stored nodes their widths.
 * @param {Profile} profile
 * @param {Weights} weights
 * @param {{ showsBefore?: boolean, showsBoth?: boolean }} choices
 */
export function widthsOf(profile, { after, before }, { showsBefore, showsBoth }) {
  if (!before || !(showsBefore || showsBoth)) return after;
  return showsBefore
    ? before
    : scaled(profile, before).map((weight, stored) => weight + after[stored]);
}

/**
 * A baseline's weights after any normalising. The running sum is rounded, since many light stacks
 * could each round to nothing.
 * @param {Profile} profile
 * @param {Float64Array} before
 */
export function scaled({ data }, before) {
  const factor = data.comparison?.factor ?? 1;
  let sum = 0;
  return before.map((weight) => {
    const earlier = Math.round(sum * factor);
    sum += weight;
    return factor === 1 ? weight : Math.round(sum * factor) - earlier;
  });
}

/** Flat arrays in preorder. It has no node of weight 0 but the root. */
export class Tree {
  /**
   * @param {Profile} profile
   * @param {Weights} weights
   * @param {Perspective & { byWeight?: boolean, showsBefore?: boolean, showsBoth?: boolean, folds?: boolean, opened?: string[] }} choices
   */
  constructor(profile, { after, before }, choices) {
    this.profile = profile;
    const both = before ? after.map((weight, stored) => weight + before[stored]) : after;
    const perspective = profile.spans ? { bottomUp: profile.data.reversed, pivot: "" } : choices;
    /** The stacks with every frame. */
    this.whole = merge(profile, both, perspective);
    this.folded = choices.folds ? fold(profile, this.whole, both, choices.opened ?? []) : undefined;
    this.merged = this.folded?.merged ?? this.whole;
    const holders = selfNodes(profile, this.whole, perspective.bottomUp);
    /** @param {Float64Array} weights */
    const weigh = (weights) => {
      const [own, inWhole] = [gather(this.merged, weights), gather(this.whole, weights)];
      const self = new Float64Array(own.length);
      for (let node = 0; node < inWhole.length; node++) {
        const holder = this.folded?.selfHolder[holders[node]] ?? holders[node];
        if (holder >= 0) self[holder] += inWhole[node];
      }
      return { inWhole, own, self, totals: totalsOf(this.merged.parent, own) };
    };
    /** These weights are by the indices of `merged`. */
    this.after = weigh(after);
    this.before = before && weigh(before);
    const widths = widthsOf(profile, { after, before }, choices);
    this.shown = widths === after ? this.after : weigh(widths);
    const totals = profile.spans?.width ?? this.shown.totals;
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
    this.flatten(totals, choices.byWeight === true);
  }

  /**
   * @param {Float64Array} totals
   * @param {boolean} byWeight
   */
  flatten(totals, byWeight) {
    const [{ frame, parent }, { own }] = [this.merged, this.shown];
    const firstChild = new Int32Array(totals.length);
    const nextSibling = new Int32Array(totals.length);
    for (let node = 1; node < totals.length; node++) {
      if (totals[node] === 0) continue;
      nextSibling[node] = firstChild[parent[node]];
      firstChild[parent[node]] = node;
    }
    const { frames, spans } = this.profile;
    /** @param {number} node */
    const runOf = (node) => this.folded?.strips.get(node)?.run ?? "";
    /** @type {(a: number, b: number) => number} */
    const lastFirst = spans
      ? (a, b) => b - a
      : (a, b) =>
          (byWeight && totals[a] - totals[b]) ||
          frames[frame[b]].name - frames[frame[a]].name ||
          (runOf(a) < runOf(b) ? 1 : -1);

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
      if (spans) this.start[index] = spans.start[node];
      // All that the root has of its own is the room that `--total` leaves at the right.
      cursor[index] = this.start[index] + (byWeight || index === 0 ? 0 : own[node]);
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
    return this.labelsOf(node)?.[0] ?? this.profile.names[this.name[node]];
  }

  /** @param {number} node */
  stripAt(node) {
    return this.folded?.strips.get(this.origin[node]);
  }

  /**
   * The labels of a strip or a pool of threads, from the longest to the shortest.
   * @param {number} node
   */
  labelsOf(node) {
    const [strip, pool] = [this.stripAt(node), this.folded?.pools.get(this.origin[node])];
    if (strip) return stripLabels(strip);
    return pool && pool.threads > 1 ? [`${pool.name} ×${pool.threads}`, pool.name] : undefined;
  }

  /**
   * The node that shows one of the whole tree, or that it is folded into. It is -1 if there is none.
   * @param {number} node
   */
  holderOf(node) {
    return this.position[this.folded?.holder[node] ?? node];
  }

  /**
   * A node's name as its label spells it: `java.util.List.size` for `java/util/List:::size`.
   * @param {number} node
   */
  spellingOf(node) {
    return this.profile.respellings.get(this.name[node]) ?? this.nameOf(node);
  }

  /**
   * Whether a node is a function, and not the root, a lane or omitted calls.
   * @param {number} node
   */
  isFunction(node) {
    return this.name[node] < this.profile.rootName && !this.isBackdrop(node);
  }

  /**
   * Whether a node is a chart's root or one of its lanes, whose width is no weight.
   * @param {number} node
   */
  isBackdrop(node) {
    const { chart } = this.profile.data;
    return chart !== null && this.depth[node] <= Number(chart.hasLanes);
  }

  /**
   * The weights of some siblings on both sides of a comparison.
   * @param {number[]} nodes
   * @param {"self" | "totals"} part
   */
  sidesOf(nodes, part) {
    /** @param {Float64Array | undefined} weights */
    const sum = (weights) =>
      nodes.reduce((sum, node) => sum + (weights?.[this.origin[node]] ?? 0), 0);
    return { before: sum(this.before?.[part]), after: sum(this.after[part]) };
  }

  /**
   * The weight on each side of the stacks that have one of these frames, whether or not they are drawn.
   * @param {Uint8Array} frames
   */
  sidesWith(frames) {
    const { frame, parent } = this.whole;
    const isWithin = new Uint8Array(frame.length);
    const sides = { before: 0, after: 0, isAnyHidden: false };
    for (let node = 1; node < frame.length; node++) {
      isWithin[node] = isWithin[parent[node]] | frames[frame[node]];
      if (!isWithin[node]) continue;
      sides.before += this.before?.inWhole[node] ?? 0;
      sides.after += this.after.inWhole[node];
      const holder = this.folded?.holder[node] ?? node;
      const total = (this.before?.totals[holder] ?? 0) + this.after.totals[holder];
      sides.isAnyHidden ||= !isWithin[parent[node]] && total > 0 && this.position[holder] < 0;
    }
    return sides;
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
   * The node that shows a stored one's own frame, or -1. The stacks of a hidden frame end in its caller.
   * @param {number} stored
   */
  showing(stored) {
    const [node, { frames, nodeFrame }] = [this.endingOf(stored), this.profile];
    return node > 0 && this.name[node] === frames[nodeFrame[stored]].name ? node : -1;
  }

  /**
   * The widest node of a name, or -1.
   * @param {number} name
   */
  widestNamed(name) {
    let widest = -1;
    for (let node = this.name.indexOf(name); node > 0; node = this.name.indexOf(name, node + 1))
      if (widest < 0 || this.width[node] > this.width[widest]) widest = node;
    return widest;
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
   * The same for a node of a chart, where only its start tells it from other calls of that stack.
   * @param {number} node
   */
  anchorOf(node) {
    return `${this.idOf(node)}.${this.start[node]}`;
  }

  /**
   * The lane of a node, or the root if there are none.
   * @param {number} node
   */
  laneOf(node) {
    let lane = this.profile.data.chart?.hasLanes ? node : 0;
    while (this.depth[lane] > 1) lane = this.parent[lane];
    return lane;
  }

  /**
   * The node with this id or anchor, or -1.
   * @param {string} id
   */
  find(id) {
    const [depthText, digits, start] = id.split(".");
    const [depth, hash] = [Number(depthText), Number.parseInt(digits, 36) | 0];
    const hashes = this.pathHashes();
    let node = hashes.indexOf(hash);
    while (
      node >= 0 &&
      (this.depth[node] !== depth || (start && this.start[node] !== Number(start)))
    )
      node = hashes.indexOf(hash, node + 1);
    return node;
  }

  pathHashes() {
    if (this.hashes) return this.hashes;
    const nameHashes = nameHashesOf(this.profile);
    this.hashes = new Int32Array(this.count);
    for (let node = 1; node < this.count; node++) {
      const above = this.hashes[this.parent[node]];
      // A pool stays the same whichever of its threads are selected.
      const pool = this.folded?.pools.get(this.origin[node]);
      const own = pool
        ? hashText(HASH_START, pool.name)
        : hashText(nameHashes[this.name[node]], this.stripAt(node)?.run ?? "");
      this.hashes[node] = mix((above << 13) | (above >>> 19), own);
    }
    return this.hashes;
  }
}

const HASH_START = 0x811c9dc5;

/**
 * One step of FNV-1a. Saved links depend on it.
 * @param {number} hash
 * @param {number} value
 */
function mix(hash, value) {
  return Math.imul(hash ^ value, 0x01000193);
}

/**
 * @param {number} start
 * @param {string} text
 */
function hashText(start, text) {
  let hash = start;
  for (let at = 0; at < text.length; at++) hash = mix(hash, text.charCodeAt(at));
  return hash;
}

/** @type {WeakMap<string[], Int32Array>} */
const knownNameHashes = new WeakMap();

/** @param {Profile} profile */
function nameHashesOf(profile) {
  let hashes = knownNameHashes.get(profile.names);
  if (hashes) return hashes;
  hashes = new Int32Array(profile.names.length);
  /** @type {Map<number, number>} */
  const repeats = new Map();
  for (const [index, name] of profile.names.entries()) {
    const hash = hashText(HASH_START, name);
    // A kernel function and a library's can have the same name, and then stand side by side.
    const earlier = repeats.get(hash);
    hashes[index] = earlier === undefined ? hash : hashText(earlier, name);
    repeats.set(hash, hashes[index]);
  }
  knownNameHashes.set(profile.names, hashes);
  return hashes;
}
