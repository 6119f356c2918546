// The table of functions.

import { formatGrowth, isNoise } from "../../viewer/change.js";
import { button, html, setPressed } from "../../viewer/dom.js";
import { formatCount } from "../../viewer/format.js";
import { findBox, finder } from "../find.js";
import { saveCsv } from "../save.js";
import { Table, widthFor } from "../table.js";
import { fileName, meter, remark, swatch } from "../widgets.js";
import { rankChanges } from "./changes.js";

/** @import { FunctionRow } from "../scope.js" */
/** @import { Column } from "../table.js" */
/** @import { Content, Page } from "../widgets.js" */

/**
 * The columns of total or self weight: one, or in a comparison three. Values are in the metric's unit.
 * @param {Page} page
 * @param {"total" | "self"} part
 * @param {string} heading
 * @returns {Column<FunctionRow>[]}
 */
function weightColumns({ scope, model }, part, heading) {
  const { changeScale, unit } = scope.metric;
  /** @type {(heading: string, width: string, weight: (row: FunctionRow) => number, cell: (weight: number, row: FunctionRow) => Node | string) => Column<FunctionRow>} */
  const column = (heading, width, weight, cell) => ({
    heading,
    width,
    isNumber: true,
    unit: unit.plural,
    value: (row) => (weight(row) * Number(unit.quantum)) / 10 ** unit.scale,
    cell: (row) => cell(weight(row), row),
  });
  const width = scope.columnWidth(92);
  /** @param {number} weight */
  const metered = (weight) => meter(scope.format(weight), weight / scope.total.after);
  const after = column(heading, width, (row) => row[part].after, metered);
  if (!changeScale) return [after];
  /** @type {(change: number, row: FunctionRow) => Node} */
  const changeCell = (change, row) => {
    const isPlain = Math.abs(change) < 1e-6;
    const [tone, title] = isPlain
      ? ["muted", ""]
      : isNoise(row[part], changeScale)
        ? ["muted", "Within noise"]
        : changeScale.isTested
          ? [change > 0 !== model.data.isNegated ? "warm" : "cool", ""]
          : ["", "Untested"];
    const size = isPlain
      ? ""
      : `${change > 0 ? "+" : "−"}${scope.format(Math.abs(change), scope.scaledBefore(scope.total) || undefined)} `;
    return html(
      "span",
      { class: tone, title },
      size,
      html("small", {}, isPlain ? "no change" : `(${formatGrowth(row[part], changeScale)})`),
    );
  };
  return [
    column(
      `${heading} before`,
      scope.columnWidth(104),
      (row) => scope.scaledBefore(row[part]),
      (weight) => scope.format(weight, scope.scaledBefore(scope.total)),
    ),
    { ...after, heading: `${heading} after`, width: scope.columnWidth(94) },
    column(
      `${heading} change`,
      scope.columnWidth(150, 9),
      (row) => row[part].after - scope.scaledBefore(row[part]),
      changeCell,
    ),
  ];
}

/**
 * A function's name, in front of which a square has its colour.
 * @param {Page} page
 * @param {number} id
 */
export function functionLabel(page, id) {
  const { label } = page.model.functions[id];
  return page.link(
    page.routeTo(id),
    { class: "code", title: label, tabindex: -1 },
    swatch(page.colorOf(id)),
    label,
  );
}

/**
 * @param {Page} page
 * @param {boolean} byThread
 * @returns {Column<FunctionRow>[]}
 */
function functionColumns(page, byThread) {
  const { model, scope } = page;
  const { threads, functions } = model;
  /** @type {(heading: string, value: (row: FunctionRow) => string, shorten?: (text: string) => string) => Column<FunctionRow>} */
  const text = (heading, value, shorten = (text) => text) => ({
    heading,
    width: "minmax(110px, 1.5fr)",
    value,
    cell: (row) => html("span", { title: value(row) }, shorten(value(row))),
  });
  /** @type {(Column<FunctionRow> | false)[]} */
  const columns = [
    ...weightColumns(page, "total", "Total"),
    ...weightColumns(page, "self", "Self"),
    scope.metric.hasSamples &&
      !scope.metric.changeScale && {
        heading: "Samples",
        width: widthFor(formatCount(scope.whole.samples).length, 84),
        isNumber: true,
        value: (row) => row.samples,
        cell: (row) => formatCount(row.samples),
      },
    byThread &&
      threads.some(({ process }) => process) &&
      text("Process", (row) => threads[row.thread].process),
    byThread &&
      threads.some(({ thread }) => thread) &&
      text("Thread", (row) => threads[row.thread].thread),
    functions.some(({ library }) => library) &&
      text("Library", (row) => functions[row.id].library, fileName),
    {
      heading: "Function",
      width: "minmax(240px, 4fr)",
      isSubject: true,
      value: (row) => functions[row.id].label,
      cell: (row) => functionLabel(page, row.id),
    },
  ];
  return columns.flatMap((column) => column || []);
}

/**
 * @param {Page} page
 * @returns {Content}
 */
export function functionsView(page) {
  const { model, scope, route } = page;
  const byThread = !route.merged && !scope.metric.changeScale;
  const least = model.data.leastFunctionShare * (scope.whole.before + scope.whole.after);
  const rows = scope
    .functionTable(byThread)
    .filter(({ id, total }) => total.before + total.after >= least && page.isListed(id))
    .sort((a, b) => b.total.after - a.total.after || a.id - b.id);
  if (scope.metric.verdict) rankChanges(page, rows);
  const columns = functionColumns(page, byThread);
  const table = new Table({
    label: "Functions",
    columns,
    sort: route.sort || (scope.metric.changeScale ? "" : "Self"),
    onSort: (sort) => page.note({ sort }),
    open: (row) => page.go(page.routeTo(row.id)),
  });

  const count = html("span", { class: "muted", role: "status" });
  const update = () => {
    const isMatch = finder(page.route.find);
    const named = model.functions.map(({ label }) => isMatch(label));
    // A process's name is in all its rows, so the other columns only count if no function matches.
    const isByName = rows.some(({ id }) => named[id]);
    const functions = isByName
      ? named
      : model.functions.map(({ library }) => isMatch(fileName(library)));
    const threads = model.threads.map(
      ({ process, thread }) => !isByName && (isMatch(process) || isMatch(thread)),
    );
    table.show(rows.filter(({ id, thread }) => functions[id] || threads[thread]));
    const { length } = table.items;
    const how = isByName || length === 0 ? "" : ", by library, process or thread";
    count.textContent = `${formatCount(length)} ${length === 1 ? "row" : "rows"}${how}`;
  };
  const { input, hearKey } = findBox(page, update, table);
  const merge = button("Merge threads", "One row for each function", () =>
    page.go({ merged: route.merged ? "" : "1" }),
  );
  merge.dataset.focus = "merge";
  merge.hidden = model.threads.length < 2 || scope.metric.changeScale !== null;
  setPressed(merge, !byThread);
  const save = button(
    "Save CSV",
    `Save these rows, with weights in ${scope.metric.unit.plural}`,
    () =>
      saveCsv("functions.csv", [
        columns.map(({ heading, unit }) => (unit ? `${heading} (${unit})` : heading)),
        ...table.items.map((row) => columns.map(({ value }) => value?.(row) ?? "")),
      ]),
  );
  update();
  const basis = "After is a share of all after; before and change are shares of all before.";
  const isBasisMixed = scope.metric.changeScale && !route.as;
  const element = html(
    "div",
    { class: "panel" },
    html("div", { class: "tools" }, input, count, merge, save),
    isBasisMixed ? remark(basis) : "",
    table.element,
  );
  return { element, table, hearKey, fit: () => table.draw() };
}
