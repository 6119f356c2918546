// A comparison as two panels on one scale, by the rules of tree/comparison.rs. Both show the one tree,
// which has the frames of either side, so every action applies to both.

import { gather, totalsOf } from "./merge.js";
import { scaled } from "./tree.js";

/** @import { Tree } from "./tree.js" */
/** @import { View } from "./view.js" */

/**
 * A part of the picture's width, and where the nodes of the tree are in it.
 * @typedef {object} Panel
 * @property {string} side Empty if it is the only one.
 * @property {Float64Array} start
 * @property {Float64Array} width
 * @property {{ from: number, to: number }} stretch The positions that its two edges stand for.
 * @property {number} left
 * @property {number} scale The pixels for each unit of weight.
 */

/** The space between two panels, as a share of their widths together. */
const PANEL_GAP = 1 / 60;

/**
 * @param {View} view
 * @param {number} full The pixels between the margins.
 * @returns {Panel[]}
 */
export function panelsOf({ tree, zoom, stretch, state, selection, hasPanels }, full) {
  const { geometry } = tree.profile.data;
  const { before, after } = selection.weights;
  if (!hasPanels || !before) {
    const [{ start, width }, scale] = [tree, full / (stretch.to - stretch.from)];
    return [{ side: "", start, width, stretch, left: geometry.margin, scale }];
  }

  const sides = Object.entries({ before: scaled(tree.profile, before), after }).map(
    ([side, weights]) => {
      const { start, width } = extentsOf(tree, weights, state.byWeight);
      const stretch = { from: start[zoom.first], to: start[zoom.last] + width[zoom.last] };
      return { side, start, width, stretch };
    },
  );
  const [first, second] = sides.map(({ stretch }) => stretch.to - stretch.from);
  const gap = first > 0 && second > 0 ? (first + second) * PANEL_GAP : 0;
  const scale = full / (first + gap + second);
  return sides
    .map((side, index) => ({
      ...side,
      left: geometry.margin + index * (first + gap) * scale,
      scale,
    }))
    .filter(({ stretch }) => stretch.to > stretch.from);
}

/**
 * Where each node would be, in the same order, with other weights for the stored stacks.
 * @param {Tree} tree
 * @param {Float64Array} weights
 * @param {boolean} byWeight
 */
function extentsOf({ merged, origin, parent, count }, weights, byWeight) {
  const own = gather(merged, weights);
  const totals = totalsOf(merged.parent, own);
  const width = Float64Array.from(origin, (node) => totals[node]);
  const [start, nextStart] = [0, 0].map(() => new Float64Array(count));
  for (let node = 1; node < count; node++) {
    start[node] = nextStart[parent[node]];
    nextStart[parent[node]] += width[node];
    nextStart[node] = start[node] + (byWeight ? 0 : own[origin[node]]);
  }
  return { start, width };
}
