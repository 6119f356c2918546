// Where each visible frame goes, by the rules of layout/place.rs.

import { panelsOf } from "./panels.js";

/** @import { Panel } from "./panels.js" */
/** @import { Tree } from "./tree.js" */
/** @import { View } from "./view.js" */

/**
 * One node, or a row of siblings from `first` to `last`.
 * @typedef {{ first: number, last: number }} Span
 */

/**
 * A span that is wide enough to draw. `count` is the number of siblings in it.
 * @typedef {Span & { count: number, row: number, x: number, width: number, panel: Panel, label?: string }} Placed
 */

/**
 * @typedef {object} Placement
 * @property {Placed[][]} rows From the root's on, each from left to right.
 * @property {Set<number>[]} ticks For each row, the pixels that hold a match too narrow to draw.
 * @property {Placed[]} [cut] The frames of thin towers whose callees are left out.
 * @property {Map<number, number>} laneRows For each lane of a chart, the rows of those before it.
 */

/** @param {number} node */
export function spanOf(node) {
  return { first: node, last: node };
}

/**
 * @param {Tree} tree
 * @param {Span} span
 */
export function weightOf(tree, { first, last }) {
  return first === last
    ? tree.width[first]
    : tree.start[last] + tree.width[last] - tree.start[first];
}

/**
 * @param {Tree} tree
 * @param {Span} span
 */
export function siblingsIn(tree, { first, last }) {
  const nodes = [];
  for (let node = first; node <= last; node = tree.end[node]) nodes.push(node);
  return nodes;
}

/**
 * Lays out a view across a picture of this width: its zoom and what that calls, on its ancestors.
 * @param {View} view
 * @param {number} pictureWidth
 * @returns {Placement}
 */
export function place(view, pictureWidth) {
  const full = Math.max(pictureWidth - 2 * view.profile.data.geometry.margin, 1);
  /** @type {Placement} */
  const placement = { rows: [], ticks: [], laneRows: new Map() };
  for (const panel of panelsOf(view, full)) placePanel(view, panel, full, placement);
  const { rows, ticks } = placement;
  return { ...placement, cut: view.tree.folded ? cutThinTowers(view, rows, ticks) : [] };
}

/**
 * @param {View} view
 * @param {Panel} panel
 * @param {number} full The width of all panels together.
 * @param {Placement} placement
 */
function placePanel({ tree, zoom, matches }, panel, full, { rows, ticks, laneRows }) {
  const { geometry, chart } = tree.profile.data;
  const { maxBlockShare } = geometry;
  const minWidth = geometry.minPixels + (full * geometry.minPercent) / 100;
  const [{ depth, end }, { start, width, stretch, left, scale }] = [tree, panel];
  /** @type {(span: Span, count: number, row: number, weight: number) => void} */
  const add = ({ first, last }, count, row, weight) => {
    const from = Math.max(start[first], stretch.from);
    const visible = Math.min(weight - (from - start[first]), stretch.to - from) * scale;
    const [x, width] = [
      left + (from - stretch.from) * scale,
      Math.max(visible, Math.min(minWidth, 1)),
    ];
    rows[row] ??= [];
    rows[row].push({ first, last, count, row, x, width, panel });
  };

  const isOneNode = zoom.first === zoom.last;
  const innermost = isOneNode ? zoom.first : tree.parent[zoom.first];
  const whole = {
    count: 1,
    x: left,
    width: panel.side ? (stretch.to - stretch.from) * scale : full,
    panel,
  };
  for (let node = innermost; node >= 0; node = tree.parent[node]) {
    rows[depth[node]] ??= [];
    rows[depth[node]].push({ ...spanOf(node), ...whole, row: depth[node] });
  }

  const stop = end[zoom.last];
  // Only a chart has nodes beside its stretch.
  /** @param {number} node */
  const isBeside = (node) =>
    chart && (start[node] >= stretch.to || start[node] + width[node] <= stretch.from);
  for (let node = zoom.first + Number(isOneNode), rowsBefore = 0; node < stop; ) {
    if (tree.isBackdrop(node)) {
      rowsBefore = rows.length - 1;
      laneRows.set(node, rowsBefore);
    }
    const [first, row] = [node, rowsBefore + depth[node]];
    let [last, count, weight] = [node, 1, width[node]];
    if (isBeside(node) || weight === 0) {
      node = end[node];
      continue;
    } else if (weight * scale >= minWidth) {
      node++;
    } else {
      for (node = end[node]; ; node = end[node]) {
        if (matches?.covered[last] && width[last] > 0) {
          ticks[row] ??= new Set();
          ticks[row].add(Math.floor(left + (start[last] - stretch.from) * scale));
        }
        if (node >= stop || depth[node] !== depth[first] || width[node] * scale >= minWidth) break;
        const gap = chart ? start[node] - start[first] - weight : 0;
        if (gap * scale >= minWidth || isBeside(node)) break;
        if ((weight + gap + width[node]) * scale > full * maxBlockShare) break;
        [last, count, weight] = [node, count + 1, weight + gap + width[node]];
      }
    }
    // In a chart, a short burst must not pass for a gap.
    if (weight * scale >= minWidth || tree.isBackdrop(tree.parent[first]))
      add({ first, last }, count, row, weight);
  }
}

/**
 * Keeps the rows up to the last that has a label or a mark, and one more.
 * @param {View} view
 * @param {Placed[][]} rows
 * @param {Set<number>[]} ticks
 */
function cutThinTowers(view, rows, ticks) {
  const [least, callouts] = [view.profile.data.folding?.thinPixels ?? 0, view.calloutNodes()];
  /** @param {Placed} item */
  const isTelling = ({ first, count, width }) =>
    (count === 1 && width >= least) ||
    view.matches?.has(first) ||
    view.isMarked(first) ||
    callouts.includes(first);
  const kept = Math.max(rows.findLastIndex((row) => row.some(isTelling)) + 2, ticks.length);
  const callers = new Set(rows[kept]?.map(({ first }) => view.tree.parent[first]));
  rows.length = Math.min(rows.length, kept);
  return rows[kept - 1]?.filter(({ first }) => callers.has(first)) ?? [];
}

/**
 * The row in which a node is drawn, or would be.
 * @param {Tree} tree
 * @param {Placement} placement
 * @param {number} node
 */
export function rowOf(tree, { laneRows }, node) {
  return (laneRows.get(tree.laneOf(node)) ?? 0) + tree.depth[node];
}
