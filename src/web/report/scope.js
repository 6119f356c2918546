// The part of the profile that the reader has selected. Every view is summed from its rows.

import { formatChange } from "../viewer/change.js";
import { formatCount, formatExact, formatShare, formatWeight } from "../viewer/format.js";
import { rowsWithin, widened } from "./stretch.js";
import { widthFor } from "./table.js";
import { Tally } from "./tally.js";

/** @import { Sides } from "../viewer/change.js" */
/** @import { Weights } from "../viewer/unpack.js" */
/** @import { Metric, Model, Row } from "./model.js" */
/** @import { Route } from "./route.js" */
/** @import { Sums } from "./tally.js" */
/** @import { Call, Trace } from "./trace.js" */

/**
 * One function in one thread, or in all if `thread` is -1.
 * @typedef {Sums & { id: number, thread: number }} FunctionRow
 */

/** The fields of a route on which a scope depends. */
export const SCOPE_KEYS = /** @type {const} */ ([
  "metric",
  "process",
  "thread",
  "during",
  "object",
  "as",
]);

/** @param {Row[]} rows */
export function sumRows(rows) {
  const sum = { before: 0, after: 0, samples: 0 };
  for (const { isBefore, weight, samples } of rows) {
    sum[isBefore ? "before" : "after"] += weight;
    sum.samples += isBefore ? 0 : samples;
  }
  return sum;
}

/**
 * The total of some rows, and what there is to add: its samples, or its change.
 * @param {Sides & { samples: number }} sum
 * @param {Metric} metric
 * @returns {[value: string, note: string]}
 */
export function describeSum(sum, metric) {
  const [value, note] = describeWeights(sum, metric);
  return [value, [note, metric.caveat].filter(Boolean).join(", ")];
}

/** @type {typeof describeSum} */
function describeWeights(sum, { unit, changeScale, hasSamples }) {
  if (changeScale) {
    const [both, growth] = formatChange(sum, { ...changeScale, factor: 1 }, unit);
    const { factor } = changeScale;
    return [both, factor === 1 ? growth : `before is scaled by ${factor.toFixed(3)}`];
  }
  const isCounted = hasSamples && unit.plural !== "samples";
  return [
    formatWeight(sum.after, unit),
    isCounted ? `${formatCount(sum.samples)} sample${sum.samples === 1 ? "" : "s"}` : "",
  ];
}

/** @type {WeakMap<Model, Tally>} */
const functionTallies = new WeakMap();

export class Scope {
  /**
   * @param {Model} model
   * @param {Trace | undefined} trace
   * @param {Route} route
   */
  constructor(model, trace, route) {
    this.route = route;
    const { metrics, buckets } = model.data;
    this.metric = metrics.find((metric) => metric.name === route.metric) ?? metrics[0];
    this.hasThread = model.threads.map(
      ({ process, thread }) =>
        (!route.process || process === route.process) && (!route.thread || thread === route.thread),
    );
    const [from, to] = route.during.split("-").map(Number);
    /** The selected nanoseconds. They are whole buckets. */
    this.during =
      buckets && this.metric.isTimed && from < to
        ? widened({ from, to }, buckets.length)
        : undefined;
    this.object = trace ? route.object : "";

    const ofObject = this.object ? trace?.profileOf(this.object) : undefined;
    /** The stacks that its rows refer to. */
    this.model = ofObject?.model ?? model;
    /** The rows of any thread and time. */
    this.all = ofObject?.rows(this.metric.name === "calls") ?? model.rowsOf(this.metric);
    /** The rows of any thread. */
    this.timely = this.during ? rowsWithin(this.all, this.during) : this.all;
    this.rows = this.timely.filter(({ thread }) => this.hasThread[thread]);
    this.total = sumRows(this.rows);
    this.whole = sumRows(model.rowsOf(this.metric));
    /** That of the metric, with the decimals that the selected samples support. */
    this.unit = this.metric.unit;
    const { samples } = this.total;
    if (this.metric.hasSamples && !this.metric.changeScale && samples < 10_000)
      this.unit = { ...this.unit, shareDecimals: Number(samples >= 1_000) };
    /** @type {Map<boolean, FunctionRow[]>} */
    this.tables = new Map();
  }

  /**
   * The own weight of each node.
   * @param {(node: number) => unknown} [counts]
   * @returns {Weights}
   */
  weights(counts) {
    const zeros = () => new Float64Array(this.model.profile.nodeFrame.length);
    const [after, before] = [zeros(), this.metric.changeScale ? zeros() : undefined];
    for (const { node, isBefore, weight } of this.rows) {
      if (!counts || counts(node)) (isBefore && before ? before : after)[node] += weight;
    }
    return { after, before };
  }

  /** The rows of the chosen threads at any time, without those in which V8 had nothing to do. */
  activity() {
    const { frames, names, nodeFrame } = this.model.profile;
    const isIdle = frames.map(({ name }) => names[name] === "(idle)");
    return this.all.filter(
      ({ thread, node }) => this.hasThread[thread] && !isIdle[nodeFrame[node]],
    );
  }

  /** @param {boolean} byThread */
  functionTable(byThread) {
    const known = this.tables.get(byThread);
    if (known) return known;
    const tally =
      functionTallies.get(this.model) ?? new Tally(this.model, this.model.frameFunction);
    functionTallies.set(this.model, tally);
    /** @type {Row[][]} */
    const groups = byThread ? this.model.threads.map(() => []) : [this.rows];
    if (byThread) for (const row of this.rows) groups[row.thread].push(row);
    const table = groups.flatMap((rows, thread) =>
      Array.from(tally.sum(rows), ([id, sums]) => ({
        ...sums,
        id,
        thread: byThread ? thread : -1,
      })),
    );
    this.tables.set(byThread, table);
    return table;
  }

  /** @param {Call} call */
  isInTime({ start, duration }) {
    const { during } = this;
    return !during || (start < during.to && start + Math.max(duration, 1) > during.from);
  }

  /** @param {Call} call */
  hasCall(call) {
    return (
      this.hasThread[call.thread] &&
      this.isInTime(call) &&
      (!this.object || call.object === this.object)
    );
  }

  /**
   * A weight in the way that the reader has chosen.
   * @param {number} weight
   * @param {number} whole What a percentage is of.
   */
  format(weight, whole = this.total.after || this.scaledBefore(this.total)) {
    const { unit } = this;
    if (this.route.as === "count") return formatExact(Math.round(weight), unit);
    if (this.route.as === "amount" && unit.multiples.length > 0)
      return formatWeight(Math.round(weight), unit);
    // In a column, the decimal points line up.
    const percent = formatShare(weight, whole, unit);
    const padded = `${Number.parseFloat(percent).toFixed(unit.shareDecimals ?? 2)}%`;
    return /^\d+(\.\d)?%$/.test(percent) ? padded : percent;
  }

  /**
   * The width of a column that has room for any weight.
   * @param {number} least In pixels.
   * @param {number} beside How many other characters it has.
   */
  columnWidth(least, beside = 0) {
    const { after, before } = this.whole;
    const longest = this.format(Math.max(after, before, this.scaledBefore(this.whole)));
    const decimals = this.route.as === "count" ? this.metric.unit.scale : 0;
    return widthFor(longest.length + decimals + beside, least);
  }

  /**
   * The weight before, on the scale of the weight after.
   * @param {Sides} sides
   */
  scaledBefore({ before }) {
    return before * (this.metric.changeScale?.factor ?? 1);
  }
}
