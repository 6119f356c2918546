// What follows from the reader's choices: the weights, the tree, the zoom and the matches.

import { findCallouts, markSection } from "./annotations.js";
import { boundOf } from "./bounds.js";
import { levelOf } from "./change.js";
import { formatSampledPercent, isLess } from "./format.js";
import { packageOf, Shares } from "./legend.js";
import { definerOf, ownFunctions } from "./own.js";

import { siblingsIn, spanOf, weightOf } from "./place.js";
import { Matches, matchFrames } from "./search.js";
import { Tree, widthsOf } from "./tree.js";

/** @import { Span } from "./place.js" */
/** @import { Drop, Keep, State } from "./state.js" */
/** @import { LegendSection, Profile } from "./unpack.js" */

/** @param {Float64Array | undefined} weights */
const sumOfAll = (weights) => weights?.reduce((sum, weight) => sum + weight, 0) ?? 0;

/** The stored stacks that some filters leave. */
class Selection {
  /**
   * @param {Profile} profile
   * @param {State["filters"]} filters
   */
  constructor(profile, filters) {
    this.profile = profile;
    const { after, before } = profile.weights;
    this.weights =
      filters.length > 0 ? { after: after.slice(), before: before?.slice() } : profile.weights;
    this.descriptions = filters.map((filter) =>
      filter.type === "drop" ? this.drop(filter) : this.keep(filter),
    );
    this.sides = { before: sumOfAll(this.weights.before), after: sumOfAll(this.weights.after) };
  }

  /** @param {number} stored */
  remove(stored) {
    this.weights.after[stored] = 0;
    if (this.weights.before) this.weights.before[stored] = 0;
  }

  /** @param {Drop} filter */
  drop(filter) {
    // What is dropped goes from both sides of a comparison, so it is sought in both.
    const { after, before } = this.weights;
    const both = after.map((weight, stored) => weight + (before?.[stored] ?? 0));
    const tree = new Tree(this.profile, { after: both }, filter);
    const node = tree.find(filter.id);
    if (node <= 0) return "without a frame that is not here";
    for (let stored = 0; stored < both.length; stored++) {
      const ending = tree.endingOf(stored);
      if (ending >= node && ending < tree.end[node]) this.remove(stored);
    }
    return `without ${tree.nameOf(node)}`;
  }

  /** @param {Keep} filter */
  keep({ pattern, matchCase }) {
    const { nodeFrame, nodeParent } = this.profile;
    const { frames, problem } = tryToMatch(this.profile, pattern, matchCase);
    if (!frames) return problem;
    const isKept = new Uint8Array(nodeFrame.length);
    for (let stored = 1; stored < isKept.length; stored++) {
      isKept[stored] = isKept[nodeParent[stored]] | frames[nodeFrame[stored]];
      if (!isKept[stored]) this.remove(stored);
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
    return { frames: matchFrames(profile, pattern, matchCase), problem: "" };
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const reason = error.message.split(": ").pop();
    return {
      frames: undefined,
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
    /** Whether the stored stacks say who called the platform, and can be merged anew. */
    this.canHide = profile.data.colorings !== null && !profile.spans && !profile.data.reversed;
    this.state = state;
    this.hidesPlatform = state.hidesPlatform && this.canHide;
    /** @type {(earlier: View | undefined, ...fields: (keyof State)[]) => View | undefined} */
    const ifSame = (earlier, ...fields) =>
      earlier && agree(earlier.state, state, fields) ? earlier : undefined;
    const sameStacks = ifSame(previous, "filters");
    const sameShares = ifSame(sameStacks, "hidesPlatform");
    const sameTree = ifSame(
      sameShares,
      "bottomUp",
      "pivot",
      "allFrames",
      "opened",
      "byWeight",
      "showsBefore",
      "showsBoth",
    );

    /** @type {Selection} */
    this.selection =
      sameStacks?.selection ?? new Selection(profile, profile.spans ? [] : state.filters);
    this.isFiltered = this.selection.descriptions.length > 0;
    /** Whether the stacks can be folded as they are merged now. */
    this.canFold = profile.data.folding !== null && !state.bottomUp;
    /** @param {boolean} folds */
    const build = (folds) =>
      new Tree(profile, this.selection.weights, {
        ...state,
        hidesPlatform: this.hidesPlatform,
        folds,
      });
    const isStale = sameTree?.isUnfoldedForLink && sameTree.state.zoom !== state.zoom;
    /** @type {Tree} */
    this.tree = (!isStale && sameTree?.tree) || build(this.canFold && !state.allFrames);
    /** A link from a picture with all frames may name one that is folded here. @type {boolean} */
    this.isUnfoldedForLink = !isStale && sameTree?.isUnfoldedForLink === true;
    const zoomed = state.zoom.split("-")[0];
    if (zoomed && this.tree.folded && this.tree.find(zoomed) < 0) {
      const whole = build(false);
      if (whole.find(zoomed) >= 0) [this.tree, this.isUnfoldedForLink] = [whole, true];
    }

    /** @type {{ before: number, after: number }} */
    this.sides = {
      before: sumOfAll(profile.weights.before),
      after: sumOfAll(profile.weights.after),
    };
    this.showsBoth = state.showsBoth && !state.showsBefore && profile.data.comparison !== null;
    this.hasPanels = this.showsBoth && state.sideBySide;
    /** The weight of which shares are given. @type {number} */
    this.total = sameTree?.total ?? sumOfAll(widthsOf(profile, profile.weights, state));
    /** @type {{ frames: Uint8Array | undefined, problem: string }} */
    this.search =
      ifSame(previous, "search", "matchCase")?.search ??
      (state.search
        ? tryToMatch(profile, state.search, state.matchCase)
        : { frames: undefined, problem: "" });
    /** @type {Matches | undefined} */
    this.matches =
      ifSame(sameTree?.tree === this.tree ? sameTree : undefined, "search", "matchCase")?.matches ??
      (this.search.frames && new Matches(this.tree, this.search.frames));
    this.zoom = this.findZoom();
    this.stretch = this.findStretch();
    /** The frame or the lane of a chart that stays in view, or else its root. @type {number} */
    this.anchor =
      ifSame(sameTree, "at")?.anchor ??
      (profile.spans && state.at ? Math.max(this.tree.find(state.at), 0) : 0);
    /** The words before a weight that is not exact. */
    this.bound = boundOf(profile, { ...state, hidesPlatform: this.hidesPlatform });
    /** The weight that fills the picture's width. */
    this.zoomedWeight = profile.spans ? this.total : weightOf(this.tree, this.zoom);
    /** Whether filters or a pivot have left less than everything. */
    this.isNarrowed = !profile.spans && isLess(this.tree.width[0], this.total);
    /** @type {Shares | undefined} */
    this.knownShares = sameShares?.knownShares;
    /** @type {{ node: number, text: string }[]} */
    this.callouts = findCallouts(this);
    /** @type {LegendSection[]} */
    this.legend = ifSame(sameShares, "colorBy", "pivot")?.legend ?? this.findLegend();
    this.isInLegendEntry = this.findLegendEntry();
  }

  /** @returns {Span} */
  findZoom() {
    if (!this.state.zoom || this.profile.spans) return spanOf(0);
    const [first, last = first] = this.state.zoom.split("-").map((id) => this.tree.find(id));
    if (first < 0 || last < 0 || this.tree.parent[first] !== this.tree.parent[last])
      return spanOf(0);
    return { first: Math.min(first, last), last: Math.max(first, last) };
  }

  /** The causes of a comparison are those of all stacks, and may be none of what filters leave. */
  verdict() {
    return this.isFiltered ? "" : this.profile.data.verdict;
  }

  /** Says what the state names that this picture does not have, as an old link may. */
  missing() {
    const { state, tree, profile, zoom, stretch, anchor } = this;
    if (profile.spans) {
      const [from, to] = state.time.split("-").map(Number);
      if (state.time && !(from < stretch.to && to > stretch.from))
        return "The link's time is outside this chart, so all of it is shown.";
      return state.at && anchor === 0 ? "The link's frame is not in this chart." : "";
    }
    if (state.pivot && tree.count === 1) return `There is no function ${state.pivot} here.`;
    return state.zoom && zoom.first === 0 ? "The zoomed frame is not here, so all are shown." : "";
  }

  /** The positions that the picture's two edges stand for. */
  findStretch() {
    const start = this.tree.start[this.zoom.first];
    const end = start + weightOf(this.tree, this.zoom);
    const [from, to] = this.profile.spans ? this.state.time.split("-").map(Number) : [];
    const stretch = { from: Math.max(from, start), to: Math.min(to, end) };
    return stretch.from < stretch.to ? stretch : { from: start, to: end };
  }

  shares() {
    const isHidden = () => (this.hidesPlatform ? this.profile.calledPlatform() : undefined);
    this.knownShares ??= new Shares(this.profile, this.selection.weights.after, isHidden());
    if (this.isFiltered) this.knownShares.base = "shown";
    return this.knownShares;
  }

  /** The stored legend is exact even if calls are omitted, so it stays for as long as it holds. */
  findLegend() {
    const { profile, state } = this;
    const { colorings, legend } = profile.data;
    const isWhole = !this.hidesPlatform && !this.isFiltered;
    const isAsDrawn = isWhole && !profile.isReweighed;
    if (isAsDrawn && !state.colorBy) return legend;
    const others = !colorings
      ? legend.filter(({ heading }) => heading)
      : !colorings.hasLegend || this.dimsUnmarked()
        ? []
        : [...this.ownSection(), ...this.shares().legend(colorings, state.colorBy)];
    const exact = isAsDrawn ? legend : isWhole ? profile.exactLegend : [];
    for (const { heading, entries } of state.colorBy !== "kind" ? others : []) {
      const stored = exact.find((section) => section.heading === heading)?.entries;
      for (const entry of entries)
        entry.share = stored?.find(({ label }) => label === entry.label)?.share ?? entry.share;
    }
    return [...markSection(this), ...others];
  }

  /** @returns {LegendSection[]} */
  ownSection() {
    const { profile, selection } = this;
    const { folding, unit } = profile.data;
    if (!folding?.isFolded) return [];
    const shares = this.shares();
    const heaviest = ownFunctions(profile, selection.weights.after).slice(
      0,
      folding.listedFunctions,
    );
    const entries = heaviest.map(({ name, label, weight, frame }) => ({
      ...shares.entry(label, weight, profile.frames[frame].shade, { function: name }),
      share: shares.bound + formatSampledPercent(weight, shares.total, unit.shareDecimals ?? 1),
    }));
    const basis = `of ${shares.base}, with the libraries it calls`;
    return entries.length > 0 ? [{ heading: "Own code", entries, basis }] : [];
  }

  /** @returns {((node: number) => boolean) | undefined} */
  findLegendEntry() {
    const { tree, profile, state } = this;
    if (!state.legend) return undefined;
    const entry = this.legend
      .flatMap((section) => section.entries)
      .find(({ label }) => label === state.legend);
    if (entry?.function)
      return (node) => definerOf(profile, tree.frame[node])?.name === entry.function;
    // Older links name a kind.
    const kind = entry ? entry.kind : profile.data.kinds.indexOf(state.legend);
    if (kind !== null) return kind < 0 ? undefined : (node) => tree.frameOf(node).kind === kind;
    if (entry && profile.data.marks.includes(entry.shade))
      return (node) => tree.frameOf(node).shade === entry.shade;
    if (entry?.level !== null) return (node) => this.levelOf(node) === entry?.level;
    if (entry.package !== null) return (node) => tree.frameOf(node).package === entry.package;
    return (node) =>
      (packageOf(profile, tree.frameOf(node))?.origin ?? tree.nameOf(node)) === entry.label;
  }

  /**
   * How much a node of a comparison has changed, or else how hot its function is.
   * @param {number} node
   */
  levelOf(node) {
    const { comparison, colorings } = this.profile.data;
    if (colorings) return this.shares().heatOf(colorings, this.tree.frameOf(node));
    const part = this.state.bySelf ? this.selfPart(node) : "totals";
    if (!comparison || !part) return 0;
    return levelOf(this.tree.sidesOf([node], part), comparison, comparison.thresholds);
  }

  /** @param {number} node */
  isMarked(node) {
    return this.profile.data.marks.includes(this.tree.frameOf(node).shade);
  }

  /** Whether marks have the stage, as they do until the reader asks for other colours. */
  dimsUnmarked() {
    return this.profile.data.marks.length > 0 && !this.state.colorBy;
  }

  calloutNodes() {
    return this.callouts.map(({ node }) => node);
  }

  /** @param {number} node */
  shadeOf(node) {
    const [{ comparison, colorings }, frame] = [this.profile.data, this.tree.frameOf(node)];
    if (this.isMarked(node)) return frame.shade;
    if (comparison)
      return comparison.shades[this.levelOf(node) + (comparison.shades.length - 1) / 2];
    if (!colorings || !this.tree.isFunction(node)) return frame.shade;
    const { colorBy } = this.state;
    if (colorBy === "self") return colorings.heat[this.levelOf(node)][1];
    if (colorBy !== "origin" && colorBy !== "kind") return frame.shade;
    const origin = colorBy === "origin" && packageOf(this.profile, frame)?.origin;
    return (
      colorings.origins.find(([label]) => label === origin)?.[1] ?? colorings.kinds[frame.kind]
    );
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

  /** Whether the reader is looking for frames that only the other side of a comparison has. */
  seeksOtherSide() {
    const { state, search, tree, profile } = this;
    if (!profile.data.comparison || this.showsBoth) return false;
    const hidden = state.showsBefore ? "new" : "gone";
    return (
      state.legend === hidden ||
      (search.frames !== undefined && tree.sidesWith(search.frames).isAnyHidden)
    );
  }

  /** The matched weight within the zoom. */
  matchedInZoom() {
    const covered = this.matches?.covered;
    return covered
      ? siblingsIn(this.tree, this.zoom).reduce((sum, node) => sum + covered[node], 0)
      : 0;
  }

  /**
   * Which of a node's weights was spent in its own code, where that has a meaning.
   * @param {number} node
   */
  selfPart(node) {
    const { tree, state } = this;
    if (!tree.isFunction(node)) return undefined;
    if (!state.bottomUp) return "self";
    const { before, after } = tree.sidesOf([node], "self");
    return !state.pivot && before + after > 0 ? "self" : undefined;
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
