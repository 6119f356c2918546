// What follows from the reader's choices: the weights, the tree, the zoom and the matches.

import { siblingsIn, spanOf } from "./place.js";
import { Matches, matchNames } from "./search.js";
import { Tree } from "./tree.js";

/** @import { Span } from "./place.js" */
/** @import { Drop, Keep, State } from "./state.js" */
/** @import { Frame, Profile } from "./unpack.js" */

/** The stored stacks that some filters leave. */
class Selection {
  /**
   * @param {Profile} profile
   * @param {State["filters"]} filters
   */
  constructor(profile, filters) {
    this.profile = profile;
    this.weights = filters.length > 0 ? profile.nodeOwn.slice() : profile.nodeOwn;
    this.descriptions = filters.map((filter) =>
      filter.type === "drop" ? this.drop(filter) : this.keep(filter),
    );
  }

  /** @param {Drop} filter */
  drop(filter) {
    const tree = new Tree(this.profile, this.weights, filter, false);
    const node = tree.find(filter.id);
    if (node <= 0) return "without a frame that is not here";
    for (let stored = 0; stored < this.weights.length; stored++) {
      const ending = tree.endingOf(stored);
      if (ending >= node && ending < tree.end[node]) this.weights[stored] = 0;
    }
    return `without ${tree.nameOf(node)}`;
  }

  /** @param {Keep} filter */
  keep({ pattern, matchCase }) {
    const { frames, nodeFrame, nodeParent } = this.profile;
    const { names, problem } = tryToMatch(this.profile, pattern, matchCase);
    if (!names) return problem;
    const isKept = new Uint8Array(this.weights.length);
    for (let stored = 1; stored < isKept.length; stored++) {
      isKept[stored] = isKept[nodeParent[stored]] | names[frames[nodeFrame[stored]].name];
      if (!isKept[stored]) this.weights[stored] = 0;
    }
    return `only ${pattern}`;
  }
}

/**
 * @param {Profile} profile
 * @param {string} pattern
 * @param {boolean} matchCase
 */
function tryToMatch(profile, pattern, matchCase) {
  try {
    return { names: matchNames(profile, pattern, matchCase), problem: "" };
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const reason = error.message.split(": ").pop();
    return {
      names: undefined,
      problem: `Not a pattern: ${reason}. Put \\ before ( [ * + to find them.`,
    };
  }
}

/**
 * @param {State} a
 * @param {State} b
 * @param {(keyof State)[]} fields
 */
function agree(a, b, fields) {
  return fields.every((field) => JSON.stringify(a[field]) === JSON.stringify(b[field]));
}

/** One state of the viewer, worked out. It reuses what it can of the one before. */
export class View {
  /**
   * @param {Profile} profile
   * @param {State} state
   * @param {View} [previous]
   */
  constructor(profile, state, previous) {
    this.profile = profile;
    this.state = state;
    /** @type {(earlier: View | undefined, ...fields: (keyof State)[]) => View | undefined} */
    const ifSame = (earlier, ...fields) =>
      earlier && agree(earlier.state, state, fields) ? earlier : undefined;
    const sameStacks = ifSame(previous, "filters");
    const sameTree = ifSame(sameStacks, "bottomUp", "pivot", "byWeight");

    /** @type {Selection} */
    this.selection = sameStacks?.selection ?? new Selection(profile, state.filters);
    /** @type {Tree} */
    this.tree = sameTree?.tree ?? new Tree(profile, this.selection.weights, state, state.byWeight);
    /** @type {{ names: Uint8Array | undefined, problem: string }} */
    this.search =
      ifSame(previous, "search", "matchCase")?.search ??
      (state.search
        ? tryToMatch(profile, state.search, state.matchCase)
        : { names: undefined, problem: "" });
    /** @type {Matches | undefined} */
    this.matches =
      ifSame(sameTree, "search", "matchCase")?.matches ??
      (this.search.names && new Matches(this.tree, this.search.names));
    this.zoom = this.findZoom();
    this.isInLegendEntry = this.findLegendEntry();
  }

  /** @returns {Span} */
  findZoom() {
    if (!this.state.zoom) return spanOf(0);
    const [first, last = first] = this.state.zoom.split("-").map((id) => this.tree.find(id));
    if (first < 0 || last < 0 || this.tree.parent[first] !== this.tree.parent[last])
      return spanOf(0);
    return { first: Math.min(first, last), last: Math.max(first, last) };
  }

  /** @returns {((frame: Frame) => boolean) | undefined} */
  findLegendEntry() {
    const entries = this.profile.data.legend.flatMap((section) => section.entries);
    const index = entries.findIndex((entry) => entry.label === this.state.legend);
    if (index < 0) return undefined;
    return (frame) => frame.kind === entries[index].kind || frame.legendEntry === index;
  }

  /**
   * The value of `state.zoom` that shows a span.
   * @param {Span} span
   */
  idOf({ first, last }) {
    if (first === 0) return "";
    return first === last
      ? this.tree.idOf(first)
      : `${this.tree.idOf(first)}-${this.tree.idOf(last)}`;
  }

  /** The matched weight within the zoom. */
  matchedInZoom() {
    const covered = this.matches?.covered;
    return covered
      ? siblingsIn(this.tree, this.zoom).reduce((sum, node) => sum + covered[node], 0)
      : 0;
  }

  /**
   * The weight spent in a node's own code, where that has a meaning.
   * @param {number} node
   */
  selfWeight(node) {
    const { tree, state } = this;
    if (!tree.isFunction(node)) return undefined;
    if (!state.bottomUp) return tree.merged.own[tree.origin[node]];
    return tree.depth[node] === 1 && !state.pivot ? tree.width[node] : undefined;
  }

  /**
   * How a Java method's weight divides among the ways it ran. Merging stacks anew loses that.
   * @param {number} node
   */
  splitOf(node) {
    const split = this.tree.merged.ending
      ? undefined
      : this.profile.splits.get(this.tree.origin[node]);
    const isWhole = split?.reduce((sum, part) => sum + part.weight, 0) === this.tree.width[node];
    return isWhole ? split : undefined;
  }
}
