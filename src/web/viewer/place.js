// Where each visible frame goes, by the rules of layout/place.rs.

/** @import { Tree } from "./tree.js" */
/** @import { View } from "./view.js" */

/**
 * One node, or a row of siblings from `first` to `last`.
 * @typedef {{ first: number, last: number }} Span
 */

/**
 * A span that is wide enough to draw. `count` is the number of siblings in it.
 * @typedef {Span & { count: number, row: number, x: number, width: number, label?: string }} Placed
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
  const { tree, zoom, stretch, matches } = view;
  const { geometry, chart } = tree.profile.data;
  const { margin, maxBlockShare } = geometry;
  const full = Math.max(pictureWidth - 2 * margin, 1);
  const scale = full / (stretch.to - stretch.from);
  const minWidth = geometry.minPixels + (full * geometry.minPercent) / 100;
  /** @type {Placement} */
  const { rows, ticks, laneRows } = { rows: [], ticks: [], laneRows: new Map() };
  const { depth, start, width, end } = tree;
  /** @type {(span: Span, count: number, row: number, weight: number) => void} */
  const add = ({ first, last }, count, row, weight) => {
    const from = Math.max(start[first], stretch.from);
    const visible = Math.min(weight - (from - start[first]), stretch.to - from) * scale;
    const [x, width] = [
      margin + (from - stretch.from) * scale,
      Math.max(visible, Math.min(minWidth, 1)),
    ];
    rows[row] ??= [];
    rows[row].push({ first, last, count, row, x, width });
  };

  const isOneNode = zoom.first === zoom.last;
  const innermost = isOneNode ? zoom.first : tree.parent[zoom.first];
  for (let node = innermost; node >= 0; node = tree.parent[node])
    rows[depth[node]] = [{ ...spanOf(node), count: 1, row: depth[node], x: margin, width: full }];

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
    if (isBeside(node)) {
      node = end[node];
      continue;
    } else if (weight * scale >= minWidth) {
      node++;
    } else {
      for (node = end[node]; ; node = end[node]) {
        if (matches?.covered[last]) {
          ticks[row] ??= new Set();
          ticks[row].add(Math.floor(margin + (start[last] - stretch.from) * scale));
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
  return { rows, ticks, laneRows, cut: tree.folded ? cutThinTowers(view, rows, ticks) : [] };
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
