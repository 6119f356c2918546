// Where each visible frame goes and what its label is, by the rules of layout/place.rs and label.rs.

/** @import { Tree } from "./tree.js" */
/** @import { Profile } from "./unpack.js" */

/**
 * One node, or a row of siblings from `first` to `last`.
 * @typedef {{ first: number, last: number }} Span
 */

/**
 * A span that is wide enough to draw. `count` is the number of siblings in it.
 * @typedef {Span & { count: number, depth: number, x: number, width: number }} Placed
 */

/**
 * @typedef {object} Placement
 * @property {Placed[][]} rows For each depth, from left to right.
 * @property {Set<number>[]} ticks For each depth, the pixels that hold a match too narrow to draw.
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
 * Lays out `zoom` and what it calls across a picture of this width, on top of its ancestors.
 * @param {Tree} tree
 * @param {Span} zoom
 * @param {number} pictureWidth
 * @param {Float64Array | undefined} covered The matched weight in each subtree.
 * @returns {Placement}
 */
export function place(tree, zoom, pictureWidth, covered) {
  const { margin, minPixels, minPercent, maxBlockShare } = tree.profile.data.geometry;
  const full = Math.max(pictureWidth - 2 * margin, 1);
  const scale = full / weightOf(tree, zoom);
  const minWidth = minPixels + (full * minPercent) / 100;
  /** @param {number} node */
  const xOf = (node) => margin + (tree.start[node] - tree.start[zoom.first]) * scale;
  /** @type {Placement} */
  const { rows, ticks } = { rows: [], ticks: [] };
  const { depth, width, end } = tree;

  const isOneNode = zoom.first === zoom.last;
  for (
    let node = isOneNode ? zoom.first : tree.parent[zoom.first];
    node >= 0;
    node = tree.parent[node]
  ) {
    rows[depth[node]] = [{ ...spanOf(node), count: 1, depth: depth[node], x: margin, width: full }];
  }
  const stop = end[zoom.last];
  for (let node = zoom.first + Number(isOneNode); node < stop; ) {
    const first = node;
    let [last, count, weight] = [node, 1, width[node]];
    if (weight * scale >= minWidth) {
      node++;
    } else {
      for (node = end[node]; ; node = end[node]) {
        if (covered?.[last]) {
          ticks[depth[first]] ??= new Set();
          ticks[depth[first]].add(Math.floor(xOf(last)));
        }
        if (node >= stop || depth[node] !== depth[first] || width[node] * scale >= minWidth) break;
        if ((weight + width[node]) * scale > full * maxBlockShare) break;
        last = node;
        count++;
        weight += width[node];
      }
    }
    if (weight * scale >= minWidth) {
      rows[depth[first]] ??= [];
      rows[depth[first]].push({
        first,
        last,
        count,
        depth: depth[first],
        x: xOf(first),
        width: weight * scale,
      });
    }
  }
  return { rows, ticks };
}

/**
 * The longest step of a name that fits in `room` columns, or else the start of the shortest.
 * @param {Profile} profile
 * @param {number} name
 * @param {number} room
 */
export function fitLabel(profile, name, room) {
  let label = "";
  for (let step = 0; ; step++) {
    const shorter = profile.shortened(name, step);
    if (!shorter) break;
    label = shorter;
    if (fittingStart(profile, label, room) === label) return label;
  }
  return label && `${fittingStart(profile, label, room - 1)}…`;
}

/** @param {string} text */
export function isAscii(text) {
  return /^[ -~]*$/.test(text);
}

/**
 * @param {Profile} profile
 * @param {string} text
 * @param {number} room
 */
function fittingStart(profile, text, room) {
  if (isAscii(text)) return text.slice(0, room);
  let [start, used] = ["", 0];
  for (const character of text) {
    used += profile.columnsOf(character);
    if (used > room) break;
    start += character;
  }
  return start;
}
