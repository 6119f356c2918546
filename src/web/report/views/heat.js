// The heat map of time: seconds run across, and the offset within each runs up.

import { html, setAttributes, shape } from "../../viewer/dom.js";
import { formatPercent, formatPosition, formatWeight } from "../../viewer/format.js";
import { findBox, finder } from "../find.js";
import { NANOSECONDS } from "../model.js";
import { histogram, partWithin, widened } from "../stretch.js";
import { remark, swatch, timeTicks } from "../widgets.js";

/** @import { Stretch } from "../../viewer/axis.js" */
/** @import { Buckets, Row } from "../model.js" */
/** @import { Content, Page } from "../widgets.js" */

const HEAT_MARGINS = { left: 64, right: 40, top: 6, bottom: 24 };
const HEAT_LEVELS = 12;

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/**
 * @param {number} level From 1 to HEAT_LEVELS.
 * @param {boolean} isMatch
 */
function heatColor(level, isMatch) {
  const full = isMatch ? "light-dark(#86129e, #f09bff)" : "light-dark(#b8260b, #ffb066)";
  const least = isMatch ? "light-dark(#f3d9fa, #3d2547)" : "light-dark(#ffe9c9, #3a2a20)";
  return `color-mix(in oklch, ${full} ${((level - 1) / (HEAT_LEVELS - 1)) * 100}%, ${least})`;
}

class HeatMap {
  /**
   * @param {Page} page
   * @param {Buckets} buckets
   */
  constructor(page, { first, last, cell, column }) {
    const { during } = page.scope;
    this.page = page;
    this.stretch = widened({ from: first, to: last + 1 }, column);
    this.cell = cell;
    this.column = column;
    this.perColumn = column / cell;
    this.columns = (this.stretch.to - this.stretch.from) / column;
    this.rows = page.scope.activity();
    /** The rows that a search has found. @type {Row[] | undefined} */
    this.found = undefined;
    this.sums = histogram(this.rows, this.stretch, cell);
    this.size = { x: 1, y: 1 };
    /** The cell under the pointer or the keys, and the one from which they are selecting. */
    this.cursor = during ? Math.ceil((during.to - this.stretch.from) / cell) - 1 : 0;
    this.origin = -1;
    this.ring = shape("path", { class: "pointed" });
    this.canvas = shape("svg");
    this.status = html("span", { class: "muted", role: "status" });
    this.scale = html("span", { class: "scale muted" });
    const label =
      "Heat map of time. The arrow keys move between cells, Enter starts and ends a selection, and Escape clears it.";
    const attributes = { class: "heat", tabindex: 0, role: "application", "aria-label": label };
    this.element = html("div", { ...attributes, "data-focus": "heat map" }, this.canvas);
    this.canvas.addEventListener("pointermove", (event) => this.point(this.cellAt(event)));
    this.canvas.addEventListener("pointerdown", (event) => this.grab(event));
    this.canvas.addEventListener("pointerup", () => this.origin >= 0 && this.choose());
    this.element.addEventListener("keydown", (event) => this.press(event));
  }

  /** @param {PointerEvent} event */
  grab(event) {
    if (event.button !== 0) return;
    const { during } = this.page.scope;
    this.origin =
      event.shiftKey && during
        ? Math.floor((during.from - this.stretch.from) / this.cell)
        : this.cellAt(event);
    this.canvas.setPointerCapture(event.pointerId);
    this.point(this.cellAt(event));
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const steps = {
      ArrowUp: 1,
      ArrowDown: -1,
      ArrowRight: this.perColumn,
      ArrowLeft: -this.perColumn,
    };
    const step = Object.entries(steps).find(([key]) => key === event.key)?.[1];
    if (step) this.point(clamp(this.cursor + step, 0, this.sums.length - 1));
    else if (event.key === "Escape") this.page.go({ during: "" });
    else if (event.key !== "Enter") return;
    else if (this.origin >= 0) this.choose();
    else this.origin = this.cursor;
    if (step) this.ring.scrollIntoView({ block: "nearest", inline: "nearest" });
    event.preventDefault();
  }

  /** @param {PointerEvent} event */
  cellAt({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    const column = Math.floor((clientX - left - HEAT_MARGINS.left) / this.size.x);
    const row = Math.floor((top + this.yOf(0) - clientY) / this.size.y);
    return clamp(column, 0, this.columns - 1) * this.perColumn + clamp(row, 0, this.perColumn - 1);
  }

  /** The time from the cell at which a selection began to the cursor, or else the cursor's own. */
  pointedTime() {
    const ends = [this.cursor, this.origin < 0 ? this.cursor : this.origin];
    const [from, to] = [Math.min(...ends), Math.max(...ends) + 1].map(
      (cell) => this.stretch.from + cell * this.cell,
    );
    return { from, to };
  }

  choose() {
    const { from, to } = this.pointedTime();
    this.page.go({ during: `${from}-${to}` });
  }

  /**
   * The weight of all rows in a stretch, and that of those that were found.
   * @param {Stretch} time
   */
  weightsIn(time) {
    return [this.rows, this.found ?? []].map((rows) =>
      rows.reduce((sum, row) => sum + partWithin(row, time), 0),
    );
  }

  /** @param {number} cell */
  point(cell) {
    this.cursor = cell;
    const [time, { unit }] = [this.pointedTime(), this.page.scope.metric];
    const [all, found] = this.weightsIn(time);
    const ends = [time.from, time.to].map((end) => formatPosition(end, NANOSECONDS));
    const matched = this.found ? `, of which ${formatWeight(found, unit)} match` : "";
    this.status.textContent = `${ends.join(" to ")}: ${formatWeight(all, unit)}${matched}`;
    this.ring.setAttribute("d", this.outlineOf(time));
  }

  /** @param {string} pattern */
  search(pattern) {
    const { model, scope } = this.page;
    const isMatch = finder(pattern);
    const functions = model.functions.map(({ label }) => isMatch(label));
    const { nodeParent } = model.profile;
    const hasMatch = new Uint8Array(nodeParent.length);
    for (let node = 1; node < hasMatch.length; node++)
      hasMatch[node] =
        hasMatch[nodeParent[node]] | Number(functions[model.functionAt(node)] === true);
    this.found = pattern ? this.rows.filter(({ node }) => hasMatch[node]) : undefined;
    const [all, found] = this.weightsIn(scope.during ?? this.stretch);
    this.status.textContent = this.found
      ? `${formatWeight(found, scope.metric.unit)} match: ${formatPercent(found, all)}`
      : "Drag from one cell to another to narrow every view";
  }

  /**
   * The outline of a stretch, which runs up one column and on from the foot of the next.
   * @param {Stretch} time
   */
  outlineOf({ from, to }) {
    const [first, last] = [from, to - 1].map((end) => {
      const columns = clamp((end - this.stretch.from) / this.column, 0, this.columns - 1e-9);
      return { x: this.xOf(Math.floor(columns)), y: this.yOf((columns % 1) * this.perColumn) };
    });
    const [top, foot, width] = [this.yOf(this.perColumn), this.yOf(0), this.size.x];
    if (first.x === last.x) return `M${first.x} ${first.y}V${last.y}h${width}V${first.y}z`;
    return `M${first.x} ${first.y}V${top}H${last.x}V${last.y}h${width}V${foot}H${first.x + width}V${first.y}z`;
  }

  /** @param {number} column */
  xOf(column) {
    return HEAT_MARGINS.left + column * this.size.x;
  }

  /** @param {number} row Counted from the foot. */
  yOf(row) {
    return HEAT_MARGINS.top + (this.perColumn - row) * this.size.y;
  }

  /**
   * One path for each level of heat, and the weight of the hottest cell.
   * @param {Float64Array} sums
   * @param {(level: number) => string} color
   */
  cells(sums, color) {
    const [{ x: width, y: height }, outlines] = [this.size, Array(HEAT_LEVELS + 1).fill("")];
    const most = sums.reduce((a, b) => Math.max(a, b), 0);
    for (const [cell, sum] of sums.entries()) {
      if (sum === 0) continue;
      const [x, y] = [this.xOf(Math.floor(cell / this.perColumn)), this.yOf(cell % this.perColumn)];
      outlines[Math.ceil((sum / most) * HEAT_LEVELS)] +=
        `M${x} ${y}v${-height}h${width > 7 ? width - 1 : width}V${y}`;
    }
    const paths = outlines.flatMap((d, level) =>
      d ? shape("path", { class: "cells", d, style: `fill:${color(level)}` }) : [],
    );
    return { paths, most };
  }

  axes() {
    const [{ left, top }, foot] = [HEAT_MARGINS, this.yOf(0)];
    const [width, height] = [this.columns * this.size.x, foot - top];
    const across = timeTicks(this.stretch, width).map(({ offset, label }) =>
      shape("text", { x: left + offset, y: foot + 16 }, label),
    );
    const up = [0, 0.2, 0.4, 0.6, 0.8].map((share) =>
      shape(
        "text",
        { x: left - 8, y: foot - share * height, "text-anchor": "end" },
        share ? `+${formatWeight(share * this.column, NANOSECONDS)}` : "0",
      ),
    );
    return [shape("rect", { class: "ground", x: left, y: top, width, height }), ...across, ...up];
  }

  draw() {
    const { left, right, top, bottom } = HEAT_MARGINS;
    this.size = {
      x: clamp(Math.floor((this.element.clientWidth - left - right) / this.columns), 2, 80),
      y: clamp(Math.floor((this.element.clientHeight - top - bottom) / this.perColumn), 3, 14),
    };
    const { during, metric } = this.page.scope;
    /** @param {number} level */
    const color = (level) => heatColor(level, this.found !== undefined);
    const { paths, most } = this.cells(
      this.found ? histogram(this.found, this.stretch, this.cell) : this.sums,
      color,
    );
    // Behind a search, all the rest stays as a shadow.
    const shadow = this.found
      ? this.cells(
          this.sums,
          (level) => `color-mix(in srgb, var(--text) ${2 + level}%, transparent)`,
        ).paths
      : [];
    const outline = shape("path", { class: "selected", d: during ? this.outlineOf(during) : "" });
    setAttributes(this.canvas, {
      width: this.xOf(this.columns) + right,
      height: this.yOf(0) + bottom,
    });
    this.canvas.replaceChildren(...this.axes(), ...shadow, ...paths, outline, this.ring);
    this.scale.replaceChildren(
      ...[1, 4, 8, HEAT_LEVELS].map((level) => swatch(color(level))),
      `up to ${formatWeight(Math.round(most), metric.unit)} in a cell of ${formatWeight(this.cell, NANOSECONDS)}`,
    );
  }
}

/**
 * @param {Page} page
 * @returns {Content}
 */
export function heatView(page) {
  const { buckets } = page.model.data;
  if (!buckets || !page.scope.metric.isTimed)
    return { element: remark("This metric has no times.") };
  const map = new HeatMap(page, buckets);
  const update = () => {
    map.search(page.route.find);
    map.draw();
  };
  const { input, hearKey } = findBox(page, update, map);
  map.search(page.route.find);
  const tools = html("div", { class: "tools" }, input, map.status, map.scale);
  return {
    element: html("div", { class: "panel" }, tools, map.element),
    hearKey,
    fit: () => map.draw(),
  };
}
