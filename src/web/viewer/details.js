// What is known of one frame: in a card beside the pointer, and in a bar with what can be done to it.

import { formatChange } from "./change.js";
import { button, html } from "./dom.js";
import { formatCount, formatPercent, formatPosition, formatWeight, isLess } from "./format.js";
import { packageOf } from "./legend.js";
import { isLabel } from "./merge.js";
import { siblingsIn } from "./place.js";

/** @import { Span } from "./place.js" */
/** @import { View } from "./view.js" */
/** @import { Viewer } from "./viewer.js" */

/**
 * @typedef {object} Facts
 * @property {string} name
 * @property {string[]} origin Its package, kind, module and source line, as far as they are known.
 * @property {{ label: string, values: string[] }[]} weights
 */

/**
 * A weight and its shares, or in a comparison its change.
 * @param {View} view
 * @param {Span} span
 * @param {"self" | "totals"} part
 */
function valuesOf(view, span, part) {
  const { tree, profile, zoom, total, zoomedWeight } = view;
  const { unit, comparison } = profile.data;
  const sides = tree.sidesOf(siblingsIn(tree, span), part);
  const weight = view.state.showsBefore && comparison ? sides.before : sides.after;
  const bound = span.first > 0 || view.isNarrowed ? view.bound : "";
  const [amount, ...change] = comparison
    ? formatChange(sides, comparison, unit)
    : [formatWeight(weight, unit)];
  const values = [
    bound + amount,
    ...change.map((text) => (bound && "about ") + text),
    view.showsBoth
      ? `${bound}${formatPercent(sides.before, view.sides.before)} → ${formatPercent(sides.after, view.sides.after)} of all`
      : `${bound}${formatPercent(weight, total)} of all`,
  ];
  // A share of a bound is bounded neither way.
  if (!bound && !view.showsBoth && isLess(zoomedWeight, total) && span.first >= zoom.first)
    values.push(`${formatPercent(weight, zoomedWeight)} of ${zoom.first > 0 ? "zoomed" : "shown"}`);
  return values;
}

/**
 * @param {View} view
 * @param {Span} span
 * @returns {Facts}
 */
export function factsOf(view, span) {
  const { tree, profile } = view;
  const { kinds, unit, chart, nameType } = profile.data;
  const node = span.first;
  // Bottom-up, a width is the self weight of the innermost function, or its part through these callers.
  const isLabelled = isLabel(profile, tree.frame[node]);
  const isSelf = view.state.bottomUp && !view.state.pivot && node > 0 && !chart && !isLabelled;
  const label = !isSelf ? "Total" : view.selfPart(node) ? "Self" : "Self, by this path";
  const weights = [{ label, values: valuesOf(view, span, "totals") }];
  const start =
    chart && !tree.isBackdrop(node) ? [`at ${formatPosition(tree.start[node], unit)}`] : [];
  if (node !== span.last) {
    const name = `${formatCount(siblingsIn(tree, span).length)} frames`;
    return { name, origin: [...start, "side by side"], weights };
  }
  if (tree.stripAt(node))
    return {
      name: tree.nameOf(node),
      origin: ["the most on any path; a click opens them"],
      weights,
    };
  if (!tree.isFunction(node)) {
    const isOmitted = node > 0 && !tree.isBackdrop(node);
    const origin = isOmitted
      ? [...start, "the lightest calls, which this picture does not hold"]
      : [];
    return { name: node === 0 && view.isNarrowed ? "shown" : tree.nameOf(node), origin, weights };
  }
  const selfPart = view.selfPart(node);
  if (selfPart && !isSelf) weights.push({ label: "Self", values: valuesOf(view, span, selfPart) });
  const { kind, module, source } = tree.frameOf(node);
  const split = view
    .splitOf(node)
    ?.map((part) => `${kinds[part.kind]} ${formatPercent(part.weight, tree.width[node])}`);
  const given = profile.attributes.get(tree.frame[node]);
  const link = given?.link.href && `a click opens ${given.link.href}, and Ctrl-click zooms`;
  const whose = packageOf(profile, tree.frameOf(node));
  const owner = whose?.name && whose.origin !== "kernel" ? `${whose.name} (${whose.origin})` : "";
  const origin = [
    ...start,
    given?.title,
    owner,
    split?.join(", ") ?? kinds[kind],
    source.startsWith(module) ? "" : module,
    source,
    link,
  ];
  return {
    name: `${nameType && `${nameType} `}${tree.spellingOf(node)}`,
    origin: origin.flatMap((part) => part || []),
    weights,
  };
}

/** The card that follows the pointer. */
export class Tooltip {
  constructor() {
    this.element = html("div", { class: "tooltip", role: "tooltip", hidden: "" });
  }

  /**
   * @param {View} view
   * @param {Span | undefined} span
   */
  show(view, span) {
    this.element.hidden = !span;
    if (!span) return;
    const { name, origin, weights } = factsOf(view, span);
    const rows = weights.map(({ label, values }) =>
      html("tr", {}, html("th", {}, label), ...values.map((value) => html("td", {}, value))),
    );
    this.element.replaceChildren(
      html("div", { class: "name" }, name),
      html("div", { class: "muted" }, origin.join(" · ")),
      html("table", {}, ...rows),
    );
  }

  /**
   * Moves beside the pointer, but stays inside `bounds`.
   * @param {{ clientX: number, clientY: number }} pointer
   * @param {DOMRect} bounds
   */
  follow({ clientX, clientY }, bounds) {
    const distance = 14;
    const [x, y] = [clientX - bounds.left, clientY - bounds.top];
    const { offsetWidth, offsetHeight } = this.element;
    const fitsBelow = y + distance + offsetHeight <= bounds.height;
    this.element.style.left = `${Math.max(Math.min(x + distance, bounds.width - offsetWidth - 4), 0)}px`;
    this.element.style.top = `${Math.max(fitsBelow ? y + distance : y - distance - offsetHeight, 0)}px`;
  }
}

/** The bar under the frames. */
export class Details {
  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.name = html("div", { class: "name" });
    this.numbers = html("div", { class: "muted" });
    const merging = [
      button("Callers", "Show all that calls this function (p)", () => viewer.pivotOnTarget(true)),
      button("Callees", "Show all that this function calls (e)", () => viewer.pivotOnTarget(false)),
      button("Drop", "Leave out this frame and all that it calls (d)", () => viewer.dropTarget()),
    ];
    for (const action of merging) action.classList.add("merging");
    this.actions = [
      ...(viewer.profile.spans ? [] : merging),
      button("Copy name", "Copy this frame's name (c)", () => viewer.copyName()),
      button("Copy stack", "Copy the stack that leads here (C)", () => viewer.copyStack()),
    ];
    const facts = html("div", { class: "facts", "aria-live": "polite" }, this.name, this.numbers);
    this.buttons = html("div", { class: "buttons" }, ...this.actions);
    this.element = html("div", { class: "details" }, facts, this.buttons);
  }

  /**
   * Adds a button that acts on a function.
   * @param {HTMLButtonElement} action
   */
  addAction(action) {
    this.actions.push(action);
    this.buttons.prepend(action);
  }

  /**
   * @param {View} view
   * @param {Span} span
   */
  show(view, span) {
    const { name, origin, weights } = factsOf(view, span);
    const numbers = weights.map(({ label, values }) => `${label} ${values.join(", ")}`);
    this.name.textContent = name;
    this.numbers.textContent = [...numbers, ...origin].join(" · ");
    const isFunction = span.first === span.last && view.tree.isFunction(span.first);
    for (const action of this.actions) action.disabled = !isFunction;
  }
}
