// Drawing the frames, in a pane that scrolls. Only the rows near its window exist as elements.

import { ticksOf } from "./axis.js";
import { html, setAttributes, shape } from "./dom.js";
import { formatCount, formatWeight } from "./format.js";
import { chooseLabel, fitLabel, isAscii } from "./label.js";
import { place, rowOf } from "./place.js";
import { HIGHLIGHT_SHADE, MARKER_SHADE } from "./unpack.js";

/** @import { Placed, Placement, Span } from "./place.js" */
/** @import { Colors } from "./unpack.js" */
/** @import { View } from "./view.js" */

/** @typedef {{ item: Placed, rect: SVGRectElement, text: SVGElement, isPlain: boolean }} Labelled */

/** Positions are rounded to this part of a pixel, as in the static picture. */
const GRID = 100;

const BADGE_WIDTH = 15;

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
    /** The whole picture has the most frames, and readers keep coming back to it. @type {{ view: View, width: number, placement: Placement } | undefined} */
    this.whole = undefined;
    /** @type {Labelled[]} */
    this.labelled = [];
    /**
     * Frames with no label are most of a picture, and are far quicker as one path per colour.
     * @type {Placed[]}
     */
    this.unlabelled = [];

    this.labels = shape("g", { class: "labelled" });
    // Whole numbers are much quicker to print and to parse.
    this.paths = shape("g", { class: "unlabelled", transform: `scale(${1 / GRID} 1)` });
    this.ticks = shape("path", { class: "ticks" });
    this.badges = shape("g", { class: "badges" });
    this.dots = shape("path", { class: "dots" });
    this.rules = shape("path", { class: "rules" });
    this.hoverOutline = shape("g", { class: "outline hover" });
    this.cursorOutline = shape("g", { class: "outline cursor" });
    const font = {
      "font-family": this.geometry.fontFamily,
      "font-size": this.geometry.fontSize ?? 0,
    };
    const layers = [
      this.rules,
      this.paths,
      this.labels,
      this.ticks,
      this.dots,
      this.badges,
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
    const isNewShape =
      view.tree !== this.view.tree ||
      view.state.icicle !== this.view.state.icicle ||
      view.hasPanels !== this.view.hasPanels;
    const hasZoomed = view.state.zoom !== this.view.state.zoom;
    const hasMoved =
      hasZoomed || view.state.time !== this.view.state.time || view.anchor !== this.view.anchor;
    const isFirst = this.width === 0;
    const laneRow = () => this.placement.laneRows.get(view.tree.laneOf(view.anchor)) ?? 0;
    const laneRowBefore = laneRow();
    this.view = view;
    this.colors = colors;
    this.placement = this.placed(view, width);
    const { rows, ticks, cut = [] } = this.placement;
    const needed = Math.max(rows.length + Number(cut.length > 0), ticks.length);
    if (view.zoom.first === 0 && !view.state.time) this.unzoomedRowCount = needed;
    const rowCount = Math.max(needed, this.unzoomedRowCount);
    // Setting text is the slow part, and a search or a theme leaves it where it is.
    if (!isNewShape && !hasMoved && width === this.width && rowCount === this.rowCount) {
      this.paint();
      return;
    }

    const isResized = width !== this.width || rowCount !== this.rowCount;
    [this.width, this.rowCount] = [width, rowCount];
    // Measuring lays out the page, so nothing changes before that unless it has to.
    if (isResized)
      setAttributes(this.canvas, { width, height: rowCount * this.geometry.rowHeight });
    const { margin, rowHeight, tickSpacing } = this.geometry;
    const { chart, unit } = view.profile.data;
    this.marks = chart
      ? ticksOf(view.stretch, unit, Math.max(width - 2 * margin, 1), tickSpacing)
      : [];
    const rules = this.marks.map(
      ({ offset }) => `M${margin + offset} 0h1v${rowCount * rowHeight}h-1`,
    );
    if (chart) this.rules.setAttribute("d", rules.join(""));
    this.pane.classList.toggle("upright", !view.state.icicle);
    if (isNewShape) this.pane.scrollTop = 0;
    if (chart && (isNewShape || hasMoved || isFirst))
      this.keepInView(view.anchor, isNewShape || isFirst ? 0 : laneRow() - laneRowBefore);
    else if (isNewShape || hasZoomed || isFirst) this.scrollTo(view.zoom.first);
    this.draw();
  }

  /**
   * @param {View} view
   * @param {number} width
   */
  placed(view, width) {
    if (view.zoom.first > 0 || view.state.time) return place(view, width);
    const { whole } = this;
    if (
      whole?.view.tree === view.tree &&
      whole.view.matches === view.matches &&
      whole.view.hasPanels === view.hasPanels &&
      whole.width === width
    )
      return whole.placement;
    this.whole = { view, width, placement: place(view, width) };
    return this.whole.placement;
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
    this.scroll(Math.min(Math.max(this.scrolled(), least), most));
  }

  /** @param {number} distance From the root's edge. */
  scroll(distance) {
    this.pane.scrollTop = Math.max(distance, 0) * (this.view.state.icicle ? 1 : -1);
  }

  /**
   * Lanes grow and shrink as a chart is zoomed, so this follows the one of a frame or a lane.
   * @param {number} node
   * @param {number} movedRows How far that lane has moved.
   */
  keepInView(node, movedRows) {
    const [{ rows }, { rowHeight }] = [this.placement, this.geometry];
    const farthest = (rows.length + 1) * rowHeight - this.pane.clientHeight;
    this.scroll(Math.min(this.scrolled() + movedRows * rowHeight, farthest));
    if (node > 0 && this.hasLeft(node)) this.scrollTo(node);
  }

  /**
   * Whether a frame, or all of a lane, is outside the window. The root stands for the start.
   * @param {number} node
   */
  hasLeft(node) {
    const [{ tree }, { rows, laneRows }] = [this.view, this.placement];
    const first = rowOf(tree, this.placement, node);
    const isLane = node > 0 && tree.isBackdrop(node);
    const last = isLane ? (laneRows.get(tree.end[node]) ?? rows.length) : first;
    const { from, to } = this.rowsInView(0);
    return last < from || first >= to - 1;
  }

  /**
   * The lane under the pointer, or else the one in the middle of the window. Without lanes, it is the root.
   * @param {Span | undefined} hovered
   */
  laneInView(hovered) {
    if (hovered) return this.view.tree.laneOf(hovered.first);
    const { from, to } = this.rowsInView(0);
    const middle = from === 0 ? 1 : (from + to) / 2;
    return [...this.placement.laneRows].findLast(([, rowsBefore]) => rowsBefore < middle)?.[0] ?? 0;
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
    const { from, to } = this.rowsInView(0.01);
    if (from < this.drawnRows.from || to > this.drawnRows.to) this.draw();
  }

  draw() {
    this.drawnRows = this.rowsInView(0.05);
    // Moving an element is much quicker than making one and finding its style.
    const spare = this.labelled.filter(({ isPlain }) => isPlain).reverse();
    const unused = this.labelled.filter(({ isPlain }) => !isPlain);
    this.labelled = [];
    this.unlabelled = [];
    const { fontSize, glyphWidth, minColumns } = this.geometry;
    const leastWidth =
      this.view.profile.attributes.size > 0 ? 0 : minColumns * (fontSize ?? Infinity) * glyphWidth;
    for (let row = this.drawnRows.from; row < this.drawnRows.to; row++) {
      for (const item of this.placement.rows[row] ?? []) {
        const labelled = item.width >= leastWidth && this.drawLabelled(item, spare);
        if (labelled) this.labelled.push(labelled);
        else this.unlabelled.push(item);
      }
    }
    for (const { rect, text } of [...spare, ...unused]) {
      rect.remove();
      text.remove();
    }
    this.paint();
  }

  /**
   * Its width less the gap to its neighbour, in steps of the grid.
   * @param {Placed} item
   */
  lengthOf({ width }) {
    const { gap } = this.geometry;
    return Math.round((width >= 4 * gap ? width - gap : width) * GRID);
  }

  /**
   * Gives a frame elements of its own, if it needs them.
   * @param {Placed} item
   * @param {Labelled[]} spare
   * @returns {Labelled | undefined}
   */
  drawLabelled(item, spare) {
    const label = item.label ?? this.labelOf(item);
    item.label = label;
    const given = this.attributesOf(item)?.frame;
    if (!label && !given) return undefined;
    const { rowHeight, barHeight, labelInset, baseline } = this.geometry;
    const inset = this.insetOf(item);
    const height = barHeight - 2 * inset;
    const [x, y, width] = [
      Math.round(item.x * GRID) / GRID,
      this.flip(item.row) * rowHeight,
      this.lengthOf(item) / GRID,
    ];
    const isPlain = !given && !inset && !this.isClipped(label);
    const reused = isPlain ? spare.pop() : undefined;
    if (reused) {
      setAttributes(reused.rect, { x, y, width });
      setAttributes(reused.text, { x: x + labelInset, y: y + baseline });
      /** @type {Text} */ (reused.text.firstChild).data = label;
      return { ...reused, item };
    }
    const [rect, text] = [
      shape("rect", { ...given, x, y: y + inset, width, height, rx: 2 }),
      this.text(label, x, y, width),
    ];
    if (inset) setAttributes(text, { "font-size": this.stripFontSize() });
    this.labels.append(rect, text);
    return { item, rect, text, isPlain };
  }

  stripFontSize() {
    const share = this.view.profile.data.folding?.stripFontShare ?? 1;
    return Math.round((this.geometry.fontSize ?? 0) * share);
  }

  /**
   * The pixels that a strip leaves free above it, and below it.
   * @param {Placed} item
   */
  insetOf({ first, count }) {
    const { tree, profile } = this.view;
    const share = count === 1 && tree.stripAt(first) ? profile.data.folding?.stripInset : 0;
    return Math.round(this.geometry.rowHeight * (share ?? 0));
  }

  /**
   * A fallback font can be wider than its columns, so such a label is clipped as well.
   * @param {string} label
   */
  isClipped(label) {
    return this.geometry.clipsLabels || !isAscii(label.replace("…", ""));
  }

  paint() {
    const { fills, inks, fadedInk } = this.colors;
    const { rowHeight, barHeight } = this.geometry;
    for (const { item, rect, text } of this.labelled) {
      const { shade, isFaded } = this.paintOf(item);
      setAttributes(rect, this.fillOf(shade, isFaded));
      text.setAttribute("fill", isFaded ? fadedInk : inks[shade]);
    }

    /** @type {Map<number, string>} */
    const outlines = new Map();
    for (const item of this.unlabelled) {
      const left = Math.round(item.x * GRID);
      const inset = this.insetOf(item);
      const top = this.flip(item.row) * rowHeight + inset;
      const outline = `M${left} ${top}h${this.lengthOf(item)}v${barHeight - 2 * inset}H${left}`;
      const { shade, isFaded } = this.paintOf(item);
      const key = shade * 2 + Number(isFaded);
      outlines.set(key, (outlines.get(key) ?? "") + outline);
    }
    const paths = Array.from(outlines, ([key, d]) =>
      shape("path", { d, ...this.fillOf(key >> 1, (key & 1) === 1) }),
    );
    this.paths.replaceChildren(...paths);

    let ticks = "";
    for (let row = this.drawnRows.from; row < this.drawnRows.to; row++) {
      const rest = ` ${this.flip(row) * rowHeight}h1v${barHeight}h-1`;
      for (const x of this.placement.ticks[row] ?? []) ticks += `M${x}${rest}`;
    }
    setAttributes(this.ticks, { d: ticks, fill: fills[HIGHLIGHT_SHADE] });
    const dots = this.placement.cut?.map(({ x, width, row }) => {
      const y = this.flip(row) * rowHeight + (this.view.state.icicle ? rowHeight + 1 : -2);
      return `M${Math.round(x)} ${y}h${Math.max(width, 2)}`;
    });
    this.dots.setAttribute("d", dots?.join("") ?? "");
    this.badges.replaceChildren(
      ...this.view.calloutNodes().flatMap((node, index) => this.badge(node, index + 1)),
    );
  }

  /**
   * @param {number} shade
   * @param {boolean} isFaded
   */
  fillOf(shade, isFaded) {
    const { fills, faded } = this.colors;
    const opaque = isFaded ? faded[shade] : fills[shade];
    return {
      fill: opaque ?? fills[shade],
      "fill-opacity": opaque ? 1 : this.geometry.fadedOpacity,
    };
  }

  /**
   * The number of a call-out, at the end of its frame.
   * @param {number} node
   * @param {number} number
   */
  badge(node, number) {
    const item = node > 0 ? this.itemOf({ first: node, last: node }) : undefined;
    if (!item) return [];
    const { rowHeight, barHeight } = this.geometry;
    const [x, y] = [
      item.x + Math.max(item.width - BADGE_WIDTH / 2 - 1, item.width / 2),
      this.flip(item.row) * rowHeight + barHeight / 2,
    ];
    return [
      shape("circle", { cx: x, cy: y, r: BADGE_WIDTH / 2 }),
      shape("text", { x, y: y + 3.5 }, String(number)),
    ];
  }

  /** @param {Placed} item */
  paintOf(item) {
    const { matches, isInLegendEntry, zoom } = this.view;
    const isOne = item.count === 1;
    const isMatch = isOne && matches?.has(item.first);
    const isSingledOut = isMatch || (isOne && isInLegendEntry?.(item.first));
    const isFaded =
      matches || isInLegendEntry
        ? !isSingledOut
        : this.view.dimsUnmarked()
          ? !(isOne && this.view.isMarked(item.first))
          : item.first < zoom.first;
    const shade =
      isOne && !this.view.tree.stripAt(item.first) ? this.view.shadeOf(item.first) : MARKER_SHADE;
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
    const badge = this.view.calloutNodes().includes(item.first) ? BADGE_WIDTH : 0;
    const width = item.width - 2 * labelInset - badge;
    const room = fontSize ? Math.floor(width / (fontSize * glyphWidth)) : 0;
    if (room < minColumns) return "";
    if (item.count > 1) {
      const label = `${formatCount(item.count)} frames`;
      return label.length <= room ? label : "";
    }
    const { tree, profile, isNarrowed } = this.view;
    const { side, width: weights } = item.panel;
    if (item.first === 0 && side) {
      const total = `${side}: ${formatWeight(weights[0], profile.data.unit)}`;
      return chooseLabel(profile, [total, side], room);
    }
    if (item.first === 0 && isNarrowed) return "shown";
    const labels = tree.labelsOf(item.first);
    return labels
      ? chooseLabel(profile, labels, room)
      : fitLabel(profile, tree.name[item.first], room);
  }

  /**
   * @param {string} label
   * @param {number} x
   * @param {number} y
   * @param {number} width
   */
  text(label, x, y, width) {
    const { labelInset, baseline, barHeight: height } = this.geometry;
    if (!this.isClipped(label)) {
      return shape("text", { x: x + labelInset, y: y + baseline }, label);
    }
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
   * @param {number} [heldRow] The row to look in, whatever the point's height.
   */
  itemAt({ clientX, clientY }, reach, heldRow) {
    const box = this.canvas.getBoundingClientRect();
    const [x, y] = [clientX - box.left, clientY - box.top].map(
      (length) => (length * this.width) / box.width,
    );
    const row =
      this.placement.rows[heldRow ?? this.flip(Math.floor(y / this.geometry.rowHeight))] ?? [];
    /** @param {number} slack */
    const within = (slack) =>
      row.find((item) => x >= item.x - slack && x < item.x + item.width + slack);
    return within(0) ?? within(reach);
  }

  /**
   * What is drawn for a span, if anything. Of one in each panel, it is the span itself or else the last.
   * @param {Span | undefined} span
   */
  itemOf(span) {
    const items = this.itemsOf(span);
    return items.find((item) => item === span) ?? items.at(-1);
  }

  /** @param {Span | undefined} span */
  itemsOf(span) {
    const row = span && this.placement.rows[rowOf(this.view.tree, this.placement, span.first)];
    return row?.filter((item) => item.first === span?.first && item.last === span.last) ?? [];
  }

  /**
   * @param {Span | undefined} hovered
   * @param {Span | undefined} cursor
   */
  outline(hovered, cursor) {
    const { rowHeight, barHeight: height } = this.geometry;
    /** @param {Placed} item */
    const around = ({ x, row, width }) =>
      shape("rect", { x, y: this.flip(row) * rowHeight, width, height, rx: 2 });
    this.hoverOutline.replaceChildren(...this.itemsOf(hovered).map(around));
    this.cursorOutline.replaceChildren(...this.itemsOf(cursor).map(around));
  }
}
