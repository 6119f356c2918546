// Everything that the reader has chosen, and its form in a URL. Saved links depend on that form.

/** @import { Data } from "./unpack.js" */

/**
 * A filter on the stacks. A drop names a node, and the tree in which it was chosen.
 * @typedef {{ type: "drop", id: string, bottomUp: boolean, hidesPlatform: boolean, pivot: string, folds: boolean, opened: string[] }} Drop
 * @typedef {{ type: "keep", pattern: string, matchCase: boolean }} Keep
 * @typedef {Drop | Keep} Filter
 */

/**
 * @typedef {object} State
 * @property {string} zoom The id of a node, or of two siblings joined by `-`. Empty for the root.
 * @property {string} time The two ends of what a chart shows, joined by `-`. Empty for all of it.
 * @property {string} at The id of the frame or the lane of a chart that is in view.
 * @property {string} search
 * @property {boolean} matchCase
 * @property {string} legend The label of the legend entry that is highlighted.
 * @property {string} colorBy `origin`, `kind` or `self`. Empty for the package.
 * @property {boolean} hidesPlatform
 * @property {boolean} allFrames Whether nothing is folded.
 * @property {string[]} opened The ids of the strips that are open.
 * @property {boolean} icicle
 * @property {boolean} bottomUp
 * @property {boolean} byWeight
 * @property {boolean} showsBefore Whether a comparison has the widths of its baseline.
 * @property {boolean} showsBoth Whether it has otherwise those of both sides together.
 * @property {boolean} sideBySide Whether each of those sides has a panel.
 * @property {boolean} bySelf Whether its colours follow self weight.
 * @property {string} pivot
 * @property {string} theme
 * @property {Filter[]} filters In the order in which they apply.
 */

const TEXT_KEYS = /** @type {const} */ ({
  zoom: "zoom",
  time: "t",
  at: "at",
  search: "s",
  legend: "legend",
  colorBy: "color",
  pivot: "fn",
  theme: "theme",
});
const FLAG_KEYS = /** @type {const} */ ({
  matchCase: "case",
  hidesPlatform: "hide",
  allFrames: "all",
  icicle: "icicle",
  bottomUp: "up",
  byWeight: "weight",
  showsBefore: "before",
  showsBoth: "both",
  sideBySide: "panels",
  bySelf: "self",
});

/**
 * The picture as it was drawn.
 * @param {Data} data
 * @returns {State}
 */
export function initialState(data) {
  return {
    zoom: "",
    time: "",
    at: "",
    search: data.highlight,
    matchCase: data.highlight !== "",
    legend: "",
    colorBy: "",
    hidesPlatform: false,
    icicle: data.inverted,
    bottomUp: data.reversed,
    byWeight: data.byWeight,
    allFrames: !data.folding?.isFolded,
    opened: [],
    showsBefore: data.comparison?.showsBefore ?? false,
    showsBoth: data.comparison?.showsBoth ?? false,
    sideBySide: data.comparison?.sideBySide ?? false,
    bySelf: false,
    pivot: "",
    theme: data.theme,
    filters: [],
  };
}

/**
 * @template {object} T
 * @param {T} object
 */
function keysOf(object) {
  return /** @type {(keyof T)[]} */ (Object.keys(object));
}

/**
 * The URL's fragment for `state`, which names only what differs from `initial`.
 * @param {State} state
 * @param {State} initial
 */
export function toFragment(state, initial) {
  const parameters = new URLSearchParams();
  for (const field of keysOf(TEXT_KEYS)) {
    if (state[field] !== initial[field]) parameters.set(TEXT_KEYS[field], state[field]);
  }
  for (const field of keysOf(FLAG_KEYS)) {
    if (state[field] !== initial[field]) parameters.set(FLAG_KEYS[field], state[field] ? "1" : "0");
  }
  for (const id of state.opened) parameters.append("open", id);
  for (const filter of state.filters) {
    const fields =
      filter.type === "drop"
        ? [
            Number(filter.bottomUp) + 2 * Number(filter.hidesPlatform) + 4 * Number(filter.folds),
            filter.id,
            filter.pivot,
          ]
        : [Number(filter.matchCase), filter.pattern];
    parameters.append(filter.type, fields.join("_"));
    // These were open when it was chosen.
    for (const id of filter.type === "drop" ? filter.opened : []) parameters.append("with", id);
  }
  return parameters.toString();
}

/**
 * @param {{ search: string, hash: string }} url
 * @param {State} initial
 */
export function fromUrl(url, initial) {
  /** @type {State} */
  const state = { ...initial, filters: [] };
  // As in flamegraph.pl, `?s=` is case-sensitive, and its `+` is a quantifier and not a space.
  const query = new URLSearchParams(url.search.replaceAll("+", "%2B")).get("s");
  if (query !== null) Object.assign(state, { search: query, matchCase: true });

  const parameters = new URLSearchParams(url.hash.slice(1));
  for (const field of keysOf(TEXT_KEYS))
    state[field] = parameters.get(TEXT_KEYS[field]) ?? state[field];
  for (const field of keysOf(FLAG_KEYS)) {
    if (parameters.has(FLAG_KEYS[field])) state[field] = parameters.get(FLAG_KEYS[field]) === "1";
  }
  state.opened = parameters.getAll("open");
  for (const [type, value] of parameters) {
    const last = state.filters.at(-1);
    if (type === "with" && last?.type === "drop") last.opened.push(value);
    const [flag, ...rest] = value.split("_");
    if (type === "keep") {
      state.filters.push({ type, matchCase: flag === "1", pattern: rest.join("_") });
    } else if (type === "drop") {
      state.filters.push({
        type,
        bottomUp: (Number(flag) & 1) === 1,
        hidesPlatform: (Number(flag) & 2) === 2,
        folds: (Number(flag) & 4) === 4,
        opened: [],
        id: rest[0] ?? "",
        pivot: rest.slice(1).join("_"),
      });
    }
  }
  return state;
}
