// How long the calls of each function took: as a table, and for one function as a plot.

import { html } from "../../viewer/dom.js";
import { formatCount, formatPosition, formatWeight } from "../../viewer/format.js";
import { findBox, finder } from "../find.js";
import { NANOSECONDS } from "../model.js";
import { Plot } from "../plot.js";
import { Scope } from "../scope.js";
import { Table, widthFor } from "../table.js";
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

/**
 * How long a call took by the clock that is chosen.
 * @param {Page} page
 * @param {Call} call
 */
function durationOf({ scope }, call) {
  return scope.metric.name === "thread_time" ? (call.cpu ?? 0) : call.duration;
}

/**
 * Total and self time are those of the table of functions. A call counts, whole, where it starts.
 * @param {Page} page
 */
function timingsOf(page) {
  const { recorded, trace, route } = page;
  const isTime = page.scope.metric.unit.plural === NANOSECONDS.plural;
  const scope = isTime ? page.scope : new Scope(recorded, trace, { ...route, metric: "time" });
  /** @type {Map<number, Timing>} */
  const timings = new Map();
  /** @param {number} id */
  const timingOf = (id) => {
    const timing = timings.get(id) ?? {
      id,
      calls: 0,
      total: 0,
      self: 0,
      sum: 0,
      least: Infinity,
      most: 0,
    };
    timings.set(id, timing);
    return timing;
  };
  // If some calls are not listed, every column is of those that are.
  const isPartial = (trace?.data.leftOut?.[1] ?? Infinity) < (scope.during?.to ?? Number.MAX_VALUE);
  for (const { id, total, self } of isPartial ? [] : scope.functionTable(false))
    Object.assign(timingOf(id), { total: total.after, self: self.after });
  for (const call of trace?.calls ?? []) {
    if (!scope.hasCall(call) || call.wasOpen || call.start < (scope.during?.from ?? 0)) continue;
    const [timing, duration] = [timingOf(call.id), durationOf(page, call)];
    timing.calls++;
    timing.sum += duration;
    timing.least = Math.min(timing.least, duration);
    timing.most = Math.max(timing.most, duration);
    if (!isPartial) continue;
    let outer = call.caller;
    while (outer && outer.id !== call.id) outer = outer.caller;
    if (!outer) timing.total += duration;
    timing.self += duration;
    if (call.caller && timings.has(call.caller.id)) timingOf(call.caller.id).self -= duration;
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
  const timings = timingsOf(page);
  const longest = timings.reduce((longest, { total, most }) => Math.max(longest, total, most), 0);
  const width = widthFor(format(longest).length, 100);
  /** @type {(heading: string, value: (timing: Timing) => number, spell?: (value: number) => string) => Column<Timing>} */
  const column = (heading, value, spell = format) => ({
    heading,
    value,
    width,
    isNumber: true,
    cell: (timing) => (value(timing) < 0 ? "" : spell(value(timing))),
  });
  /** @type {Table<Timing>} */
  const table = new Table({
    label: "Timings",
    columns: [
      column("Calls", (timing) => timing.calls, formatCount),
      column("Total", (timing) => timing.total),
      column("Self", (timing) => timing.self),
      column("Shortest", ({ calls, least }) => (calls ? least : -1)),
      column("Mean", ({ calls, sum }) => (calls ? sum / calls : -1)),
      column("Longest", ({ calls, most }) => (calls ? most : -1)),
      {
        heading: "Function",
        width: "minmax(260px, 1fr)",
        isSubject: true,
        value: ({ id }) => functions[id].label,
        cell: ({ id }) => functionLabel(page, id),
      },
    ],
    sort: page.route.sort || "Total",
    onSort: (sort) => page.note({ sort }),
    open: ({ id }) => page.go(page.routeTo(id)),
  });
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
    html(
      "span",
      { class: "muted" },
      "A call counts, whole, where it starts. A function's page plots each one.",
    ),
  );
  return {
    element: html("div", { class: "panel" }, leftOutRemark(page), tools, table.element),
    table,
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
  const calls = trace?.calls.filter((call) => call.id === id && scope.hasCall(call)) ?? [];
  if (calls.length === 0) return [];
  /** @param {Call} call */
  const point = (call) => {
    const series = call.object || model.threads[call.thread].thread;
    return {
      time: call.start,
      value: durationOf(page, call),
      series,
      describe: () => [
        formatDuration(durationOf(page, call)),
        `at ${formatPosition(call.start, NANOSECONDS)}`,
        series,
      ],
      open: () => page.go(page.routeToCall(call)),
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
