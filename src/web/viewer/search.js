// Finding the frames that a pattern matches, and the weight that they cover.

import { compilePattern } from "./pattern.js";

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
  const isMatch = compilePattern(pattern, matchCase);
  for (let name = 0; name < profile.rootName; name++) {
    if (isMatch(profile.names[name])) matches[name] = 1;
  }
  for (const name of profile.bareLengths.keys()) {
    if (isMatch(profile.bareName(name))) matches[name] = 1;
  }
  for (const [name, spelling] of profile.respellings) {
    if (isMatch(spelling)) matches[name] = 1;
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
    this.count = 0;
    /** @type {number[] | undefined} */
    this.ranking = undefined;
    const { covered } = this;
    const { name, parent, width } = tree;
    for (let node = tree.count - 1; node > 0; node--) {
      if (names[name[node]] === 1 && !tree.isBackdrop(node)) {
        covered[node] = width[node];
        this.count++;
      }
      covered[parent[node]] += covered[node];
    }
  }

  /** @param {number} node */
  has(node) {
    return this.names[this.tree.name[node]] === 1 && !this.tree.isBackdrop(node);
  }

  /** The matching nodes, heaviest first. */
  ranked() {
    const { width } = this.tree;
    this.ranking ??= Array.from(width.keys())
      .filter((node) => this.has(node))
      .sort((a, b) => width[b] - width[a]);
    return this.ranking;
  }
}
