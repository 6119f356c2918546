// The fields of the traced objects: each one's values over time, and every change.

import { html } from "../../viewer/dom.js";
import { formatCount, formatNumber, formatPosition, formatWeight } from "../../viewer/format.js";
import { NANOSECONDS } from "../model.js";
import { Plot } from "../plot.js";
import { Table, widthFor } from "../table.js";
import { remark } from "../widgets.js";
import { formatTime, leftOutRemark, timeWidth } from "./calls.js";

/** @import { Change, Trace } from "../trace.js" */
/** @import { Content, Page } from "../widgets.js" */

/** @param {number} value */
function formatPlain(value) {
  return (value < 0 ? "−" : "") + formatNumber(Math.abs(value), Math.abs(value) < 100 ? 2 : 0);
}

/** @type {Record<string, (value: number) => string>} */
const PLOT_FORMATS = {
  microseconds: (value) =>
    (value < 0 ? "−" : "") + formatWeight(Math.round(Math.abs(value) * 1000), NANOSECONDS),
  bytesPerSecond: (value) => `${formatPlain(value / 1024)} KiB/s`,
};

/**
 * The values between Tukey's outer fences.
 * @param {number[]} values
 * @returns {[number, number]}
 */
function usualRange(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const [low, high] = [0.25, 0.75].map((share) => sorted[Math.round(share * (sorted.length - 1))]);
  const usual = sorted.filter(
    (value) => value >= low - 3 * (high - low) && value <= high + 3 * (high - low),
  );
  return [usual[0], usual[usual.length - 1]];
}

/**
 * @param {Page} page
 * @param {Change} change
 */
function openCall(page, change) {
  const call = change.maker ?? change.call;
  if (call) page.go(page.routeToCall(call));
}

/**
 * Addresses and other whole numbers beyond 2^53 count from the least, so that they stay apart.
 * @param {string[]} values
 * @returns {{ numbers: number[], format?: (value: number) => string, range?: [number, number] }}
 */
function asNumbers(values) {
  const numbers = values.map(Number);
  const isHex = values.every((value) => /^0x[\da-f]+$/i.test(value));
  const areWhole = values.every((value) => /^(0x[\da-f]+|-?\d+)$/i.test(value));
  if (!areWhole || (!isHex && numbers.every(Number.isSafeInteger))) return { numbers };
  const exact = values.map(BigInt);
  // A null pointer is drawn at the foot, and doesn't set the scale.
  const sorted = exact.filter((value) => !isHex || value > 0n).sort((a, b) => Number(a - b));
  const [least = 0n, most = 0n] = [sorted[0], sorted.at(-1)];
  /** @param {number} value */
  const format = (value) => {
    const whole = least + BigInt(Math.round(value));
    return isHex ? `0x${whole.toString(16)}` : String(whole);
  };
  return {
    numbers: exact.map((value) => Number(value - least)),
    format,
    range: [0, Number(most - least)],
  };
}

/**
 * Values that are not all numbers are plotted as levels, like those with a table.
 * @param {Page} page
 * @param {Trace} trace
 * @param {number} field
 * @param {Change[]} changes
 */
function fieldPlot(page, trace, field, changes) {
  const { name, plot } = trace.fields[field];
  const {
    numbers,
    format = PLOT_FORMATS[plot] ?? formatPlain,
    range: scale,
  } = asNumbers(changes.map(({ value }) => value));
  const isLevels = plot === "steps" || !numbers.every(Number.isFinite);
  const distinct = [...new Set(changes.map(({ value }) => value))].sort(
    (a, b) => Number(a) - Number(b) || a.localeCompare(b),
  );
  const ranks = new Map(distinct.map((value, rank) => [value, rank]));
  const points = changes.map((change, index) => ({
    time: change.time,
    value: isLevels ? (ranks.get(change.value) ?? 0) : numbers[index],
    series: change.object,
    describe: () => [
      [change.old, change.value]
        .flatMap((value) => (value === undefined ? [] : trace.spell(field, value)))
        .join(" → "),
      `${change.atExit ? "exit" : "entry"} of ${change.function}, at ${formatPosition(change.time, NANOSECONDS)}`,
      change.object,
    ],
    open: () => openCall(page, change),
  }));
  const range = plot === "withoutOutliers" && !isLevels ? usualRange(numbers) : scale;
  const counted = numbers.filter((value) => !range || (value >= range[0] && value <= range[1]));
  return new Plot({
    label: `${name} over time`,
    points,
    series: page.series(),
    stretch: page.stretch(),
    format,
    holds: true,
    levels: isLevels ? distinct.map((value) => trace.spell(field, value)) : undefined,
    mean: isLevels ? undefined : counted.reduce((sum, value) => sum + value, 0) / counted.length,
    range,
  });
}

/**
 * @param {Page} page
 * @param {Trace} trace
 * @param {Change[]} changes
 */
function changeTable(page, trace, changes) {
  const longest = changes.reduce(
    (most, { value, old = "" }) => Math.max(most, value.length, old.length),
    0,
  );
  const width = `minmax(${widthFor(longest, 124)}, 1fr)`;
  /** @type {Table<Change>} */
  const table = new Table({
    label: "Changes",
    columns: [
      {
        heading: "Time",
        width: timeWidth(page),
        isNumber: true,
        cell: ({ time }) => formatTime(page, time),
      },
      {
        heading: "Old",
        width,
        isNumber: true,
        cell: ({ field, old }) => trace.spell(field, old ?? ""),
      },
      {
        heading: "New",
        width,
        cell: ({ field, value }) => html("mark", {}, trace.spell(field, value)),
      },
      {
        heading: "Object",
        width: "minmax(100px, 170px)",
        cell: ({ object }) =>
          page.link(
            { object },
            { class: "code", title: "Narrow the report to this object", tabindex: -1 },
            object,
          ),
      },
      {
        heading: "Made in",
        width: "minmax(150px, 2fr)",
        isSubject: true,
        cell: ({ maker }) =>
          maker
            ? page.link(
                page.routeToCall(maker),
                { class: "code", tabindex: -1 },
                page.model.functions[maker.id].label,
              )
            : html("span", { class: "muted" }, "untraced code"),
      },
      {
        heading: "Seen at",
        width: "minmax(150px, 2fr)",
        cell: ({ atExit, function: name }) => `${atExit ? "exit" : "entry"} of ${name}`,
      },
    ],
    open: (change) => openCall(page, change),
  });
  table.show(changes);
  return table;
}

/**
 * @param {Page} page
 * @param {Trace} trace
 * @returns {Content}
 */
export function fieldsView(page, trace) {
  const { object, during } = page.scope;
  /** @param {Change} change */
  const isSelected = (change) =>
    (!object || change.object === object) &&
    (!during || (change.time >= during.from && change.time < during.to));
  const fields = trace.fields.map((field) => {
    const values = field.values.filter(isSelected);
    return { ...field, values, changes: values.filter(({ old }) => old !== undefined) };
  });
  const named = fields.findIndex(({ name }) => name === page.route.field);
  const chosen =
    named >= 0
      ? named
      : Math.max(
          fields.findIndex(({ changes }) => changes.length > 0),
          0,
        );
  const links = fields.map(({ name, changes }, index) => {
    const attributes = {
      class: "bar",
      "aria-current": String(index === chosen),
      "data-focus": `field ${name}`,
    };
    const count = html(
      "span",
      { class: "value muted" },
      changes.length > 0 ? formatCount(changes.length) : "never changed",
    );
    return page.link(
      { field: name },
      attributes,
      html("span", { class: "label code" }, name),
      count,
    );
  });

  const { name, values, changes, plot: kind } = fields[chosen];
  const panel = html(
    "div",
    { class: "panel" },
    leftOutRemark(page),
    html("h2", { class: "function" }, name),
  );
  const element = html(
    "div",
    { class: "split" },
    html("aside", {}, html("h2", {}, "Fields, and their changes"), ...links),
    panel,
  );
  if (changes.length === 0) {
    const seen = [...new Set(values.map(({ value }) => trace.spell(chosen, value)))];
    const always = seen.length === 1 ? ` It is always ${seen[0]}.` : "";
    panel.append(
      remark(`${name} never changed${object || during ? " in this selection" : ""}.${always}`),
    );
    return { element };
  }
  // A line starts with the value that the field already had.
  const earlier = trace.fields[chosen].values.filter(
    (change) => during && change.time < during.from && (!object || change.object === object),
  );
  const held = new Map(earlier.map((change) => [change.object, change])).values();
  const [plot, table] = [
    kind === "none" ? undefined : fieldPlot(page, trace, chosen, [...held, ...values]),
    changeTable(page, trace, changes),
  ];
  panel.append(plot?.element ?? "", table.element);
  const fit = () => {
    plot?.fit();
    table.draw();
  };
  return { element, fit, table };
}
