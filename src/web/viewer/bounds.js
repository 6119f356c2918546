// What a figure is worth in a picture that omits its lightest calls.
//
// The stored tree is exact. But the omitted calls could be of any function, so whatever is gathered by
// name lacks their part, and whatever is dropped by name keeps it.

import { formatPercent } from "./format.js";

/** @import { State } from "./state.js" */
/** @import { Profile } from "./unpack.js" */

/**
 * The words that go before every weight of a view, or none if they are exact.
 * @param {Profile} profile
 * @param {State} state
 */
export function boundOf({ data, spans }, state) {
  if (!data.hasOmitted || spans) return "";
  /** @param {{ bottomUp: boolean, pivot: string, hidesPlatform: boolean }} perspective */
  const goesByName = ({ bottomUp, pivot, hidesPlatform }) =>
    bottomUp !== data.reversed || pivot !== "" || hidesPlatform;
  const isLow = goesByName(state) || state.filters.some(({ type }) => type === "keep");
  const isHigh = state.filters.some((filter) => filter.type === "drop" && goesByName(filter));
  return isLow && isHigh ? "about " : isLow ? "at least " : isHigh ? "at most " : "";
}

/**
 * Says why weights are bounds, and how to get exact ones.
 * @param {Profile} profile
 */
export function explainBound({ frames, nodeFrame, rootName, weights }) {
  let [omitted, total] = [0, 0];
  for (const [node, after] of weights.after.entries()) {
    const weight = after + (weights.before?.[node] ?? 0);
    total += weight;
    if (frames[nodeFrame[node]].name > rootName) omitted += weight;
  }
  return `These weights are bounds, and their order may be off: ${formatPercent(omitted, total)} of the weight is in omitted calls. A report, or a higher --max-nodes, has the exact ones.`;
}
