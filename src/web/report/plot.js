// A plot of values over time, whose points can be pointed at, stepped through and opened.

import { html, setAttributes, shape } from "../viewer/dom.js";
import { swatch, timeTicks } from "./widgets.js";

/** @import { Stretch } from "../viewer/axis.js" */

/**
 * @typedef {object} Point
 * @property {number} time
 * @property {number} value
 * @property {string} series
 * @property {() => string[]} describe A line for each thing to be said of it.
 * @property {() => void} open
 */

/**
 * @typedef {object} PlotOptions
 * @property {string} label
 * @property {Point[]} points In the order of time.
 * @property {string[]} series Their order, which gives them their colours.
 * @property {Stretch} stretch
 * @property {(value: number) => string} format
 * @property {boolean} holds Whether a value lasts until the next of its series.
 * @property {string[]} [levels] The names of the values, if those are only indices into them.
 * @property {number} [mean]
 * @property {[number, number]} [range] Values beyond it are drawn at its ends.
 */

const PLOT_HEIGHT = 240;
const PLOT_MARGINS = { top: 14, right: 16, bottom: 24 };
/** They stay apart for colour-blind readers. Further series share the last. */
const SERIES_COLORS = ["#2f6fde", "#e8590c", "#0f9d8a", "#c255b8", "#b08900", "#868e96"];

/**
 * Round values that cover a range.
 * @param {number} least
 * @param {number} most
 * @param {boolean} areWhole
 */
function roundValues(least, most, areWhole) {
  const rough = Math.max((most - least) / 5, areWhole ? 1 : 0) || 1;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(least / step);
  const count = Math.min(Math.max(Math.ceil(most / step) - first, 1), 8) + 1;
  return Array.from({ length: count }, (_, index) => (first + index) * step);
}

export class Plot {
  /** @param {PlotOptions} options */
  constructor(options) {
    this.options = options;
    const { points, levels, range, format } = options;
    const values = points.map(({ value }) => value);
    const [least, most] = range ?? [
      values.reduce((a, b) => Math.min(a, b)),
      values.reduce((a, b) => Math.max(a, b)),
    ];
    this.marks = levels
      ? Array.from(levels.keys())
      : roundValues(least, most, values.every(Number.isInteger));
    this.labels = levels ?? this.marks.map(format);
    this.left =
      14 +
      6.8 *
        Math.min(
          this.labels.reduce((most, label) => Math.max(most, label.length), 0),
          24,
        );
    this.width = 0;
    this.current = -1;
    const present = new Set(points.map(({ series }) => series));
    // With more series than colours, the few that are shown are better off with one each.
    const all = options.series.length > SERIES_COLORS.length ? [] : options.series;
    const names = [...new Set([...all, ...present])];
    const last = SERIES_COLORS.length - 1;
    this.colors = new Map(names.map((name, index) => [name, SERIES_COLORS[Math.min(index, last)]]));

    this.ring = shape("circle", { class: "ring", r: 0 });
    this.canvas = shape("svg", { height: PLOT_HEIGHT, width: "100%" });
    this.tooltip = html("div", { class: "tooltip", role: "status", hidden: "" });
    const listed = names.length > last + 1 ? [...names.slice(0, last), "others"] : names;
    const key = listed.flatMap((name, index) =>
      present.size > 1 && (present.has(name) || name === "others")
        ? html("span", {}, swatch(SERIES_COLORS[index]), name)
        : [],
    );
    const label = `${options.label}. The arrow keys step through its points, and Enter opens one.`;
    const attributes = { class: "plot", tabindex: 0, role: "application", "aria-label": label };
    this.element = html(
      "div",
      attributes,
      this.canvas,
      html("div", { class: "key" }, ...key),
      this.tooltip,
    );
    this.listen();
  }

  listen() {
    const open = () => this.options.points[this.current]?.open();
    this.canvas.addEventListener("pointermove", (event) => this.point(this.nearest(event)));
    this.canvas.addEventListener("pointerleave", () => this.point(-1));
    this.canvas.addEventListener("click", (event) => {
      this.point(this.nearest(event));
      open();
    });
    this.element.addEventListener("keydown", ({ key }) => {
      const last = this.options.points.length - 1;
      if (key === "ArrowRight") this.point(Math.min(this.current + 1, last));
      if (key === "ArrowLeft") this.point(Math.max(this.current - 1, 0));
      if (key === "Enter") open();
    });
  }

  /** @param {number} time */
  xOf(time) {
    const { from, to } = this.options.stretch;
    const share = Math.min(Math.max((time - from) / (to - from), 0), 1);
    return Math.round(this.left + share * (this.width - this.left - PLOT_MARGINS.right));
  }

  /** @param {number} value */
  yOf(value) {
    const padding = this.options.levels ? 0.5 : 0;
    const [least, most] = [this.marks[0] - padding, this.marks[this.marks.length - 1] + padding];
    const share = Math.min(Math.max((value - least) / (most - least), 0), 1);
    return Math.round(
      PLOT_HEIGHT -
        PLOT_MARGINS.bottom -
        share * (PLOT_HEIGHT - PLOT_MARGINS.bottom - PLOT_MARGINS.top),
    );
  }

  fit() {
    if (this.width === this.element.clientWidth) return;
    this.width = this.element.clientWidth;
    this.canvas.replaceChildren(...this.axes(), ...this.series(), ...this.meanLine(), this.ring);
  }

  axes() {
    const [right, bottom] = [this.width - PLOT_MARGINS.right, PLOT_HEIGHT - PLOT_MARGINS.bottom];
    const every = Math.ceil(this.marks.length / 14);
    const values = this.marks.flatMap((value, index) =>
      index % every
        ? []
        : [
            shape("path", { class: "grid", d: `M${this.left} ${this.yOf(value) + 0.5}H${right}` }),
            shape(
              "text",
              { x: this.left - 8, y: this.yOf(value) + 4, "text-anchor": "end" },
              this.labels[index],
            ),
          ],
    );
    const times = timeTicks(this.options.stretch, right - this.left).flatMap(
      ({ offset, label }) => [
        shape("path", { class: "grid", d: `M${Math.round(this.left + offset) + 0.5} ${bottom}v5` }),
        shape("text", { x: this.left + offset, y: bottom + 18, "text-anchor": "middle" }, label),
      ],
    );
    return [
      shape("path", { class: "grid", d: `M${this.left} ${bottom + 0.5}H${right}` }),
      ...values,
      ...times,
    ];
  }

  /** Points on the same pixel are drawn once, so that the drawing doesn't grow with their number. */
  series() {
    const { points, holds, stretch } = this.options;
    /** @type {Map<string, { line: string, end: string, dots: Set<string> }>} */
    const drawn = new Map();
    for (const { time, value, series } of points) {
      const [x, y] = [this.xOf(time), this.yOf(value)];
      const known = drawn.get(series) ?? { line: `M${x} ${y}`, end: "", dots: new Set() };
      drawn.set(series, known);
      // The line has to go on from the last value, even if it has been on that pixel before.
      const step = `H${x}V${y}`;
      if (holds && !known.dots.has(`M${x} ${y}h0`)) known.line += known.end + step;
      known.end = step;
      known.dots.add(`M${x} ${y}h0`);
    }
    const size = points.length > 2000 ? 2 : holds ? 4 : 6;
    return Array.from(drawn).flatMap(([series, { line, end, dots }]) => {
      const stroke = this.colors.get(series) ?? "";
      return [
        shape("path", {
          class: "line",
          stroke,
          d: holds ? `${line}${end}H${this.xOf(stretch.to)}` : "",
        }),
        shape("path", { class: "dots", stroke, "stroke-width": size, d: [...dots].join("") }),
      ];
    });
  }

  meanLine() {
    const { mean, format } = this.options;
    if (mean === undefined) return [];
    const [right, y] = [this.width - PLOT_MARGINS.right, this.yOf(mean)];
    return [
      shape("path", { class: "mean", d: `M${this.left} ${y + 0.5}H${right}` }),
      shape(
        "text",
        { class: "mean", x: right, y: y - 5, "text-anchor": "end" },
        `mean ${format(mean)}`,
      ),
    ];
  }

  /** @param {MouseEvent} event */
  nearest({ clientX, clientY }) {
    const box = this.canvas.getBoundingClientRect();
    let [best, least] = [-1, 40 ** 2];
    for (const [index, { time, value }] of this.options.points.entries()) {
      const distance =
        (this.xOf(time) + box.left - clientX) ** 2 + (this.yOf(value) + box.top - clientY) ** 2;
      if (distance < least) [best, least] = [index, distance];
    }
    return best;
  }

  /** @param {number} index */
  point(index) {
    const point = this.options.points[index];
    this.current = index;
    this.tooltip.hidden = !point;
    this.canvas.style.cursor = point ? "pointer" : "";
    if (!point) return setAttributes(this.ring, { r: 0 });
    const [x, y] = [this.xOf(point.time), this.yOf(point.value)];
    setAttributes(this.ring, { cx: x, cy: y, r: 5 });
    this.tooltip.replaceChildren(
      ...point.describe().map((line, at) => html("div", { class: at ? "muted" : "name" }, line)),
    );
    const { offsetWidth, offsetHeight } = this.tooltip;
    this.tooltip.style.left = `${Math.max(x + 12 + offsetWidth < this.width ? x + 12 : x - 12 - offsetWidth, 0)}px`;
    this.tooltip.style.top = `${Math.min(y + 10, PLOT_HEIGHT - offsetHeight)}px`;
  }
}
