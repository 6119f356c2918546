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
    /** Whether each node matches, or a frame that is folded into it does. */
    this.isMatch = Uint8Array.from(tree.frame, (frame, node) =>
      tree.isBackdrop(node) ? 0 : frames[frame],
    );
    if (tree.folded) this.coverFolded();
    const { covered, isMatch } = this;
    for (let node = tree.count - 1; node > 0; node--) {
      if (isMatch[node] && !tree.folded) covered[node] = tree.width[node];
      this.count += isMatch[node];
      covered[tree.parent[node]] += covered[node];
    }
  }

  /** Gives each stack's weight to the node of its innermost match, so that a strip has only its part. */
  coverFolded() {
    const { tree, frames } = this;
    const { frame, parent } = tree.whole;
    const innermost = new Int32Array(frame.length).fill(-1);
    for (let node = 1; node < frame.length; node++) {
      const holder = frames[frame[node]] ? tree.holderOf(node) : -1;
      if (holder > 0) this.isMatch[holder] = 1;
      innermost[node] = holder > 0 ? holder : innermost[parent[node]];
      const echo = holder > 0 ? tree.position[tree.folded?.selfHolder[node] ?? -1] : -1;
      if (innermost[node] > 0)
        this.covered[echo > 0 ? echo : innermost[node]] += tree.shown.inWhole[node];
    }
  }

  /** @param {number} node */
  has(node) {
    return this.isMatch[node] === 1;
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
