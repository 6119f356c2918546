// Drawing the frames, in a pane that scrolls. Only the rows near its window exist as elements.

import { html, setAttributes, shape } from "./dom.js";
import { formatCount } from "./format.js";
import { fitLabel, isAscii, place } from "./place.js";
import { HIGHLIGHT_SHADE, MARKER_SHADE } from "./unpack.js";

/** @import { Placed, Placement, Span } from "./place.js" */
/** @import { Colors } from "./unpack.js" */
/** @import { View } from "./view.js" */

/** @param {number} length */
function hundredths(length) {
  return Math.round(length * 100) / 100;
}

export class Graph {
  /** @param {View} view */
  constructor(view) {
    this.view = view;
    this.geometry = view.profile.data.geometry;
    this.colors = view.profile.data.light;
    /** @type {Placement} */
    this.placement = { rows: [], ticks: [] };
    /** A zoom never makes the picture lower, so that frames stay under the pointer. */
    this.rowCount = 0;
    this.unzoomedRowCount = 0;
    this.drawnRows = { from: 0, to: 0 };

    this.frames = shape("g", { class: "frames" });
    this.hoverOutline = shape("rect", { class: "outline hover", rx: 2 });
    this.cursorOutline = shape("rect", { class: "outline cursor", rx: 2 });
    const { fontFamily, fontSize } = this.geometry;
    const font = { "font-family": fontFamily, "font-size": fontSize ?? 0 };
    this.canvas = shape("svg", font, this.frames, this.hoverOutline, this.cursorOutline);
    const description = "Flame graph. The arrow keys move between frames, and Enter zooms.";
    this.pane = html(
      "div",
      { class: "graph", tabindex: 0, role: "application", "aria-label": description },
      this.canvas,
    );
    this.pane.addEventListener("scroll", () => this.drawIfNeeded());
  }

  /**
   * @param {View} view
   * @param {Colors} colors
   * @param {number} width
   */
  show(view, colors, width) {
    // The root's edge stays where it is as the picture grows or shrinks, unless all else changes.
    const fromRoot =
      view.tree === this.view.tree && view.state.icicle === this.view.state.icicle
        ? this.scrollFromRoot()
        : 0;
    this.view = view;
    this.colors = colors;
    this.placement = place(view.tree, view.zoom, width, view.matches?.covered);
    const needed = Math.max(this.placement.rows.length, this.placement.ticks.length);
    if (view.zoom.first === 0) this.unzoomedRowCount = needed;
    this.rowCount = Math.max(needed, this.unzoomedRowCount);
    setAttributes(this.canvas, { width, height: this.rowCount * this.geometry.rowHeight });
    this.pane.scrollTop = view.state.icicle ? fromRoot : this.scrollRange() - fromRoot;
    this.draw();
  }

  scrollRange() {
    return this.pane.scrollHeight - this.pane.clientHeight;
  }

  scrollFromRoot() {
    return this.view.state.icicle ? this.pane.scrollTop : this.scrollRange() - this.pane.scrollTop;
  }

  /**
   * The row, counted from the top, of a depth. It also turns a row into a depth.
   * @param {number} depth
   */
  rowOf(depth) {
    return this.view.state.icicle ? depth : this.rowCount - 1 - depth;
  }

  /**
   * The rows in the pane's window, and within this share of its height above and below.
   * @param {number} beyond
   */
  rowsInView(beyond) {
    const { scrollTop, clientHeight } = this.pane;
    const from = Math.floor((scrollTop - beyond * clientHeight) / this.geometry.rowHeight);
    const to = Math.ceil((scrollTop + (1 + beyond) * clientHeight) / this.geometry.rowHeight);
    return { from: Math.max(from, 0), to: Math.min(to, this.rowCount) };
  }

  drawIfNeeded() {
    const { from, to } = this.rowsInView(0.1);
    if (from < this.drawnRows.from || to > this.drawnRows.to) this.draw();
  }

  draw() {
    this.drawnRows = this.rowsInView(0.5);
    const { rowHeight, barHeight, gap } = this.geometry;
    const drawing = document.createDocumentFragment();
    /**
     * Frames with no label are most of a picture, and are far quicker as one path per colour.
     * @type {Map<number, string>}
     */
    const outlines = new Map();
    let ticks = "";
    for (let row = this.drawnRows.from; row < this.drawnRows.to; row++) {
      const [depth, y] = [this.rowOf(row), row * rowHeight];
      for (const item of this.placement.rows[depth] ?? []) {
        const [x, width] = [
          hundredths(item.x),
          hundredths(item.width >= 4 * gap ? item.width - gap : item.width),
        ];
        const { shade, opacity } = this.paintOf(item);
        const label = this.labelOf(item);
        if (label) {
          const fill = { fill: this.colors.fills[shade], "fill-opacity": opacity };
          drawing.append(shape("rect", { x, y, width, height: barHeight, rx: 2, ...fill }));
          drawing.append(
            this.text(label, opacity < 1 ? this.colors.text : this.colors.inks[shade], x, y, width),
          );
        } else {
          const key = shade * 2 + Number(opacity < 1);
          outlines.set(
            key,
            `${outlines.get(key) ?? ""}M${x} ${y}h${width}v${barHeight}h-${width}z`,
          );
        }
      }
      for (const x of this.placement.ticks[depth] ?? []) ticks += `M${x} ${y}h1v${barHeight}h-1z`;
    }
    for (const [key, d] of outlines) {
      const opacity = key & 1 ? this.geometry.fadedOpacity : 1;
      drawing.prepend(
        shape("path", { d, fill: this.colors.fills[key >> 1], "fill-opacity": opacity }),
      );
    }
    if (ticks)
      drawing.append(
        shape("path", { class: "ticks", d: ticks, fill: this.colors.fills[HIGHLIGHT_SHADE] }),
      );
    this.frames.replaceChildren(drawing);
  }

  /** @param {Placed} item */
  paintOf(item) {
    const { tree, matches, isInLegendEntry } = this.view;
    const frame = item.count === 1 ? tree.frameOf(item.first) : undefined;
    const isMatch = frame && matches?.has(item.first);
    const isSingledOut = isMatch || (frame && isInLegendEntry?.(frame));
    const isAncestor = item.first < this.view.zoom.first;
    const isFaded = matches || isInLegendEntry ? !isSingledOut : isAncestor;
    const shade = isMatch ? HIGHLIGHT_SHADE : (frame?.shade ?? MARKER_SHADE);
    return { shade, opacity: isFaded ? this.geometry.fadedOpacity : 1 };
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
    const { tree, profile } = this.view;
    if (item.first === 0 && tree.width[0] < profile.total) return "shown";
    return fitLabel(profile, tree.frameOf(item.first).name, room);
  }

  /**
   * @param {string} label
   * @param {string} fill
   * @param {number} x
   * @param {number} y
   * @param {number} width
   */
  text(label, fill, x, y, width) {
    const { labelInset, baseline, barHeight } = this.geometry;
    if (isAscii(label.replace("…", ""))) {
      return shape("text", { x: hundredths(x + labelInset), y: y + baseline, fill }, label);
    }
    // A fallback font can be wider than its columns, so such a label is clipped as well.
    return shape(
      "svg",
      { x, y, width, height: barHeight },
      shape("text", { x: labelInset, y: baseline, fill }, label),
    );
  }

  /**
   * The frame at a point of the window. One that is thinner than `reach` is found from that far.
   * @param {{ clientX: number, clientY: number }} point
   * @param {number} reach
   */
  itemAt({ clientX, clientY }, reach) {
    const toCanvas = this.canvas.getScreenCTM()?.inverse();
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toCanvas);
    const row = this.placement.rows[this.rowOf(Math.floor(y / this.geometry.rowHeight))] ?? [];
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
    const row = span && this.placement.rows[this.view.tree.depth[span.first]];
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
      const y = this.rowOf(item.depth) * this.geometry.rowHeight;
      setAttributes(outline, { x: item.x, y, width: item.width, height: this.geometry.barHeight });
    };
    surround(this.hoverOutline, this.itemOf(hovered));
    surround(this.cursorOutline, this.itemOf(cursor));
  }

  /**
   * Scrolls no more than it takes to show a node's row, its parent's, and some of what it calls.
   * @param {number} node
   */
  reveal(node) {
    const { rowHeight } = this.geometry;
    const { clientHeight, scrollTop } = this.pane;
    const y = this.rowOf(this.view.tree.depth[node]) * rowHeight;
    const [forCallers, forCallees] = [Math.min(3 * rowHeight, clientHeight / 3), clientHeight / 3];
    const [above, below] = this.view.state.icicle
      ? [forCallers, forCallees]
      : [forCallees, forCallers];
    this.pane.scrollTop = Math.min(
      Math.max(scrollTop, y + rowHeight + below - clientHeight),
      y - above,
    );
    this.drawIfNeeded();
  }
}
