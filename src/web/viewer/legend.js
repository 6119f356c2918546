// What the colours mean and whose the self weight is, by the rules of summary/shares.rs and label/legend.rs.

import { formatPercent, formatShare } from "./format.js";
import { selfNodes } from "./merge.js";

/** @import { Colorings, Frame, LegendEntry, LegendSection, Profile } from "./unpack.js" */

/** These kinds have a colour of their own, whoever's code they are. */
const UNOWNED_KINDS = ["off-CPU", "waker", "unknown"];
const TYPE_KIND = "allocated type";

/**
 * The package that a frame's colour and weight count for, if any.
 * @param {Profile} profile
 * @param {Frame} frame
 */
export function packageOf({ data }, frame) {
  return UNOWNED_KINDS.includes(data.kinds[frame.kind]) ? undefined : data.packages[frame.package];
}

/** Where the self weight of some stacks lies. An allocation counts for the code that made it. */
export class Shares {
  /**
   * @param {Profile} profile
   * @param {Float64Array} weights
   * @param {Uint8Array} [isHidden]
   */
  constructor(profile, weights, isHidden) {
    const { frames, nodeFrame, nodeParent, names, data } = profile;
    this.profile = profile;
    this.total = 0;
    /** What its shares are of. */
    this.base = "all";
    /** Omitted calls could be anybody's. */
    this.bound = data.hasOmitted ? "≥" : "";
    this.byFrame = new Float64Array(frames.length);
    this.byName = new Float64Array(names.length);

    const stored = { frame: nodeFrame, parent: nodeParent };
    const spent = selfNodes(profile, stored, data.reversed, isHidden);
    // For each node, the innermost one of the stack that ends there.
    const top = new Int32Array(weights.length);
    for (let node = 1; node < weights.length; node++) {
      const parent = nodeParent[node];
      top[node] = ((data.reversed || isHidden?.[node]) && top[parent]) || node;
      if (weights[node] === 0) continue;
      this.total += weights[node];
      this.byFrame[nodeFrame[spent[node]]] += weights[node];
      for (const counted of new Set([top[node], spent[node]]))
        this.byName[frames[nodeFrame[counted]].name] += weights[node];
    }
  }

  /**
   * The weight of each key that some frames have, the heaviest first.
   * @template Key
   * @param {(frame: Frame) => Key | undefined} keyOf
   */
  by(keyOf) {
    /** @type {Map<Key, number>} */
    const sums = new Map();
    for (const [index, frame] of this.profile.frames.entries()) {
      const key = this.byFrame[index] > 0 ? keyOf(frame) : undefined;
      if (key !== undefined) sums.set(key, (sums.get(key) ?? 0) + this.byFrame[index]);
    }
    return [...sums].sort(([, a], [, b]) => b - a);
  }

  /**
   * @param {string} label
   * @param {number} weight
   * @param {number} shade
   * @param {Partial<LegendEntry>} subject
   * @returns {LegendEntry}
   */
  entry(label, weight, shade, subject = {}) {
    return {
      label,
      share: this.bound + formatShare(weight, this.total, this.profile.data.unit),
      shade,
      kind: null,
      package: null,
      level: null,
      ...subject,
    };
  }

  /**
   * @param {Colorings} colorings
   * @param {string} colorBy
   * @returns {LegendSection[]}
   */
  legend(colorings, colorBy) {
    const { profile, total } = this;
    const { kinds, packages } = profile.data;
    /** @param {(frame: Frame) => boolean} counts */
    const kindEntries = (counts) =>
      this.by((frame) => (counts(frame) ? frame.kind : undefined)).map(([kind, weight]) =>
        this.entry(kinds[kind].replace("marker", "no code"), weight, colorings.kinds[kind], {
          kind,
        }),
      );
    const basis = `of ${this.base}, by where it is spent`;
    if (colorBy === "kind") return [{ heading: "Self", entries: kindEntries(() => true), basis }];
    if (colorBy === "self") {
      const entries = colorings.heat.map(([least, shade], level) => ({
        ...this.entry(level ? `from ${formatPercent(least, 1)}` : "less", 0, shade, { level }),
        share: "",
      }));
      return [{ heading: "Self", entries }];
    }
    const heaviest = this.by((frame) => packageOf(profile, frame));
    const origins = colorings.origins.flatMap(([origin, shade]) => {
      const own = heaviest.filter(([it]) => it.origin === origin);
      const weight = own.reduce((sum, [, weight]) => sum + weight, 0);
      return weight > 0 ? this.entry(origin, weight, colorBy ? shade : own[0][0].shade) : [];
    });
    const holders = [...origins, ...kindEntries((frame) => !packageOf(profile, frame))];
    const least = colorings.leastShare * total;
    const listed = heaviest
      .filter(
        ([{ name, origin }, weight]) => !colorBy && name && origin !== "kernel" && weight >= least,
      )
      .slice(0, colorings.maxNames)
      .map(([it, weight]) =>
        this.entry(it.name, weight, it.shade, { package: packages.indexOf(it) }),
      );
    const types = profile.frames
      .filter(
        ({ kind, name }) =>
          !colorBy &&
          kinds[kind] === TYPE_KIND &&
          this.byName[name] >= least &&
          this.byName[name] > 0,
      )
      .sort((a, b) => this.byName[b.name] - this.byName[a.name])
      .slice(0, colorings.maxNames)
      .map(({ name, shade }) => this.entry(profile.names[name], this.byName[name], shade));
    const sections = [
      { heading: "Self", entries: holders, basis },
      { heading: "Packages", entries: listed },
      { heading: "Types", entries: types },
    ].filter(({ entries }) => entries.length > 0);
    return sections.length === 1 && holders.length === 1 && holders[0].label === "own"
      ? []
      : sections;
  }

  /**
   * The level of heat that a function has by its self weight.
   * @param {Colorings} colorings
   * @param {Frame} frame
   */
  heatOf({ heat }, frame) {
    return heat.findLastIndex(([least]) => this.byName[frame.name] >= least * this.total);
  }
}
