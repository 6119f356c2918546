// The keyboard. One table says what each key does, and is also the help.

import { html } from "./dom.js";
import { zoomTime } from "./time.js";

/** @import { Placed } from "./place.js" */
/** @import { Data } from "./unpack.js" */
/** @import { Viewer } from "./viewer.js" */

/**
 * @typedef {object} Binding
 * @property {Record<string, (viewer: Viewer) => void>} keys
 * @property {string} help
 * @property {string} [shown] How the help names the keys, if not as they are.
 * @property {"graph" | "chart" | "comparison" | "packages" | "callers" | "folding"} [only] The pictures that have it. A comparison is a graph.
 */

/** @type {Binding[]} */
const BINDINGS = [
  {
    keys: {
      ArrowLeft: (viewer) => moveSideways(viewer, -1),
      ArrowRight: (viewer) => moveSideways(viewer, 1),
      ArrowUp: (viewer) => moveInDepth(viewer, !viewer.view.state.icicle),
      ArrowDown: (viewer) => moveInDepth(viewer, viewer.view.state.icicle),
    },
    shown: "← → ↑ ↓",
    help: "Move between frames",
  },
  {
    keys: { PageUp: (viewer) => turnPage(viewer, -1), PageDown: (viewer) => turnPage(viewer, 1) },
    shown: "PgUp PgDn",
    help: "Scroll",
  },
  {
    keys: { Enter: (viewer) => viewer.activate(viewer.target()) },
    help: "Zoom to the frame, as a click does",
  },
  {
    keys: { Escape: (viewer) => viewer.escape() },
    shown: "Esc",
    help: "Zoom out, then clear the search",
  },
  { keys: { "/": (viewer) => viewer.focusSearch() }, help: "Search by regular expression" },
  {
    keys: { n: (viewer) => viewer.goToMatch(1), N: (viewer) => viewer.goToMatch(-1) },
    help: "Next and previous match, heaviest first",
  },
  {
    keys: { o: (viewer) => viewer.keepMatches() },
    help: "Show only the stacks that match",
    only: "graph",
  },
  {
    keys: { d: (viewer) => viewer.dropTarget() },
    help: "Drop the frame and all that it calls",
    only: "graph",
  },
  {
    keys: { p: (viewer) => viewer.pivotOnTarget(true), e: (viewer) => viewer.pivotOnTarget(false) },
    help: "Show the function's callers, or its callees",
    only: "graph",
  },
  { keys: { u: (viewer) => viewer.undo() }, help: "Undo the last of those three", only: "graph" },
  {
    keys: { c: (viewer) => viewer.copyName(), C: (viewer) => viewer.copyStack() },
    help: "Copy the frame's name, or its stack",
  },
  {
    keys: {
      "+": (viewer) => zoomTime(viewer, 0.25, 0.75),
      "-": (viewer) => zoomTime(viewer, -0.5, 1.5),
    },
    help: "Zoom in and out, as Ctrl and the wheel do",
    only: "chart",
  },
  {
    keys: {
      "<": (viewer) => zoomTime(viewer, -0.5, 0.5),
      ">": (viewer) => zoomTime(viewer, 0.5, 1.5),
    },
    help: "Earlier and later, as Shift and the wheel do",
    only: "chart",
  },
  {
    keys: { x: (viewer) => viewer.nextWidths() },
    help: "Widths of both sides, after or before",
    only: "comparison",
  },
  {
    keys: { s: (viewer) => viewer.toggle("bySelf") },
    help: "Colour by total, or by self",
    only: "comparison",
  },
  {
    keys: { k: (viewer) => viewer.colorBy() },
    help: "Colour by package, origin, kind or self time",
    only: "packages",
  },
  {
    keys: { h: (viewer) => viewer.toggle("hidesPlatform") },
    help: "Hide the platform, so that its time falls to its callers",
    only: "callers",
  },
  {
    keys: { a: (viewer) => viewer.toggleFolding() },
    help: "All frames, or folded strips, which a click opens",
    only: "folding",
  },
  { keys: { i: (viewer) => viewer.toggle("icicle") }, help: "Flame or icicle" },
  {
    keys: { b: (viewer) => viewer.toggle("bottomUp") },
    help: "Top-down or bottom-up",
    only: "graph",
  },
  {
    keys: { w: (viewer) => viewer.toggle("byWeight") },
    help: "Sort by name or by weight",
    only: "graph",
  },
  { keys: { t: (viewer) => viewer.toggleTheme() }, help: "Light or dark" },
  { keys: { r: (viewer) => viewer.reset() }, help: "Reset" },
  { keys: { "?": (viewer) => viewer.toggleHelp() }, help: "This help" },
];

/** @param {Data} data */
function bindingsOf({ chart, comparison, colorings, reversed, folding }) {
  const has = {
    folding,
    graph: !chart,
    chart,
    comparison,
    packages: colorings,
    callers: colorings && !chart && !reversed,
  };
  return BINDINGS.filter(({ only }) => !only || has[only]);
}

/**
 * @param {Viewer} viewer
 * @param {KeyboardEvent} event
 */
export function handleKey(viewer, event) {
  const action = actionFor(viewer, event);
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  action(viewer);
}

/**
 * @param {Viewer} viewer
 * @param {KeyboardEvent} event
 * @returns {((viewer: Viewer) => void) | undefined}
 */
function actionFor(viewer, event) {
  const { key } = event;
  const [origin] = event.composedPath();
  if (event.isComposing || event.altKey) return undefined;
  // The browser's own search would find only the labels that happen to be drawn.
  if (event.ctrlKey || event.metaKey) return key === "f" ? () => viewer.focusSearch() : undefined;
  if (origin === viewer.controls.searchBox.input) {
    if (key === "Enter") return () => viewer.enterSearch(event.shiftKey ? -1 : 1);
    return key === "Escape" ? () => viewer.leaveSearch() : undefined;
  }
  // A pane that has the focus scrolls by itself, and then lets the page around it scroll.
  if (key.startsWith("Page") && origin === viewer.graph.pane) return undefined;
  if (
    origin instanceof HTMLSelectElement ||
    (key === "Enter" && origin instanceof HTMLButtonElement)
  )
    return undefined;
  return bindingsOf(viewer.profile.data).find((binding) => Object.hasOwn(binding.keys, key))?.keys[
    key
  ];
}

/**
 * @param {Viewer} viewer
 * @param {number} direction
 */
function turnPage({ graph, pointer }, direction) {
  pointer.forget();
  graph.pane.scrollTop += 0.9 * direction * graph.pane.clientHeight;
}

/**
 * @param {Viewer} viewer
 * @param {number} direction
 */
function moveSideways(viewer, direction) {
  move(viewer, (item, rows) => rows[item.row][rows[item.row].indexOf(item) + direction]);
}

/**
 * Moves to the widest child, or to the parent.
 * @param {Viewer} viewer
 * @param {boolean} toChild
 */
function moveInDepth(viewer, toChild) {
  const { parent } = viewer.view.tree;
  move(viewer, (item, rows) => {
    const row =
      rows[item.row + (toChild ? 1 : -1)]?.filter(({ panel }) => panel === item.panel) ?? [];
    if (!toChild) return row.find((other) => other.first === parent[item.first]);
    const children = row.filter((other) => parent[other.first] === item.first);
    return children.sort((a, b) => b.width - a.width)[0];
  });
}

/**
 * @param {Viewer} viewer
 * @param {(item: Placed, rows: Placed[][]) => Placed | undefined} neighbour
 */
function move(viewer, neighbour) {
  const { graph, view } = viewer;
  const { rows } = graph.placement;
  const item = graph.itemOf(viewer.cursor ?? view.zoom);
  viewer.moveCursor(
    item ? (neighbour(item, rows) ?? item) : rows[view.tree.depth[view.zoom.first]][0],
  );
  graph.pane.focus({ preventScroll: true });
}

/** @param {Data} data */
export function helpPanel(data) {
  const rows = bindingsOf(data).map(({ keys, shown, help }) => {
    const caps = (shown?.split(" ") ?? Object.keys(keys)).map((key) => html("kbd", {}, key));
    return html("tr", {}, html("td", {}, ...caps), html("td", {}, help));
  });
  const meaning = data.chart
    ? "Time runs from left to right, and a frame stands on its caller. Drag along the axis to zoom."
    : "A frame is as wide as its share of the weight, and stands on its caller. Left to right is not time.";
  const introduction = `${meaning} Keys act on the frame under the pointer, or else on the outlined one.`;
  const attributes = { class: "help", role: "dialog", "aria-label": "Help", hidden: "" };
  return html("div", attributes, html("p", {}, introduction), html("table", {}, ...rows));
}
