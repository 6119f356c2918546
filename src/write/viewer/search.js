// Finding the frames that a pattern matches, and the weight that they cover.

/** @import { Tree } from "./tree.js" */
/** @import { Profile } from "./unpack.js" */

/**
 * Marks the names that match. Throws a SyntaxError if the pattern is not valid.
 * @param {Profile} profile
 * @param {string} pattern
 * @param {boolean} matchCase
 */
export function matchNames(profile, pattern, matchCase) {
  const matches = new Uint8Array(profile.names.length);
  if (matchCase && pattern === profile.data.highlight) {
    // It was written in the command line's dialect, and has been matched there.
    for (const frame of profile.frames) matches[frame.name] = Number(frame.highlighted);
    return matches;
  }
  const expression = new RegExp(pattern, matchCase ? "" : "i");
  for (let name = 0; name < profile.rootName; name++) {
    const isMatch =
      expression.test(profile.names[name]) ||
      (profile.isRespelled(name) && expression.test(profile.shortened(name, 0)));
    matches[name] = Number(isMatch);
  }
  return matches;
}

/** Where a search has matched in one tree. */
export class Matches {
  /**
   * @param {Tree} tree
   * @param {Uint8Array} names
   */
  constructor(tree, names) {
    this.tree = tree;
    this.names = names;
    /** The matched weight in each subtree. A match inside another counts once. */
    this.covered = new Float64Array(tree.count);
    /** @type {number[]} */
    this.nodes = [];
    this.isRanked = false;
    for (let node = tree.count - 1; node > 0; node--) {
      if (this.has(node)) {
        this.covered[node] = tree.width[node];
        this.nodes.push(node);
      }
      this.covered[tree.parent[node]] += this.covered[node];
    }
  }

  /** @param {number} node */
  has(node) {
    return this.names[this.tree.frameOf(node).name] === 1;
  }

  /** The matching nodes, heaviest first. */
  ranked() {
    if (!this.isRanked) this.nodes.sort((a, b) => this.tree.width[b] - this.tree.width[a] || a - b);
    this.isRanked = true;
    return this.nodes;
  }
}
