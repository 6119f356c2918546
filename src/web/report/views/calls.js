// The calls of a trace in their order, as a tree that folds, with the state of each one's object.

import { button, html, signButton } from "../../viewer/dom.js";
import { formatCount, formatPosition, formatWeight } from "../../viewer/format.js";
import { findBox, finder } from "../find.js";
import { NANOSECONDS } from "../model.js";
import { Table, widthFor } from "../table.js";
import { factList, remark, sourceLink, swatch } from "../widgets.js";

/** @import { Column } from "../table.js" */
/** @import { Call, Trace } from "../trace.js" */
/** @import { Content, Page } from "../widgets.js" */

/** Deeper calls are indented no further, and show their level instead. */
const INDENTED_LEVELS = 20;

/**
 * A time since the start, which as a count has every nanosecond.
 * @param {Page} page
 * @param {number} time
 */
export function formatTime({ route }, time) {
  return route.as === "count" ? formatCount(time) : formatPosition(time, NANOSECONDS);
}

/**
 * The width of a column of such times.
 * @param {Page} page
 */
export function timeWidth(page) {
  return widthFor(formatTime(page, page.recorded.data.buckets?.last ?? 0).length, 110);
}

/**
 * Says what the list of calls lacks, if anything.
 * @param {Page} page
 */
export function leftOutRemark({ trace }) {
  const [count, since] = trace?.data.leftOut ?? [0, 0];
  const changes = trace?.data.changesLeftOut ?? 0;
  const parts = [
    count > 0 && `${formatCount(count)} calls from ${formatPosition(since, NANOSECONDS)} on`,
    changes > 0 && `the last ${formatCount(changes)} values of fields`,
  ].filter(Boolean);
  const advice = "To see them, write the report again with --time FROM..TO or --object ID.";
  return parts.length > 0 ? remark(`Left out here: ${parts.join(", and ")}. ${advice}`) : "";
}

/**
 * Each field that a call changed, and each other that is not zero, with its value.
 * @param {Trace} trace
 * @param {Call} call
 */
function stateOf(trace, call) {
  return trace.stateAtEntry(call).flatMap((value, field) => {
    const changes = call.changes?.filter((change) => change.field === field) ?? [];
    const steps = changes
      .flatMap(({ old = "", value }, at) => (at ? [value] : [old, value]))
      .map((text) => trace.spell(field, text));
    const { name } = trace.fields[field];
    if (steps.length > 0)
      return [{ name, value: html("mark", {}, steps.join(" → ")), isChanged: true }];
    return value === undefined || /^(0x)?0+$/.test(value)
      ? []
      : [{ name, value: html("span", {}, trace.spell(field, value)), isChanged: false }];
  });
}

/**
 * @param {Page} page
 * @param {Call} call
 */
function showInChart(page, { index, start, duration }) {
  const margin = Math.ceil(duration / 4) + 1;
  page.go({
    ...page.routeToView("chart"),
    call: String(index),
    viewer: `t=${Math.max(start - margin, 0)}-${start + duration + margin}`,
  });
}

/**
 * @param {Page} page
 * @param {Trace} trace
 * @param {Call} call
 */
function callDetails(page, trace, call) {
  const id = call.id;
  const callable = page.model.functions[id];
  /** @type {[string, string][]} */
  const facts = [
    ["Start", formatPosition(call.start, NANOSECONDS)],
    ["Duration", formatWeight(call.duration, NANOSECONDS)],
    [
      "Self",
      formatWeight(
        call.own.reduce((sum, { from, to }) => sum + to - from, 0),
        NANOSECONDS,
      ),
    ],
    ["Thread", page.model.threads[call.thread].thread],
    ["Object", call.object],
    ["Returned", call.result],
    ["Exit point", call.exitPoint],
  ];
  const state = stateOf(trace, call);
  const narrows = call.object && !page.scope.object;
  return [
    html("h2", { class: "function" }, page.link(page.routeTo(id), {}, callable.label)),
    factList(facts.filter(([, value]) => value)),
    html(
      "div",
      { class: "tools" },
      button("Show in the chart", "Show this call in the flame chart (Enter)", () =>
        showInChart(page, call),
      ),
      narrows
        ? button("Only this object", "Narrow the report to this object", () =>
            page.go({ object: call.object }),
          )
        : "",
      sourceLink(page.model.sourceUrl(callable)),
    ),
    ...(state.length > 0
      ? [
          html("h2", {}, "The object at entry, and what changed"),
          factList(state.map(({ name, value }) => [name, value])),
        ]
      : []),
  ];
}

/** Which calls of a selection are in view. */
class Folding {
  /** @param {Set<Call>} folded */
  constructor(folded) {
    this.folded = folded;
    /** @type {Call[]} */
    this.calls = [];
    /** The calls that have some of the selection inside them. @type {Set<Call>} */
    this.parents = new Set();
  }

  /** @param {Call[]} calls */
  select(calls) {
    this.calls = calls;
    this.parents = new Set(calls.filter((call, index) => calls[index + 1]?.index < call.end));
  }

  visible() {
    let hiddenUntil = 0;
    return this.calls.filter((call) => {
      if (call.index < hiddenUntil) return false;
      if (this.folded.has(call)) hiddenUntil = call.end;
      return true;
    });
  }
}

/**
 * @param {Page} page
 * @param {Trace} trace
 * @param {Folding} folding
 * @param {(call: Call) => void} toggle
 * @returns {Column<Call>[]}
 */
function callColumns(page, trace, folding, toggle) {
  const { model } = page;
  /** @param {Call} call */
  const name = (call) => {
    const [id, isFolded] = [call.id, folding.folded.has(call)];
    const fold = signButton(isFolded ? "▸" : "▾", isFolded ? "Unfold" : "Fold", () => toggle(call));
    fold.tabIndex = -1;
    fold.disabled = !folding.parents.has(call);
    const level =
      call.level > INDENTED_LEVELS ? html("small", { class: "muted" }, `${call.level} `) : "";
    const result = call.result && html("span", { class: "muted" }, ` = ${call.result}`);
    const cell = html(
      "span",
      { class: "code call" },
      fold,
      level,
      swatch(page.colorOf(id)),
      model.functions[id].label,
      result,
    );
    cell.style.setProperty("--indent", `${Math.min(call.level, INDENTED_LEVELS) * 14}px`);
    return cell;
  };
  /** @param {Call} call */
  const state = (call) => {
    const changedFirst = stateOf(trace, call).sort(
      (a, b) => Number(b.isChanged) - Number(a.isChanged),
    );
    return html(
      "span",
      { class: "state" },
      ...changedFirst
        .slice(0, 12)
        .map(({ name, value, isChanged }) =>
          html("span", { class: isChanged ? "" : "muted" }, `${name} `, value),
        ),
    );
  };
  /** @type {(Column<Call> | false)[]} */
  const columns = [
    {
      heading: "Start",
      width: timeWidth(page),
      isNumber: true,
      value: (call) => call.start,
      cell: (call) => formatTime(page, call.start),
    },
    {
      heading: "Duration",
      width: "96px",
      isNumber: true,
      value: (call) => call.duration,
      cell: (call) => formatWeight(call.duration, NANOSECONDS),
    },
    model.threads.length > 1 && {
      heading: "Thread",
      width: "170px",
      cell: (call) => model.threads[call.thread].thread,
    },
    { heading: "Call", width: "minmax(240px, 1fr)", cell: name, isSubject: true },
    trace.calls[0].object !== "" && {
      heading: "Object",
      width: `${Math.min(trace.calls[0].object.length, 20) * 7.3 + 24}px`,
      cell: ({ object }) =>
        page.link(
          { object },
          { class: "code", title: "Narrow the report to this object", tabindex: -1 },
          object,
        ),
    },
    trace.fields.length > 0 && { heading: "State", width: "minmax(180px, 1.4fr)", cell: state },
  ];
  return columns.flatMap((column) => column || []);
}

/**
 * @param {Page} page
 * @param {Trace} trace
 * @returns {Content}
 */
export function callsView(page, trace) {
  const [folding, count] = [
    new Folding(trace.folded),
    html("span", { class: "muted", role: "status" }),
  ];
  const select = () => {
    const isMatch = finder(page.route.find);
    const functions = page.model.functions.map(({ label }) => isMatch(label));
    folding.select(trace.calls.filter((call) => page.scope.hasCall(call) && functions[call.id]));
    count.textContent = `${formatCount(folding.calls.length)} ${folding.calls.length === 1 ? "call" : "calls"}`;
  };
  const aside = html("aside", { "aria-live": "polite" });
  /** @type {(cursor: Call | undefined, margin?: number) => void} */
  const update = (cursor, margin) => {
    // Sorted, it is no tree, and no call hides another.
    table.element.classList.toggle("sorted", table.sort !== "");
    table.show(table.sort ? folding.calls : folding.visible());
    let shown = cursor;
    while (shown && !table.items.includes(shown)) shown = shown.caller;
    table.moveTo(shown ? table.items.indexOf(shown) : 0, margin);
  };
  /** @param {Call} call */
  const toggle = (call) => {
    if (!folding.folded.delete(call)) folding.folded.add(call);
    update(call);
    table.element.focus();
  };
  /** @type {Table<Call>} */
  const table = new Table({
    label: "Calls",
    columns: callColumns(page, trace, folding, toggle),
    sort: page.route.sort,
    onSort: (sort) => {
      page.note({ sort });
      inOrder.hidden = false;
      update(undefined);
    },
    open: (call) => showInChart(page, call),
    select: (call) => {
      aside.replaceChildren(...callDetails(page, trace, call));
      page.note({ call: String(call.index) });
    },
    hearKey: (call, key) => {
      const isOpen = folding.parents.has(call) && !folding.folded.has(call);
      if ((key === "ArrowLeft" && isOpen) || (key === "ArrowRight" && folding.folded.has(call)))
        toggle(call);
      else if (key === "ArrowLeft" && call.caller) update(call.caller);
      return key === "ArrowLeft" || key === "ArrowRight";
    },
  });
  /** @param {Iterable<Call>} calls */
  const foldOnly = (calls) => {
    folding.folded.clear();
    for (const call of calls) folding.folded.add(call);
    update(table.items[table.cursor]);
  };
  const search = () => {
    select();
    update(undefined);
  };
  const { input, hearKey } = findBox(page, search, table);
  select();
  const inOrder = button("As a tree", "List the calls in their order again", () =>
    page.go({ sort: "" }),
  );
  inOrder.hidden = !table.sort;
  const tools = html(
    "div",
    { class: "tools" },
    input,
    count,
    inOrder,
    button("Fold all", "Show only the outermost calls", () => foldOnly(folding.parents)),
    button("Unfold all", "Show every call", () => foldOnly([])),
  );
  const first = page.route.call ? trace.calls[Number(page.route.call)] : undefined;
  const isLost = page.route.call !== "" && !(first && folding.calls.includes(first));
  const lost = first
    ? remark(
        "The link's call is outside this selection. ",
        page.link(page.routeToCall(first), { class: "action" }, "Show it"),
      )
    : remark("This report has no such call.");
  for (let caller = first?.caller; caller; caller = caller.caller) trace.folded.delete(caller);
  const fit = () => {
    if (table.items.length > 0) table.draw();
    else if (isLost) table.show(folding.visible());
    else update(first, 0.4);
  };
  return {
    element: html(
      "div",
      { class: "split" },
      html(
        "div",
        { class: "panel" },
        leftOutRemark(page),
        isLost ? lost : "",
        tools,
        table.element,
      ),
      aside,
    ),
    table,
    fit,
    hearKey,
  };
}
