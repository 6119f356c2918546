// The viewer: it holds the current view, and turns what the reader does into the next one.

import { Axis } from "./axis.js";
import { COLORINGS, Controls } from "./controls.js";
import { Details, Tooltip } from "./details.js";
import { html } from "./dom.js";
import { Graph } from "./graph.js";
import { helpPanel } from "./keys.js";
import { spanOf, weightOf } from "./place.js";
import { Pointer } from "./pointer.js";
import { initialState } from "./state.js";
import { applyColors, modeOf } from "./theme.js";
import { laneAnchor, showTime, zoomTime } from "./time.js";
import { UndoList } from "./undo.js";
import { View } from "./view.js";

/** @import { Span } from "./place.js" */
/** @import { Filter, State } from "./state.js" */
/** @import { Profile } from "./unpack.js" */

/** A match is shown by zooming until it has at least this share of the width. */
const MIN_MATCH_SHARE = 0.02;
const NOTICE_MILLISECONDS = 2500;

export class Viewer {
  /**
   * @param {Profile} profile
   * @param {(state: State, isNewStep: boolean) => void} onChange Hears what the reader chooses.
   * @param {State} state
   */
  constructor(profile, onChange, state = initialState(profile.data)) {
    this.profile = profile;
    this.onChange = onChange;
    this.view = new View(profile, state);
    /** @type {Span | undefined} */
    this.hovered = undefined;
    /** @type {Span | undefined} */
    this.cursor = undefined;
    this.undoList = new UndoList();
    this.currentMatch = -1;
    this.noticeTimer = 0;
    this.width = 0;

    this.controls = new Controls(this);
    this.graph = new Graph(this.view);
    this.details = new Details(this);
    this.tooltip = new Tooltip();
    this.help = helpPanel(profile.data);
    this.axis = new Axis((from, to) => zoomTime(this, from, to, true));
    this.axis.element.hidden = !profile.spans;
    this.notice = html("div", { class: "notice", role: "alert", hidden: "" });
    const parts = [this.controls.element, this.axis.element, this.graph.pane, this.details.element];
    this.element = html(
      "div",
      { class: "viewer" },
      ...parts,
      this.tooltip.element,
      this.help,
      this.notice,
    );
    this.pointer = new Pointer(this);
    this.listen();
    // The first zoom would otherwise wait for this.
    setTimeout(() => profile.spans ?? this.view.tree.pathHashes());
  }

  /**
   * An element that holds the viewer in a shadow tree, where its styles and a page's don't meet.
   * @param {string} css
   */
  host(css) {
    // The empty title keeps an SVG's own from showing as a tooltip.
    const host = html("div", { title: "" });
    host.attachShadow({ mode: "open" }).append(html("style", {}, css), this.element);
    return host;
  }

  listen() {
    const { pane } = this.graph;
    // A button that was clicked would keep the focus, and take the next Enter for itself.
    this.element.addEventListener("click", ({ target, detail }) => {
      const wasButton = detail > 0 && target instanceof Element && target.closest("button");
      if (wasButton) pane.focus({ preventScroll: true });
    });
    this.help.addEventListener("click", () => this.toggleHelp());
    // The link has the lane of a chart that the reader has scrolled to.
    pane.addEventListener("scrollend", () => {
      const { tree, anchor } = this.view;
      const lane = this.graph.laneInView(undefined);
      if (this.graph.hasLeft(anchor) && lane !== tree.laneOf(anchor))
        this.change({ at: lane > 1 ? tree.anchorOf(lane) : "" }, false);
    });
  }

  /**
   * Shows a state, or says why it cannot.
   * @param {State} state
   * @param {() => void} [accept] Runs if it can, before anything is drawn.
   */
  show(state, accept) {
    const previous = this.view;
    try {
      this.view = new View(this.profile, state, previous);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      this.tell(error.message);
    }
    if (this.view !== previous) accept?.();
    if (this.view.matches !== previous.matches) this.currentMatch = -1;
    const { tree, anchor } = this.view;
    if (tree !== previous.tree || state.zoom !== previous.state.zoom) this.cursor = undefined;
    if (anchor !== previous.anchor)
      this.cursor = tree.isBackdrop(anchor) ? undefined : spanOf(anchor);
    this.pointer.rested = undefined;
    const focused = this.focused();
    this.redraw();
    // A button that is gone or disabled would take the keyboard with it.
    if (
      focused &&
      (!focused.isConnected || focused.matches(":disabled") || focused.closest("[hidden]"))
    )
      this.graph.pane.focus({ preventScroll: true });
  }

  /** The part of the viewer that has the keyboard, if any. */
  focused() {
    const root = this.element.getRootNode();
    return root instanceof ShadowRoot ? root.activeElement : null;
  }

  redraw() {
    const { data } = this.profile;
    const mode = modeOf(this.view.state.theme);
    const colors = data[mode];
    applyColors(this.element, mode, colors);
    const { style } = this.element;
    style.background = data.transparent ? "none" : colors.background;
    style.setProperty("--monospace", data.geometry.fontFamily);
    this.controls.show(this.view, colors, this.currentMatch);
    this.graph.show(this.view, colors, this.width);
    const { margin } = data.geometry;
    if (data.chart) this.axis.show(this.graph.marks, margin, this.width - 2 * margin);
    this.hovered = this.pointer.item();
    this.showTarget();
    this.placeTooltip();
  }

  /** Catches up with the size that the page gives the viewer. */
  fit() {
    const width = this.element.clientWidth;
    if (width === this.width) return this.graph.drawIfNeeded();
    this.width = width;
    this.redraw();
  }

  /**
   * What a click does: it opens a strip, and zooms to anything else.
   * @param {Span} span
   */
  activate(span) {
    const { tree, state, zoom } = this.view;
    const strip = span.first === span.last && span.first > zoom.first && tree.stripAt(span.first);
    if (strip) this.change({ opened: [...state.opened, strip.id] });
    else this.zoomTo(span);
  }

  toggleFolding() {
    const { tree, canFold, zoom, state } = this.view;
    if (!canFold) return;
    const changes = { allFrames: tree.folded !== undefined, opened: [], zoom: "" };
    // The zoom stays on the heaviest frame that its own one comes from, or goes into.
    const next = new View(this.profile, { ...state, ...changes }, this.view).tree;
    let best = 0;
    for (let node = 1; zoom.first > 0 && node < tree.whole.frame.length; node++) {
      const holder = tree.holderOf(node) === zoom.first ? next.holderOf(node) : -1;
      if (holder > 0 && (best === 0 || next.width[holder] > next.width[best])) best = holder;
    }
    this.change({ ...changes, zoom: best > 0 ? next.idOf(best) : "" });
  }

  isDark() {
    return modeOf(this.view.state.theme) === "dark";
  }

  /**
   * @param {Partial<State>} changes
   * @param {boolean} isNewStep Whether Back should return to the state before.
   */
  change(changes, isNewStep = true) {
    const state = { ...this.view.state, ...changes };
    // The history lays out the page to note its place, which is quick before the frames have changed.
    this.show(state, () => this.onChange(state, isNewStep));
  }

  /** The frame that the details and the actions are about. */
  target() {
    return this.hovered ?? this.cursor ?? this.view.zoom;
  }

  /** That frame's node, if it is one function. */
  targetFunction() {
    const { first, last } = this.target();
    return first === last && this.view.tree.isFunction(first) ? first : undefined;
  }

  showTarget() {
    this.details.show(this.view, this.target());
    this.tooltip.show(this.view, this.hovered);
    this.graph.outline(this.hovered, this.cursor);
  }

  placeTooltip() {
    const { place } = this.pointer;
    if (place && this.hovered) this.tooltip.follow(place, this.element.getBoundingClientRect());
  }

  /** @param {Span | undefined} span */
  hover(span) {
    if (span === this.hovered) return;
    this.hovered = span;
    this.showTarget();
  }

  /** @param {Span} span */
  moveCursor(span) {
    this.pointer.forget();
    this.cursor = span;
    this.graph.scrollTo(span.first);
    this.graph.drawIfNeeded();
    this.showTarget();
  }

  /** @param {number} index */
  showCallout(index) {
    const node = this.view.calloutNodes()[index];
    if (!(node > 0)) return this.tell("Its frame is not in this view");
    if (!this.graph.itemOf(spanOf(node))) this.zoomTo(spanOf(node));
    this.moveCursor(spanOf(node));
  }

  /** @param {Span} span */
  zoomTo(span) {
    const { tree } = this.view;
    if (!this.profile.spans) return this.change({ zoom: this.view.idOf(span) });
    showTime(this, tree.start[span.first], weightOf(tree, span), true, span.first);
  }

  /** @param {"icicle" | "bottomUp" | "byWeight" | "matchCase" | "showsBefore" | "bySelf" | "hidesPlatform"} field */
  toggle(field) {
    // One frame is still there after sorting, but a row of neighbours is not.
    const { zoom } = this.view.state;
    const losesZoom = field === "bottomUp" || (field === "byWeight" && zoom.includes("-"));
    const changes = { [field]: !this.view.state[field], zoom: losesZoom ? "" : zoom };
    if (field === "hidesPlatform" && zoom) changes.zoom = this.zoomAfter(changes);
    this.change(changes);
  }

  /**
   * The id that the zoomed frame has after some changes, if they leave it.
   * @param {Partial<State>} changes
   */
  zoomAfter(changes) {
    const { tree, zoom, state } = this.view;
    const stored = this.profile.nodeFrame.findIndex((_, it) => tree.showing(it) === zoom.first);
    if (stored < 0 || zoom.first !== zoom.last) return "";
    const next = new View(this.profile, { ...state, ...changes, zoom: "" }, this.view).tree;
    return next.showing(stored) > 0 ? next.idOf(next.showing(stored)) : "";
  }

  /** @param {string} [colorBy] Without one, it is the next. */
  colorBy(colorBy) {
    const ways = COLORINGS.map(([way]) => way);
    const next = ways[(ways.indexOf(this.view.state.colorBy) + 1) % ways.length];
    this.change({ colorBy: colorBy ?? next, legend: "" }, false);
  }

  toggleTheme() {
    this.change({ theme: this.isDark() ? "light" : "dark" }, false);
  }

  toggleHelp() {
    this.help.hidden = !this.help.hidden;
  }

  focusSearch() {
    this.controls.searchBox.input.focus();
    this.controls.searchBox.input.select();
  }

  /** @param {string} pattern */
  search(pattern) {
    // Back undoes a whole search, not each of its letters.
    this.seek({ search: pattern }, !pattern || !this.view.state.search);
    const heaviest = this.profile.spans ? undefined : this.view.matches?.ranked()[0];
    if (heaviest === undefined || !this.graph.itemOf(spanOf(heaviest))) return;
    this.graph.scrollTo(heaviest);
    this.graph.drawIfNeeded();
  }

  /**
   * Goes to a match, and gives the keyboard to the frames, so that its keys act on that one.
   * @param {number} direction
   */
  enterSearch(direction) {
    this.goToMatch(direction);
    if (this.view.matches?.count) this.graph.pane.focus({ preventScroll: true });
  }

  /**
   * Marks some frames, and shows both sides of a comparison if that is what it takes to see them.
   * @param {Partial<State>} changes
   * @param {boolean} isNewStep
   */
  seek(changes, isNewStep = true) {
    this.change(changes, isNewStep);
    if (this.view.seeksOtherSide()) this.change({ showsBefore: false, showsBoth: true }, false);
  }

  /** Goes from the widths of both sides to those after, and on to those before. */
  nextWidths() {
    const { showsBoth, state } = this.view;
    this.change({
      showsBefore: !showsBoth && !state.showsBefore,
      showsBoth: state.showsBefore && this.profile.data.comparison?.showsBoth === true,
    });
  }

  leaveSearch() {
    this.search("");
    this.graph.pane.focus({ preventScroll: true });
  }

  /** @param {number} direction */
  goToMatch(direction) {
    const { matches, tree, zoom } = this.view;
    if (!matches?.count) return;
    const ranked = matches.ranked();
    const from = this.currentMatch < 0 && direction < 0 ? 0 : this.currentMatch;
    this.currentMatch = (from + direction + ranked.length) % ranked.length;
    const node = ranked[this.currentMatch];

    const { minPixels, minPercent } = this.profile.data.geometry;
    const minShare = Math.max(MIN_MATCH_SHARE, minPercent / 100, (1.1 * minPixels) / this.width);
    const widest = tree.width[node] / minShare;
    if (this.profile.spans) {
      const length = Math.min(widest, tree.width[0]);
      showTime(this, tree.start[node] + (tree.width[node] - length) / 2, length, false, node);
      return this.moveCursor(spanOf(node));
    }
    const isPlain =
      node >= zoom.first && node < tree.end[zoom.last] && weightOf(tree, zoom) <= widest;
    let around = node;
    while (around > 0 && tree.width[tree.parent[around]] <= widest) around = tree.parent[around];
    this.change({ zoom: this.view.idOf(isPlain ? zoom : spanOf(around)) }, false);
    this.moveCursor(spanOf(node));
  }

  /**
   * @param {Filter} filter
   * @param {Partial<State>} changes
   */
  addFilter(filter, changes) {
    this.narrow({ ...changes, filters: [...this.view.state.filters, filter] });
  }

  /**
   * Makes a change that Undo takes back.
   * @param {Partial<State>} changes
   */
  narrow(changes) {
    const before = this.view.state;
    if (changes.filters) this.pointer.holdRow();
    this.change(changes);
    this.undoList.add(before, this.view.state);
  }

  keepMatches() {
    const { matches, state, zoom } = this.view;
    if (!matches?.count) return;
    const stays = this.view.matchedInZoom() > 0 && zoom.first === zoom.last;
    this.addFilter(
      { type: "keep", pattern: state.search, matchCase: state.matchCase },
      { zoom: stays ? state.zoom : "" },
    );
  }

  dropTarget() {
    const node = this.targetFunction();
    if (node === undefined) return;
    const { tree, state, zoom } = this.view;
    if (tree.width[node] === tree.width[0]) return this.tell("That would leave nothing to show");
    const stays =
      node > zoom.first && zoom.first === zoom.last && tree.width[node] < tree.width[zoom.first];
    const { bottomUp, pivot } = state;
    this.addFilter(
      {
        type: "drop",
        id: tree.idOf(node),
        bottomUp,
        pivot,
        hidesPlatform: this.view.hidesPlatform,
        folds: tree.folded !== undefined,
        opened: state.opened,
      },
      { zoom: stays ? state.zoom : "" },
    );
  }

  /** @param {boolean} toCallers */
  pivotOnTarget(toCallers) {
    const node = this.targetFunction();
    if (node === undefined) return;
    const { tree } = this.view;
    // A pool of threads is no name of any stack, and all that it calls is above it.
    if (tree.labelsOf(node)) this.zoomTo(spanOf(node));
    else this.narrow({ pivot: tree.nameOf(node), bottomUp: toCallers, zoom: "" });
  }

  leavePivot() {
    this.change({ pivot: "", bottomUp: this.profile.data.reversed, zoom: "" });
  }

  undo() {
    const changes = this.undoList.takeBack(this.view.state, this.profile.data.reversed);
    if (changes) this.change(changes);
  }

  reset() {
    const { pivot, bottomUp } = this.view.state;
    const direction = pivot ? this.profile.data.reversed : bottomUp;
    this.change({
      zoom: "",
      time: "",
      at: "",
      search: "",
      legend: "",
      pivot: "",
      filters: [],
      hidesPlatform: false,
      opened: [],
      bottomUp: direction,
    });
  }

  escape() {
    const { zoom, time, search, legend } = this.view.state;
    this.cursor = undefined;
    if (!this.help.hidden) this.toggleHelp();
    else if (zoom || time) this.change({ zoom: "", time: "", at: laneAnchor(this) });
    else if (search || legend) this.change({ search: "", legend: "" });
    this.showTarget();
  }

  copyName() {
    const node = this.targetFunction();
    if (node !== undefined) this.copy(this.view.tree.spellingOf(node), "Copied the name");
  }

  copyStack() {
    const { tree, state } = this.view;
    const names = [];
    for (
      let node = this.targetFunction() ?? 0;
      node > 0 && !tree.isBackdrop(node);
      node = tree.parent[node]
    )
      names.push(tree.spellingOf(node));
    if (names.length > 0)
      this.copy((state.bottomUp ? names : names.reverse()).join("\n"), "Copied the stack");
  }

  /**
   * @param {string} text
   * @param {string} success
   */
  async copy(text, success) {
    try {
      await navigator.clipboard.writeText(text);
      this.tell(success);
    } catch {
      this.tell("The browser does not let this page copy. Select the name below instead.");
    }
  }

  /** @param {string} message */
  tell(message) {
    this.notice.textContent = message;
    this.notice.hidden = false;
    clearTimeout(this.noticeTimer);
    this.noticeTimer = setTimeout(() => {
      this.notice.hidden = true;
    }, NOTICE_MILLISECONDS);
  }
}
