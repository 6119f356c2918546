// Where the reader was within each step of the history: what was scrolled, and the marked row.

/** @import { Content } from "./widgets.js" */

/** @typedef {{ offsets: [left: number, top: number][], cursor: number }} Place */

/** @param {HTMLElement} main */
function scrollersOf(main) {
  return [main, ...main.querySelectorAll("aside, .table, .listing, .heat")];
}

/**
 * @param {HTMLElement} main
 * @param {Content} content
 * @returns {Place}
 */
export function placeIn(main, { table }) {
  return {
    offsets: scrollersOf(main).map(({ scrollLeft, scrollTop }) => [scrollLeft, scrollTop]),
    // A table that tells of its choice has that in the route, and its rows may have moved since.
    cursor: table && !table.options.select ? table.cursor : -1,
  };
}

/**
 * @param {HTMLElement} main
 * @param {Content} content
 * @param {Place} place
 */
export function returnTo(main, { table }, { offsets, cursor }) {
  if (cursor >= 0) table?.moveTo(cursor);
  for (const [index, scroller] of scrollersOf(main).entries())
    scroller.scrollTo(...(offsets[index] ?? [0, 0]));
  table?.draw();
}
