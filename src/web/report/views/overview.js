// The overview: where the weight is, from processes down to functions, and the recordings' facts.

import { formatGrowth } from "../../viewer/change.js";
import { html } from "../../viewer/dom.js";
import { formatCount, formatWeight } from "../../viewer/format.js";
import { definerOf, heaviestCalls, ownersOf } from "../../viewer/own.js";
import { NANOSECONDS, ownCodeNote } from "../model.js";
import { describeSum, Scope, sumRows } from "../scope.js";
import { factList, fileName, NONE, remark, section, swatch } from "../widgets.js";
import { changesSection } from "./changes.js";

/** @import { Sides } from "../../viewer/change.js" */
/** @import { Metric, Recording, Row } from "../model.js" */
/** @import { Route } from "../route.js" */
/** @import { Content, Page } from "../widgets.js" */

const LISTED_PARTS = 12;
const OPENED_PARTS = 5_000;
const LISTED_RECORDINGS = 12;

/**
 * One step of the way down.
 * @template Key
 * @typedef {object} Level
 * @property {string} heading
 * @property {Row[]} rows
 * @property {number} [total] What the shares are of, if not of the rows.
 * @property {(row: Row) => Key} keyOf
 * @property {Key} [chosen]
 * @property {Partial<Route>} [whole] The view that lists them all, if there is one.
 * @property {(key: Key) => { parts: (Node | string)[], title: string, changes: Partial<Route> }} describe
 */

/**
 * @template Key
 * @param {Page} page
 * @param {Level<Key>} level
 */
function sharesColumn(
  page,
  { heading, rows, keyOf, chosen, describe, whole, total = sumRows(rows).after },
) {
  const { scope } = page;
  /** @type {Map<Key, Sides>} */
  const sums = new Map();
  for (const row of rows) {
    const sum = sums.get(keyOf(row)) ?? { before: 0, after: 0 };
    sum[row.isBefore ? "before" : "after"] += row.weight;
    sums.set(keyOf(row), sum);
  }

  /** @type {(sides: Sides, parts: (Node | string)[]) => HTMLElement[]} */
  const bar = (sides, parts) => {
    const { changeScale } = scope.metric;
    const fill = html("i", { class: "fill" });
    fill.style.width = `${total && (sides.after / total) * 100}%`;
    const change = { class: "muted", title: "The change from before" };
    const growth = changeScale
      ? html("small", change, ` (${formatGrowth(sides, changeScale)})`)
      : "";
    return [
      fill,
      html("span", { class: "label" }, ...parts),
      html("span", { class: "value" }, scope.format(sides.after, total), growth),
    ];
  };
  const ranked = [...sums].sort(([, a], [, b]) => b.after - a.after || b.before - a.before);
  const listed = page.route.open === heading ? OPENED_PARTS : LISTED_PARTS;
  const isListed = ranked.map(([key], rank) => rank < listed || key === chosen);
  const links = ranked
    .filter((_, rank) => isListed[rank])
    .map(([key, sides]) => {
      const { parts, title, changes } = describe(key);
      const state = {
        title,
        "aria-current": String(key === chosen),
        "data-focus": `${heading} ${title}`,
      };
      return page.link(changes, { class: "bar", ...state }, ...bar(sides, parts));
    });
  const rest = ranked.filter((_, rank) => !isListed[rank]).map(([, sides]) => sides);
  const others = rest.reduce(
    (sum, { before, after }) => ({ before: sum.before + before, after: sum.after + after }),
    { before: 0, after: 0 },
  );
  const more =
    rest.length > 0
      ? page.link(
          whole ?? { open: heading },
          { class: "bar muted" },
          ...bar(others, [`${formatCount(rest.length)} more`]),
        )
      : "";
  return section(heading, ...links, more);
}

/** @param {Page} page */
function ownColumn(page) {
  const { profile, frameFunction } = page.model;
  if (!profile.data.folding) return "";
  const owners = ownersOf(profile);
  const definers = profile.frames.map((_, frame) => definerOf(profile, frame));
  const frames = new Map(definers.map((definer, frame) => [definer?.name, frame]));
  const rows = page.scope.rows.filter((row) => owners[row.node] >= 0);
  if (rows.length === 0) return "";
  const calls = heaviestCalls(profile, page.scope.weights().after);
  const column = sharesColumn(page, {
    heading: "Own code, with the libraries it calls",
    rows,
    total: sumRows(page.scope.rows).after,
    keyOf: (row) => frames.get(definers[owners[row.node]]?.name) ?? 0,
    describe: (frame) => {
      const { name = "", label = "" } = definers[frame] ?? {};
      const call = calls.get(name);
      const where = call && `${page.scope.format(call.weight)} in ${profile.names[call.name]}`;
      return {
        parts: [
          swatch(page.colorOf(frameFunction[frame])),
          label,
          where ? html("small", { class: "muted" }, ` ${where}`) : "",
        ],
        title: where ? `${name}, ${where}` : name,
        changes: page.routeTo(frameFunction[frame]),
      };
    },
  });
  column.classList.add("own");
  column.append(html("small", { class: "muted" }, ownCodeNote(page.model)));
  return column;
}

/**
 * Each column has the rows that the choices in those before it leave.
 * @param {Page} page
 */
function sharesChart(page) {
  const { model, scope, route } = page;
  const { threads, functions } = model;
  /** @param {Row} row */
  const functionOf = (row) => model.functionAt(model.innermost(row.node));
  /** @param {Row} row */
  const libraryOf = (row) => functions[functionOf(row)]?.library || NONE;
  /** @type {(heading: string, field: "process" | "thread" | "library" | "package", rows: Row[], keyOf: (row: Row) => string, cleared: Partial<Route>) => HTMLElement} */
  const choices = (heading, field, rows, keyOf, cleared) =>
    sharesColumn(page, {
      heading,
      rows,
      keyOf,
      chosen: route[field] || undefined,
      describe: (key) => ({
        parts: [(field === "library" ? fileName(key) : key) || "[none]"],
        title: key,
        changes: { ...cleared, [field]: route[field] === key ? "" : key },
      }),
    });
  const ofProcess = scope.timely.filter(
    (row) => !route.process || threads[row.thread].process === route.process,
  );
  const ofLibrary = scope.rows.filter(
    (row) => functionOf(row) >= 0 && page.isListed(functionOf(row)),
  );
  const columns = [
    ownColumn(page),
    threads.some(({ process }) => process) &&
      choices("Processes", "process", scope.timely, (row) => threads[row.thread].process, {
        thread: "",
        library: "",
      }),
    threads.some(({ thread }) => thread) &&
      choices("Threads", "thread", ofProcess, (row) => threads[row.thread].thread, { library: "" }),
    new Set(functions.map(({ library }) => library)).size > 1 &&
      choices("Libraries, by self weight", "library", scope.rows, libraryOf, { package: "" }),
    functions.some((it) => it.package) &&
      choices(
        "Packages, by self weight",
        "package",
        scope.rows,
        (row) => functions[functionOf(row)]?.package || NONE,
        { library: "" },
      ),
    sharesColumn(page, {
      heading: "Functions, by self weight",
      rows: ofLibrary,
      keyOf: functionOf,
      whole: { ...page.routeToView("functions"), merged: "1" },
      describe: (id) => ({
        parts: [swatch(page.colorOf(id)), functions[id].label],
        title: functions[id].label,
        changes: page.routeTo(id),
      }),
    }),
  ];
  return html("div", { class: "shares" }, ...columns.map((column) => column || ""));
}

/**
 * @param {Page} page
 * @param {Metric} metric
 */
function metricCard(page, metric) {
  const { name } = metric;
  const [value, note] = describeSum(
    new Scope(page.recorded, page.trace, { ...page.route, metric: name }).total,
    metric,
  );
  const attributes = {
    class: "card",
    "aria-current": String(metric === page.scope.metric),
    "data-focus": `metric ${name}`,
  };
  return page.link(
    { metric: name },
    attributes,
    html(
      "span",
      { class: "muted" },
      [name, note, page.route.during && !metric.isTimed && "at any time"]
        .filter(Boolean)
        .join(" · "),
    ),
    html("b", {}, value),
  );
}

/** @param {Recording} recording */
function recordingFacts({ name, isBaseline, nanoseconds, facts }) {
  /** @type {[string, string][]} */
  const duration = nanoseconds ? [["Duration", formatWeight(nanoseconds, NANOSECONDS)]] : [];
  return section(
    `${isBaseline ? "Baseline" : "Recording"}: ${name}`,
    factList([...facts, ...duration]),
  );
}

/**
 * @param {Page} page
 * @returns {Content}
 */
export function overviewView(page) {
  const { metrics, recordings, warnings } = page.model.data;
  const unlisted = recordings.length - LISTED_RECORDINGS;
  const element = html(
    "div",
    { class: "document" },
    html("div", { class: "cards" }, ...metrics.map((metric) => metricCard(page, metric))),
    changesSection(page),
    sharesChart(page),
    html(
      "div",
      { class: "recordings" },
      ...recordings.slice(0, LISTED_RECORDINGS).map(recordingFacts),
    ),
    unlisted > 0 ? remark(`and ${formatCount(unlisted)} more recordings`) : "",
    warnings.length > 0
      ? section("Warnings", ...[...new Set(warnings)].slice(0, 20).map((text) => remark(text)))
      : "",
  );
  return { element };
}
