// Drawing the frames, in a pane that scrolls. Only the rows near its window exist as elements.

import { ticksOf } from "./axis.js";
import { html, setAttributes, shape } from "./dom.js";
import { formatCount } from "./format.js";
import { fitLabel, isAscii } from "./label.js";
import { place, rowOf } from "./place.js";
import { HIGHLIGHT_SHADE, MARKER_SHADE } from "./unpack.js";

/** @import { Placed, Placement, Span } from "./place.js" */
/** @import { Colors } from "./unpack.js" */
/** @import { View } from "./view.js" */

/** Positions are rounded to this part of a pixel, as in the static picture. */
const GRID = 100;

export class Graph {
  /** @param {View} view */
  constructor(view) {
    this.view = view;
    this.geometry = view.profile.data.geometry;
    this.colors = view.profile.data.light;
    /** @type {Placement} */
    this.placement = { rows: [], ticks: [], laneRows: new Map() };
    /** The marks of a chart's axis. @type {ReturnType<typeof ticksOf>} */
    this.marks = [];
    this.width = 0;
    /** A zoom never makes the picture lower, so that frames stay under the pointer. */
    this.rowCount = 0;
    this.unzoomedRowCount = 0;
    this.drawnRows = { from: 0, to: 0 };
    /** @type {{ item: Placed, rect: Element, text: Element }[]} */
    this.labelled = [];
    /**
     * Frames with no label are most of a picture, and are far quicker as one path per colour.
     * @type {{ item: Placed, outline: string }[]}
     */
    this.unlabelled = [];

    this.labels = shape("g", { class: "labelled" });
    // Whole numbers are much quicker to print and to parse.
    this.paths = shape("g", { class: "unlabelled", transform: `scale(${1 / GRID} 1)` });
    this.ticks = shape("path", { class: "ticks" });
    this.rules = shape("path", { class: "rules" });
    this.hoverOutline = shape("rect", { class: "outline hover", rx: 2 });
    this.cursorOutline = shape("rect", { class: "outline cursor", rx: 2 });
    const font = {
      "font-family": this.geometry.fontFamily,
      "font-size": this.geometry.fontSize ?? 0,
    };
    const layers = [
      this.rules,
      this.paths,
      this.labels,
      this.ticks,
      this.hoverOutline,
      this.cursorOutline,
    ];
    this.canvas = shape("svg", font, ...layers);
    const description = "Flame graph. The arrow keys move between frames, and Enter zooms.";
    const attributes = {
      class: "graph",
      tabindex: 0,
      role: "application",
      "aria-label": description,
    };
    if (this.geometry.stroke) this.canvas.style.setProperty("--edge", this.geometry.stroke);
    this.pane = html("div", attributes, this.canvas);
    this.pane.addEventListener("scroll", () => this.drawIfNeeded());
  }

  /**
   * @param {View} view
   * @param {Colors} colors
   * @param {number} width
   */
  show(view, colors, width) {
    const isNewShape = view.tree !== this.view.tree || view.state.icicle !== this.view.state.icicle;
    const hasZoomed = view.state.zoom !== this.view.state.zoom;
    const hasMoved = hasZoomed || view.state.time !== this.view.state.time;
    this.view = view;
    this.colors = colors;
    this.placement = place(view, width);
    const needed = Math.max(this.placement.rows.length, this.placement.ticks.length);
    if (view.zoom.first === 0 && !view.state.time) this.unzoomedRowCount = needed;
    const rowCount = Math.max(needed, this.unzoomedRowCount);
    // Setting text is the slow part, and a search or a theme leaves it where it is.
    if (!isNewShape && !hasMoved && width === this.width && rowCount === this.rowCount) {
      this.paint();
      return;
    }

    // Measuring lays out what is drawn, so the old frames go first.
    this.labels.replaceChildren();
    this.paths.replaceChildren();
    [this.width, this.rowCount] = [width, rowCount];
    setAttributes(this.canvas, { width, height: rowCount * this.geometry.rowHeight });
    const { margin, rowHeight, tickSpacing } = this.geometry;
    const { chart, unit } = view.profile.data;
    this.marks = chart
      ? ticksOf(view.stretch, unit, Math.max(width - 2 * margin, 1), tickSpacing)
      : [];
    const rules = this.marks.map(
      ({ offset }) => `M${margin + offset} 0h1v${rowCount * rowHeight}h-1`,
    );
    this.rules.setAttribute("d", rules.join(""));
    this.pane.classList.toggle("upright", !view.state.icicle);
    if (isNewShape) this.pane.scrollTop = 0;
    if (isNewShape || hasZoomed) this.scrollTo(view.zoom.first);
    this.draw();
  }

  /** The pane scrolls from the root's edge, so upwards for a flame. */
  scrolled() {
    return Math.abs(this.pane.scrollTop);
  }

  /**
   * Scrolls no more than it takes to show a node's row, its parent's, and some of what it calls.
   * @param {number} node
   */
  scrollTo(node) {
    const { rowHeight } = this.geometry;
    const third = this.pane.clientHeight / 3;
    const offset = rowOf(this.view.tree, this.placement, node) * rowHeight;
    const [least, most] = [offset + rowHeight - 2 * third, offset - Math.min(3 * rowHeight, third)];
    const distance = Math.max(Math.min(Math.max(this.scrolled(), least), most), 0);
    this.pane.scrollTop = this.view.state.icicle ? distance : -distance;
  }

  /**
   * Counts from the top a row that is counted from the root's, or the other way round.
   * @param {number} row
   */
  flip(row) {
    return this.view.state.icicle ? row : this.rowCount - 1 - row;
  }

  /**
   * The rows in the pane's window, and within this share of its height above and below.
   * @param {number} beyond
   */
  rowsInView(beyond) {
    const [start, height] = [this.scrolled(), this.pane.clientHeight];
    const from = Math.floor((start - beyond * height) / this.geometry.rowHeight);
    const to = Math.ceil((start + (1 + beyond) * height) / this.geometry.rowHeight);
    return { from: Math.max(from, 0), to: Math.min(to, this.rowCount) };
  }

  drawIfNeeded() {
    const { from, to } = this.rowsInView(0.03);
    if (from < this.drawnRows.from || to > this.drawnRows.to) this.draw();
  }

  draw() {
    this.drawnRows = this.rowsInView(0.15);
    this.labelled = [];
    this.unlabelled = [];
    const { rowHeight, barHeight: height, gap } = this.geometry;
    const drawing = document.createDocumentFragment();
    for (let row = this.drawnRows.from; row < this.drawnRows.to; row++) {
      const y = this.flip(row) * rowHeight;
      for (const item of this.placement.rows[row] ?? []) {
        const left = Math.round(item.x * GRID);
        const length = Math.round((item.width >= 4 * gap ? item.width - gap : item.width) * GRID);
        const label = this.labelOf(item);
        const given = this.attributesOf(item)?.frame;
        if (label || given) {
          const [x, width] = [left / GRID, length / GRID];
          const rect = shape("rect", { ...given, x, y, width, height, rx: 2 });
          const text = this.text(label, x, y, width);
          this.labelled.push({ item, rect, text });
          drawing.append(rect, text);
        } else {
          this.unlabelled.push({ item, outline: `M${left} ${y}h${length}v${height}H${left}` });
        }
      }
    }
    this.paint();
    this.labels.replaceChildren(drawing);
  }

  paint() {
    const { fills, inks, text: fadedInk } = this.colors;
    const { rowHeight, barHeight, fadedOpacity } = this.geometry;
    for (const { item, rect, text } of this.labelled) {
      const { shade, isFaded } = this.paintOf(item);
      setAttributes(rect, { fill: fills[shade], "fill-opacity": isFaded ? fadedOpacity : 1 });
      text.setAttribute("fill", isFaded ? fadedInk : inks[shade]);
    }

    /** @type {Map<number, string>} */
    const outlines = new Map();
    for (const { item, outline } of this.unlabelled) {
      const { shade, isFaded } = this.paintOf(item);
      const key = shade * 2 + Number(isFaded);
      outlines.set(key, (outlines.get(key) ?? "") + outline);
    }
    const paths = Array.from(outlines, ([key, d]) =>
      shape("path", { d, fill: fills[key >> 1], "fill-opacity": key & 1 ? fadedOpacity : 1 }),
    );
    this.paths.replaceChildren(...paths);

    let ticks = "";
    for (let row = this.drawnRows.from; row < this.drawnRows.to; row++) {
      const rest = ` ${this.flip(row) * rowHeight}h1v${barHeight}h-1`;
      for (const x of this.placement.ticks[row] ?? []) ticks += `M${x}${rest}`;
    }
    setAttributes(this.ticks, { d: ticks, fill: fills[HIGHLIGHT_SHADE] });
  }

  /** @param {Placed} item */
  paintOf(item) {
    const { matches, isInLegendEntry, zoom } = this.view;
    const isOne = item.count === 1;
    const isMatch = isOne && matches?.has(item.first);
    const isSingledOut = isMatch || (isOne && isInLegendEntry?.(item.first));
    const isFaded = matches || isInLegendEntry ? !isSingledOut : item.first < zoom.first;
    const shade = isOne ? this.view.shadeOf(item.first) : MARKER_SHADE;
    return { shade: isMatch ? HIGHLIGHT_SHADE : shade, isFaded };
  }

  /**
   * What `--nameattr` gives a frame.
   * @param {Span} span
   */
  attributesOf({ first, last }) {
    return first === last
      ? this.view.profile.attributes.get(this.view.tree.frame[first])
      : undefined;
  }

  /** @param {Placed} item */
  labelOf(item) {
    const { fontSize, glyphWidth, labelInset, minColumns } = this.geometry;
    const room = fontSize ? Math.floor((item.width - 2 * labelInset) / (fontSize * glyphWidth)) : 0;
    if (room < minColumns) return "";
    if (item.count > 1) {
      const label = `${formatCount(item.count)} frames`;
      return label.length <= room ? label : "";
    }
    const { tree, profile, isNarrowed } = this.view;
    if (item.first === 0 && isNarrowed) return "shown";
    return fitLabel(profile, tree.name[item.first], room);
  }

  /**
   * @param {string} label
   * @param {number} x
   * @param {number} y
   * @param {number} width
   */
  text(label, x, y, width) {
    const { labelInset, baseline, barHeight: height } = this.geometry;
    if (isAscii(label.replace("…", "")) && !this.geometry.clipsLabels) {
      return shape("text", { x: x + labelInset, y: y + baseline }, label);
    }
    // A fallback font can be wider than its columns, so such a label is clipped as well.
    return shape(
      "svg",
      { x, y, width, height },
      shape("text", { x: labelInset, y: baseline }, label),
    );
  }

  /**
   * The frame at a point of the window. One that is thinner than `reach` is found from that far.
   * @param {{ clientX: number, clientY: number }} point
   * @param {number} reach
   */
  itemAt({ clientX, clientY }, reach) {
    const box = this.canvas.getBoundingClientRect();
    const [x, y] = [clientX - box.left, clientY - box.top].map(
      (length) => (length * this.width) / box.width,
    );
    const row = this.placement.rows[this.flip(Math.floor(y / this.geometry.rowHeight))] ?? [];
    /** @param {number} slack */
    const within = (slack) =>
      row.find((item) => x >= item.x - slack && x < item.x + item.width + slack);
    return within(0) ?? within(reach);
  }

  /**
   * What is drawn for a span, if anything.
   * @param {Span | undefined} span
   */
  itemOf(span) {
    const row = span && this.placement.rows[rowOf(this.view.tree, this.placement, span.first)];
    return row?.find((item) => item.first === span?.first && item.last === span.last);
  }

  /**
   * @param {Span | undefined} hovered
   * @param {Span | undefined} cursor
   */
  outline(hovered, cursor) {
    /** @type {(outline: Element, item: Placed | undefined) => void} */
    const surround = (outline, item) => {
      if (!item) return setAttributes(outline, { width: 0 });
      const y = this.flip(item.row) * this.geometry.rowHeight;
      setAttributes(outline, { x: item.x, y, width: item.width, height: this.geometry.barHeight });
    };
    surround(this.hoverOutline, this.itemOf(hovered));
    surround(this.cursorOutline, this.itemOf(cursor));
  }
}
