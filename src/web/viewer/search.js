// Finding the frames that a pattern matches, and the weight that they cover.

import { compilePattern } from "./pattern.js";

/** @import { Tree } from "./tree.js" */
/** @import { Profile } from "./unpack.js" */

/**
 * Marks the frames that match, by the rule of names/pattern.rs. Throws a SyntaxError if the pattern is not valid.
 * @param {Profile} profile
 * @param {string} pattern
 * @param {boolean} matchCase
 */
export function matchFrames(profile, pattern, matchCase) {
  const { frames, names, data } = profile;
  // It was written in the command line's dialect, and has been matched there.
  if (matchCase && pattern === data.highlight)
    return Uint8Array.from(frames, (frame) => Number(frame.highlighted));
  const isMatch = compilePattern(pattern, matchCase);
  /** Many frames share a path or a package. @type {Map<string, boolean>} */
  const known = new Map([["", false]]);
  const isShared = (text = "") => {
    if (!known.has(text)) known.set(text, isMatch(text));
    return known.get(text);
  };
  /** @param {number} name */
  const isNamed = (name) => {
    const spelling = profile.respellings.get(name);
    return (
      isMatch(names[name]) ||
      (profile.bareLengths.has(name) && isMatch(profile.bareName(name))) ||
      (spelling !== undefined && isMatch(spelling))
    );
  };
  return Uint8Array.from(frames, ({ name, file, module, package: index }) =>
    Number(
      name < profile.rootName &&
        (isShared(file) ||
          isShared(module) ||
          isShared(data.packages[index]?.name) ||
          isNamed(name)),
    ),
  );
}

/** Where a search has matched in one tree. */
export class Matches {
  /**
   * @param {Tree} tree
   * @param {Uint8Array} frames
   */
  constructor(tree, frames) {
    this.tree = tree;
    this.frames = frames;
    /** The matched weight in each subtree. A match inside another counts once. */
    this.covered = new Float64Array(tree.count);
    this.count = 0;
    /** @type {number[] | undefined} */
    this.ranking = undefined;
    const { covered } = this;
    const { parent, width } = tree;
    for (let node = tree.count - 1; node > 0; node--) {
      if (this.has(node)) {
        covered[node] = width[node];
        this.count++;
      }
      covered[parent[node]] += covered[node];
    }
  }

  /** @param {number} node */
  has(node) {
    return this.frames[this.tree.frame[node]] === 1 && !this.tree.isBackdrop(node);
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
