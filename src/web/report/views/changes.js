// What has changed in a comparison. layout/verdict.rs has the ranking, and puts it in words.

import { html } from "../../viewer/dom.js";
import { remark, section } from "../widgets.js";

/** @import { FunctionRow } from "../scope.js" */
/** @import { Page } from "../widgets.js" */

/**
 * @typedef {object} Finding
 * @property {string} label
 * @property {boolean} isFunction
 * @property {string} remark
 * @property {boolean} hasGrown
 * @property {string} growth
 * @property {string} interval
 * @property {string} difference
 * @property {string} before
 * @property {string} after
 * @property {number} size
 * @property {string[]} path
 * @property {[label: string, difference: string][]} inside
 */

/**
 * @typedef {object} Verdict
 * @property {{ heading: string, text: string, isExceeded: boolean }[]} limits
 * @property {boolean} isTested
 * @property {string} whole
 * @property {Finding[]} causes
 * @property {string} none
 * @property {string} basis
 * @property {string} caption
 */

const SHOWN_CALLERS = 6;

/**
 * Puts the causes first, and then the largest changes of self weight in either direction.
 * @param {Page} page
 * @param {FunctionRow[]} rows
 */
export function rankChanges({ model, scope }, rows) {
  const causes = scope.metric.verdict?.causes ?? [];
  const ranks = new Map(causes.map(({ label }, rank) => [label, rank]));
  /** @param {FunctionRow} row */
  const rank = ({ id }) => ranks.get(model.functions[id].label) ?? causes.length;
  /** @param {FunctionRow} row */
  const size = ({ self }) => Math.abs(self.after - scope.scaledBefore(self));
  rows.sort((a, b) => rank(a) - rank(b) || size(b) - size(a));
}

/**
 * @param {Page} page
 * @param {Finding} cause
 * @param {boolean} isTested
 */
function causeRow(page, cause, isTested) {
  /** @param {string} label */
  const link = (label) =>
    page.link({ ...page.routeToView("function"), function: label }, { class: "code" }, label);
  const direction = cause.hasGrown !== page.model.data.isNegated ? "warm" : "cool";
  const tone = isTested ? direction : "muted";
  const bar = html("i");
  bar.style.width = `${cause.size * 50}%`;
  bar.style[cause.hasGrown ? "left" : "right"] = "50%";
  const callers = cause.path
    .slice(-SHOWN_CALLERS)
    .flatMap((label) => [link(label), " › "])
    .slice(0, -1);
  const details = [
    cause.remark ? [cause.remark] : [],
    callers.length > 0
      ? [cause.path.length > SHOWN_CALLERS ? "from … › " : "from ", ...callers]
      : [],
    cause.inside.flatMap(([label, difference], index) => [
      `${index ? ", " : ""}${difference} in `,
      link(label),
    ]),
  ];
  return html(
    "div",
    { class: "cause" },
    html("div", { class: `swing ${tone}` }, bar),
    html(
      "div",
      { class: "number" },
      html("b", { class: tone }, cause.growth),
      html("div", { class: "muted" }, cause.interval),
    ),
    html(
      "div",
      { class: "number" },
      html("b", {}, cause.difference),
      html("div", { class: "muted" }, `${cause.before} → ${cause.after}`),
    ),
    html(
      "div",
      {},
      html("b", {}, cause.isFunction ? link(cause.label) : cause.label),
      ...details
        .filter((parts) => parts.length > 0)
        .map((parts) => html("div", { class: "muted" }, ...parts)),
    ),
  );
}

/** @param {Page} page */
export function changesSection(page) {
  const { verdict } = page.scope.metric;
  if (!verdict) return "";
  const extent = page.route.process || page.route.thread ? ", in all threads" : "";
  return section(
    `${verdict.isTested ? "What changed" : "Untested differences"}${extent}`,
    ...verdict.limits.map(({ heading, text, isExceeded }) =>
      html("p", {}, html("b", { class: isExceeded ? "warm" : "" }, `${heading}: `), text),
    ),
    html("p", { class: "muted" }, `${verdict.whole} · ${verdict.basis}`),
    ...(verdict.causes.length > 0
      ? verdict.causes.map((cause) => causeRow(page, cause, verdict.isTested))
      : [remark(verdict.none)]),
  );
}
