// How long the calls of each function took: as a table, and for one function as a plot.

import { html } from "../../viewer/dom.js";
import { formatCount, formatPosition, formatWeight } from "../../viewer/format.js";
import { findBox, finder } from "../find.js";
import { NANOSECONDS } from "../model.js";
import { Plot } from "../plot.js";
import { Table } from "../table.js";
import { section } from "../widgets.js";
import { leftOutRemark } from "./calls.js";
import { functionLabel } from "./functions.js";

/** @import { Column } from "../table.js" */
/** @import { Call } from "../trace.js" */
/** @import { Content, Page } from "../widgets.js" */

/** @typedef {{ id: number, calls: number, total: number, self: number, sum: number, least: number, most: number }} Timing */

/** @param {number} nanoseconds */
function formatDuration(nanoseconds) {
  return formatWeight(Math.round(nanoseconds), NANOSECONDS);
}

/** @param {Page} page */
function timingsOf({ model, scope, trace }) {
  /** @type {Map<number, Timing & { end: number }>} */
  const timings = new Map();
  for (const call of trace?.calls.filter((call) => scope.hasCall(call)) ?? []) {
    const [id, { duration }] = [model.functionAt(call.node), call];
    const timing = timings.get(id) ?? {
      id,
      calls: 0,
      total: 0,
      self: 0,
      sum: 0,
      least: duration,
      most: 0,
      end: 0,
    };
    timings.set(id, timing);
    timing.calls++;
    timing.self += call.self;
    timing.sum += duration;
    timing.least = Math.min(timing.least, duration);
    timing.most = Math.max(timing.most, duration);
    // A call inside another of the same function is already in the total.
    if (call.index >= timing.end) [timing.total, timing.end] = [timing.total + duration, call.end];
  }
  return [...timings.values()];
}

/**
 * @param {Page} page
 * @returns {Content}
 */
export function timingsView(page) {
  const { functions } = page.model;
  const format =
    page.route.as === "count"
      ? (/** @type {number} */ time) => formatCount(Math.round(time))
      : formatDuration;
  /** @type {(heading: string, value: (timing: Timing) => number, spell?: (value: number) => string) => Column<Timing>} */
  const column = (heading, value, spell = format) => ({
    heading,
    value,
    width: "100px",
    isNumber: true,
    cell: (timing) => spell(value(timing)),
  });
  /** @type {Table<Timing>} */
  const table = new Table({
    label: "Timings",
    columns: [
      column("Calls", (timing) => timing.calls, formatCount),
      column("Total", (timing) => timing.total),
      column("Self", (timing) => timing.self),
      column("Shortest", (timing) => timing.least),
      column("Mean", (timing) => timing.sum / timing.calls),
      column("Longest", (timing) => timing.most),
      {
        heading: "Function",
        width: "minmax(260px, 1fr)",
        value: ({ id }) => functions[id].label,
        cell: ({ id }) => functionLabel(page, id),
      },
    ],
    sort: page.route.sort || "Total",
    onSort: (sort) => page.note({ sort }),
    open: ({ id }) => page.go(page.routeTo(id)),
  });
  const timings = timingsOf(page);
  const update = () => {
    const isMatch = finder(page.route.find);
    table.show(timings.filter(({ id }) => isMatch(functions[id].label)));
  };
  const { input, hearKey } = findBox(page, update, table);
  update();
  const tools = html(
    "div",
    { class: "tools" },
    input,
    html("span", { class: "muted" }, "A function's page plots each of its calls"),
  );
  return {
    element: html("div", { class: "panel" }, leftOutRemark(page), tools, table.element),
    hearKey,
    fit: () => table.draw(),
  };
}

/**
 * The plot of a function's calls, if it has any.
 * @param {Page} page
 * @param {number} id
 * @returns {Content[]}
 */
export function durationPlot(page, id) {
  const { model, scope, trace } = page;
  const calls =
    trace?.calls.filter((call) => model.functionAt(call.node) === id && scope.hasCall(call)) ?? [];
  if (calls.length === 0) return [];
  /** @param {Call} call */
  const point = (call) => {
    const series = call.object || model.threads[call.thread].thread;
    return {
      time: call.start,
      value: call.duration,
      series,
      describe: () => [
        formatDuration(call.duration),
        `at ${formatPosition(call.start, NANOSECONDS)}`,
        series,
      ],
      open: () => page.go({ view: "calls", call: String(call.index) }),
    };
  };
  const points = calls.map(point).sort((a, b) => a.time - b.time);
  const mean = points.reduce((sum, { value }) => sum + value, 0) / points.length;
  const longest = points.reduce((most, { value }) => Math.max(most, value), 0);
  const plot = new Plot({
    label: "The duration of each call",
    points,
    stretch: page.stretch(),
    series: page.series(),
    format: formatDuration,
    holds: false,
    mean,
    range: [0, longest],
  });
  const heading = `${formatCount(calls.length)} ${calls.length === 1 ? "call" : "calls"}, and how long each took`;
  return [{ element: section(heading, leftOutRemark(page), plot.element), fit: () => plot.fit() }];
}
