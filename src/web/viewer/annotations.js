// An author's marks and call-outs, with the figures of what is shown, by the rules of label/annotations.rs.

import { formatPercent, formatWeight } from "./format.js";
import { matchFrames } from "./search.js";

/** @import { Sides } from "./change.js" */
/** @import { LegendSection } from "./unpack.js" */
/** @import { View } from "./view.js" */

/**
 * A weight and its share of what filters have left, as the command would give it, in words. A comparison has both sides.
 * @param {View} view
 * @param {Sides} sides
 * @param {string} bound
 */
function figuresOf({ profile: { data }, selection: { sides: all } }, { before, after }, bound) {
  /** @param {number} weight */
  const value = (weight) => formatWeight(weight, data.unit);
  const figures = data.comparison
    ? [
        `${value(before)} → ${value(after)}`,
        `${formatPercent(before, all.before)} → ${formatPercent(after, all.after)}`,
      ]
    : [value(after), formatPercent(after, all.after)];
  return figures.map((figure) => bound + figure);
}

/**
 * @param {string} text
 * @param {string[]} figures
 */
function fillIn(text, [value, share]) {
  return text.replaceAll("{share}", share).replaceAll("{value}", value);
}

/**
 * The node of each call-out and its text. The node is -1 if its frame is not shown.
 * @param {View} view
 */
export function findCallouts(view) {
  const { profile, state, tree } = view;
  return profile.data.callouts.map(([stored, text]) => {
    // They are about stacks in the direction in which they were drawn.
    const isSameWay = state.bottomUp === profile.data.reversed;
    let node = isSameWay ? tree.showing(stored) : -1;
    // Where its stack is not selected, the command would choose the widest that is.
    if (node < 0 && isSameWay && !profile.spans)
      node = tree.widestNamed(profile.frames[profile.nodeFrame[stored]].name);
    if (node < 0) return { node, text: fillIn(text, ["–", "–"]) };
    return {
      node,
      text: fillIn(text, figuresOf(view, tree.sidesOf([node], "totals"), view.bound)),
    };
  });
}

/**
 * @param {View} view
 * @returns {LegendSection[]}
 */
export function markSection(view) {
  const { profile, tree } = view;
  const entries = profile.data.markTexts.flatMap(([shade, pattern, text]) => {
    const sides = tree.sidesWith(matchFrames(profile, pattern, true));
    const figures = figuresOf(view, sides, profile.data.hasOmitted ? "≥" : "");
    const share = text.includes("{share}") ? "" : figures[1];
    const entry = { label: fillIn(text, figures), share, shade };
    return sides.before + sides.after > 0
      ? { ...entry, kind: null, package: null, level: null }
      : [];
  });
  return entries.length > 0 ? [{ heading: "", entries }] : [];
}
