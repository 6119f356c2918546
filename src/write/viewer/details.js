// What is known of one frame: in a card beside the pointer, and in a bar with what can be done to it.

import { button, html } from "./dom.js";
import { formatCount, formatPercent, formatWeight } from "./format.js";
import { siblingsIn, weightOf } from "./place.js";

/** @import { Span } from "./place.js" */
/** @import { View } from "./view.js" */
/** @import { Viewer } from "./viewer.js" */

/**
 * @typedef {object} Facts
 * @property {string} name
 * @property {string[]} origin Its kind, module and source line, as far as they are known.
 * @property {{ label: string, values: string[] }[]} weights
 */

/**
 * @param {View} view
 * @param {Span} span
 * @returns {Facts}
 */
function factsOf(view, span) {
  const { tree, profile, zoom } = view;
  const zoomed = weightOf(tree, zoom);
  const isWithinZoom = zoomed < profile.total && span.first >= zoom.first;
  /** @type {(label: string, weight: number) => Facts["weights"][number]} */
  const row = (label, weight) => {
    const values = [
      formatWeight(weight, profile.data.unit),
      `${formatPercent(weight, profile.total)} of all`,
    ];
    if (isWithinZoom)
      values.push(`${formatPercent(weight, zoomed)} of ${zoom.first > 0 ? "zoomed" : "shown"}`);
    return { label, values };
  };
  const node = span.first;
  const weights = [row("Total", weightOf(tree, span))];
  if (node !== span.last) {
    return {
      name: `${formatCount(siblingsIn(tree, span).length)} frames`,
      origin: ["side by side"],
      weights,
    };
  }
  if (!tree.isFunction(node)) {
    const origin = node === 0 ? [] : ["the lightest calls, which this picture does not hold"];
    return {
      name: node === 0 && tree.width[0] < profile.total ? "shown" : tree.nameOf(node),
      origin,
      weights,
    };
  }
  const self = view.selfWeight(node);
  if (self !== undefined) weights.push(row("Self", self));
  const { kind, module, source } = tree.frameOf(node);
  const { kinds } = profile.data;
  const split = view
    .splitOf(node)
    ?.map((part) => `${kinds[part.kind]} ${formatPercent(part.weight, tree.width[node])}`);
  const origin = [split?.join(", ") ?? kinds[kind], module, source].filter(Boolean);
  return { name: tree.spellingOf(node), origin, weights };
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
    this.actions = [
      button("Callers", "Show all that calls this function (p)", () => viewer.pivotOnTarget(true)),
      button("Callees", "Show all that this function calls (e)", () => viewer.pivotOnTarget(false)),
      button("Drop", "Leave out this frame and all that it calls (d)", () => viewer.dropTarget()),
      button("Copy name", "Copy this frame's name (c)", () => viewer.copyName()),
      button("Copy stack", "Copy the stack that leads here (C)", () => viewer.copyStack()),
    ];
    const facts = html("div", { class: "facts", "aria-live": "polite" }, this.name, this.numbers);
    this.element = html(
      "div",
      { class: "details" },
      facts,
      html("div", { class: "buttons" }, ...this.actions),
    );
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
