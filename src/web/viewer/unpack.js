// The data that a picture carries. data.rs describes its packed fields.

/** @import { ChangeScale } from "./change.js" */

/**
 * @typedef {object} Geometry
 * @property {number | null} fixedWidth
 * @property {number | null} maxHeight
 * @property {number} margin
 * @property {number} gap
 * @property {number} rowHeight
 * @property {number} barHeight
 * @property {number} minPixels
 * @property {number} minPercent
 * @property {number} maxBlockShare
 * @property {string} fontFamily
 * @property {number | null} fontSize
 * @property {number} glyphWidth
 * @property {number} baseline
 * @property {number} labelInset
 * @property {number} minColumns
 * @property {number} minCutColumns
 * @property {number} minTwiceCutColumns
 * @property {number} fadedOpacity
 * @property {boolean} clipsLabels
 * @property {string | null} stroke
 * @property {number} tickSpacing
 */

/**
 * @typedef {{ plural: string, singular: string, multiples: [number, string][], quantum: string, scale: number, decimals?: number | null, shareDecimals?: number | null }} Unit
 * @typedef {{ background: string, text: string, muted: string, fills: string[], inks: string[], fadedInk: string, faded: string[] }} Colors
 * @typedef {{ label: string, share: string, shade: number, kind: number | null, package: number | null, level: number | null, function?: string }} LegendEntry
 * @typedef {{ heading: string, entries: LegendEntry[], basis?: string }} LegendSection
 * @typedef {{ name: string, origin: string, shade: number }} Package
 * @typedef {{ title: string | null, frame: Record<string, string>, link: Record<string, string> }} Given
 * @typedef {ChangeScale & { thresholds: number[], shades: number[], showsBefore: boolean, showsBoth: boolean, sideBySide: boolean, before: string }} Comparison
 */

/**
 * @typedef {object} Folding
 * @property {boolean} isFolded
 * @property {boolean} isOutline
 * @property {string} standings
 * @property {[name: number, pool: string, threads: number][]} pools
 * @property {[name: number, definer: string, label: string, way: string][]} definers
 * @property {number} listedFunctions
 * @property {number} thinPixels
 * @property {number} stripInset
 * @property {number} stripFontShare
 */

/**
 * @typedef {object} Colorings
 * @property {boolean} hasLegend
 * @property {number} maxNames
 * @property {number} leastShare
 * @property {[label: string, shade: number][]} origins
 * @property {number[]} kinds
 * @property {[leastShare: number, shade: number][]} heat
 */

/**
 * The own weight of each stored node. Only a comparison has a `before`.
 * @typedef {{ after: Float64Array, before?: Float64Array }} Weights
 */

/**
 * @typedef {object} Data
 * @property {string} title
 * @property {string} subtitle
 * @property {string} metric
 * @property {string[]} notes
 * @property {string} verdict
 * @property {number} zoom
 * @property {[node: number, text: string][]} callouts
 * @property {number[]} marks
 * @property {[shade: number, pattern: string, text: string][]} markTexts
 * @property {string} theme
 * @property {boolean} transparent
 * @property {boolean} inverted
 * @property {boolean} reversed Whether the stored stacks start at their innermost frame.
 * @property {boolean} hasOmitted
 * @property {string} highlight
 * @property {Geometry} geometry
 * @property {Unit} unit
 * @property {Colors} light
 * @property {Colors} dark
 * @property {LegendSection[]} legend
 * @property {Package[]} packages
 * @property {Colorings | null} colorings
 * @property {Folding | null} folding
 * @property {boolean} byWeight
 * @property {[name: number, bareLength: number][]} qualified
 * @property {string[]} commonStarts
 * @property {string[]} kinds
 * @property {string[]} paths
 * @property {string} wide
 * @property {string} zeroWidth
 * @property {string} alphabet
 * @property {string} names
 * @property {string} labels
 * @property {string} frames
 * @property {string} nodes
 * @property {string} splits
 * @property {string} nameType
 * @property {[number, Given][]} attributes
 * @property {Comparison | null} comparison
 * @property {{ isTimed: boolean, hasLanes: boolean, spans: string } | null} chart
 */

/**
 * @typedef {object} Frame
 * @property {number} name Its index among the names, which is also its rank in their order.
 * @property {number} kind
 * @property {number} shade
 * @property {number} package Its index among the packages, or -1 if it is no code.
 * @property {boolean} highlighted
 * @property {string} module
 * @property {string} file
 * @property {string} source
 */

export const MARKER_SHADE = 0;
export const HIGHLIGHT_SHADE = 1;

/** Reads the numbers of a packed string, one at a time. */
export class Numbers {
  /**
   * @param {string} text
   * @param {string} alphabet
   */
  constructor(text, alphabet) {
    this.text = text;
    this.at = 0;
    this.base = alphabet.length / 2;
    this.digits = new Uint8Array(128);
    for (let digit = 0; digit < alphabet.length; digit++) {
      this.digits[alphabet.charCodeAt(digit)] = digit;
    }
  }

  hasMore() {
    return this.at < this.text.length;
  }

  next() {
    let number = 0;
    for (let place = 1; ; place *= this.base) {
      const digit = this.digits[this.text.charCodeAt(this.at++)];
      if (!(digit >= this.base)) return number + digit * place;
      number += (digit - this.base) * place;
    }
  }
}

/** A stored profile: its names, its frames, and its tree of stacks in preorder. */
export class Profile {
  /** @param {Data} data */
  constructor(data) {
    this.data = data;
    /** @type {string[]} */
    this.names = [];
    /**
     * How long each stretch of each name survives shortening.
     * @type {number[][]}
     */
    this.runs = [];
    /**
     * The first step of each name that differs from it, as for `java/util/List.size`.
     * @type {Map<number, string>}
     */
    this.respellings = new Map();
    this.unpackNames();
    this.bareLengths = new Map(data.qualified);
    this.commonStarts = new Set(data.commonStarts);
    this.frames = this.unpackFrames();
    const { frame, parent, own } = this.unpackNodes();
    this.nodeFrame = Int32Array.from(frame);
    this.nodeParent = Int32Array.from(parent);
    /** Whether siblings all have different names. In a report they differ by line too. */
    this.isMerged = true;
    /** Whether its weights are no longer those of which the stored legend gives the shares. */
    this.isReweighed = false;
    /** The shares to give, where those of its own weights are rougher. @type {LegendSection[]} */
    this.exactLegend = [];
    /** If given, which of the frames with a pivot's name are meant. @type {((frame: number) => boolean) | undefined} */
    this.isPivotFrame = undefined;
    /** @type {Weights} */
    this.weights = { after: Float64Array.from(own), before: this.unpackBaseline() };
    this.spans = this.unpackSpans();
    this.splits = this.unpackSplits();
    this.attributes = new Map(data.attributes);
    /** Names from this one on are the root's and that of omitted calls, which are no function. */
    this.rootName = this.frames[frame[0]].name;
    this.wide = new Set(data.wide);
    this.zeroWidth = new Set(data.zeroWidth);
  }

  /**
   * A profile that shares all else with this one.
   * @param {Partial<Profile>} changes
   * @returns {Profile}
   */
  with(changes) {
    return Object.assign(Object.create(Profile.prototype), this, changes);
  }

  unpackNames() {
    const numbers = new Numbers(this.data.labels, this.data.alphabet);
    let name = "";
    for (const ending of this.data.names.split("\n").slice(0, -1)) {
      name = name.slice(0, numbers.next()) + ending;
      this.names.push(name);
      const runs = [];
      for (let count = numbers.next(); count > 0; count--) runs.push(numbers.next());
      const index = this.runs.push(runs) - 1;
      if (runs.some((run) => run & 1)) this.respellings.set(index, this.shortened(index, 0));
    }
  }

  unpackFrames() {
    const numbers = new Numbers(this.data.frames, this.data.alphabet);
    const path = () => this.data.paths[numbers.next() - 1] ?? "";
    /** @type {Frame[]} */
    const frames = [];
    for (let name = -1; numbers.hasMore(); ) {
      const flags = numbers.next();
      name += flags & 1;
      const shade = numbers.next();
      const packageIndex = numbers.next() - 1;
      const module = path();
      const file = path();
      const line = numbers.next();
      const source = line ? `${file ? `${file}:` : "line "}${line}` : file;
      const highlighted = (flags & 2) !== 0;
      frames.push({
        name,
        kind: flags >> 2,
        shade,
        package: packageIndex,
        highlighted,
        module,
        file,
        source,
      });
    }
    return frames;
  }

  unpackNodes() {
    const numbers = new Numbers(this.data.nodes, this.data.alphabet);
    /** @type {Record<"frame" | "parent" | "own", number[]>} */
    const nodes = { frame: [], parent: [], own: [] };
    while (numbers.hasMore()) {
      let parent = nodes.frame.length - 1;
      nodes.frame.push(numbers.next());
      const shape = numbers.next();
      for (let levels = shape >> 1; levels > 0; levels--) parent = nodes.parent[parent];
      nodes.parent.push(parent);
      nodes.own.push(shape & 1 ? numbers.next() : 0);
    }
    return nodes;
  }

  unpackBaseline() {
    if (!this.data.comparison) return undefined;
    const numbers = new Numbers(this.data.comparison.before, this.data.alphabet);
    return Float64Array.from(this.nodeFrame, () => (numbers.hasMore() ? numbers.next() : 0));
  }

  /** Where each node of a chart is. */
  unpackSpans() {
    if (!this.data.chart) return undefined;
    const numbers = new Numbers(this.data.chart.spans, this.data.alphabet);
    const [start, width] = [0, 0].map(() => new Float64Array(this.nodeFrame.length));
    for (let node = 0; node < start.length; node++) {
      start[node] = (start[this.nodeParent[node]] ?? 0) + numbers.next();
      width[node] = numbers.next();
    }
    return { start, width };
  }

  unpackSplits() {
    const numbers = new Numbers(this.data.splits, this.data.alphabet);
    /** @type {Map<number, { kind: number, weight: number }[]>} */
    const splits = new Map();
    while (numbers.hasMore()) {
      const node = numbers.next();
      const part = () => ({ kind: numbers.next(), weight: numbers.next() });
      splits.set(node, Array.from({ length: numbers.next() }, part));
    }
    return splits;
  }

  /**
   * A name as it is at one step of shortening. Step 0 is whole; beyond the last it is empty.
   * @param {number} name
   * @param {number} step
   */
  shortened(name, step) {
    const text = this.names[name];
    let label = "";
    let at = 0;
    for (const run of this.runs[name]) {
      const end = run >> 4 ? at + (run >> 4) : text.length;
      if (step < ((run >> 1) & 7)) label += run & 1 ? "." : text.slice(at, end);
      at = end;
    }
    return label;
  }

  /**
   * A name without what tells it from others of that name.
   * @param {number} name
   */
  bareName(name) {
    return this.names[name].slice(0, this.bareLengths.get(name));
  }

  /**
   * For each stored node, whether it is the platform's or the kernel's, and other code has called it.
   * @returns {Uint8Array}
   */
  calledPlatform() {
    const { nodeFrame, nodeParent, frames, data } = this;
    const [isHidden, isCalled] = [0, 0].map(() => new Uint8Array(nodeFrame.length));
    for (let node = 1; node < isHidden.length; node++) {
      const frame = frames[nodeFrame[node]];
      const origin =
        data.kinds[frame.kind] === "unknown" ? "" : data.packages[frame.package]?.origin;
      isHidden[node] =
        isCalled[nodeParent[node]] & Number(origin === "platform" || origin === "kernel");
      isCalled[node] =
        isCalled[nodeParent[node]] | Number(origin === "own" || origin === "dependency");
    }
    return isHidden;
  }

  /** @param {string} character */
  columnsOf(character) {
    return this.wide.has(character) ? 2 : Number(!this.zeroWidth.has(character));
  }
}
