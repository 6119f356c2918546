// Small parts that several views are made of.

import { ticksOf } from "../viewer/axis.js";
import { html } from "../viewer/dom.js";
import { NANOSECONDS } from "./model.js";

/**
 * A page's own address and all that can be done to it, as a view sees the report.
 * @typedef {import("./report.js").Report} Page
 */

/** @typedef {Pick<import("./table.js").Table<unknown>, "element" | "cursor" | "moveTo" | "draw" | "press"> & { options: { select?: unknown } }} Scrollable */

/**
 * What a view gives the report to show.
 * @typedef {object} Content
 * @property {HTMLElement} element
 * @property {Scrollable} [table] Its table, whose place Back restores.
 * @property {() => void} [fit] Runs once it is in the page, and whenever its size may have changed.
 * @property {(event: KeyboardEvent) => void} [hearKey] Hears the keys that nothing has the focus for.
 */

/** What stands for the library or the package of a function that has none. */
export const NONE = "[none]";

/** @param {string} path */
export function fileName(path) {
  const separator = /^(.:)?\\/.test(path) ? "\\" : "/";
  return path.startsWith("[") ? path : path.slice(path.lastIndexOf(separator) + 1);
}

/**
 * Says why there is nothing to see, or what to bear in mind.
 * @param {(Node | string)[]} parts
 */
export function remark(...parts) {
  return html("p", { class: "remark" }, ...parts);
}

/**
 * @param {string} heading
 * @param {(Node | string)[]} parts
 */
export function section(heading, ...parts) {
  return html("section", {}, html("h2", {}, heading), ...parts);
}

/**
 * A text in front of a bar that fills this share of its room.
 * @param {string} text
 * @param {number} share
 */
export function meter(text, share) {
  const element = html("span", { class: "meter" }, text);
  element.style.setProperty("--share", `${(Math.min(share || 0, 1) * 100).toFixed(1)}%`);
  return element;
}

/**
 * A square in a colour.
 * @param {string} color
 */
export function swatch(color) {
  const element = html("i", { class: "swatch" });
  element.style.background = color;
  return element;
}

/** @param {[label: string, value: Node | string][]} pairs */
export function factList(pairs) {
  return html(
    "dl",
    {},
    ...pairs.flatMap(([label, value]) => [html("dt", {}, label), html("dd", {}, value)]),
  );
}

/**
 * A link that leaves the report.
 * @param {string | undefined} url
 */
export function sourceLink(url) {
  return url
    ? html("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, "Source ↗")
    : "";
}

/**
 * @param {string} label
 * @param {[value: string, text: string][]} options
 * @param {string} current
 * @param {(value: string) => void} choose
 */
export function menu(label, options, current, choose) {
  const select = html("select", { "aria-label": label, "data-focus": label });
  for (const [value, text] of options) select.append(html("option", { value }, text));
  select.value = current;
  select.addEventListener("change", () => choose(select.value));
  return select;
}

/**
 * The marks of an axis of time that is `span` pixels long.
 * @param {import("../viewer/axis.js").Stretch} stretch
 * @param {number} span
 */
export function timeTicks(stretch, span) {
  const LEAST_SPACING = 90;
  return ticksOf(stretch, NANOSECONDS, Math.max(span, 1), LEAST_SPACING);
}
