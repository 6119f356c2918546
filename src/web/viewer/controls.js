// All that stands above the frames: headings, the search box, switches, the legend and the filters.

import { explainBound } from "./bounds.js";
import { button, chip, html, setPressed, signButton } from "./dom.js";
import { formatCount, formatPercent, isLess } from "./format.js";

/** @import { Colors, LegendEntry, LegendSection } from "./unpack.js" */
/** @import { View } from "./view.js" */
/** @import { Viewer } from "./viewer.js" */

/** @typedef {{ isOn: (view: View) => boolean, element: HTMLElement }} Choice */

class SearchBox {
  /** @param {Viewer} viewer */
  constructor(viewer) {
    const hints = { placeholder: "Search  /", "aria-label": "Search by regular expression" };
    this.input = html("input", {
      type: "text",
      spellcheck: "false",
      autocapitalize: "off",
      ...hints,
    });
    this.input.addEventListener("input", () => viewer.search(this.input.value));
    this.matchCase = signButton("Aa", "Match case", () => viewer.toggle("matchCase"));
    this.element = html("div", { class: "search" }, this.input, this.matchCase);

    this.status = html("span", { role: "status" });
    this.actions = [
      signButton("‹", "Previous match (N)", () => viewer.goToMatch(-1)),
      signButton("›", "Next match (n)", () => viewer.goToMatch(1)),
    ];
    if (!viewer.profile.spans)
      this.actions.push(
        button("Only these", "Show only the stacks that match (o)", () => viewer.keepMatches()),
      );
    this.results = html("div", { class: "results" }, this.status, ...this.actions);
  }

  /**
   * @param {View} view
   * @param {number} current The rank of the match that the reader has stepped to, or -1.
   */
  show(view, current) {
    if (this.input.value !== view.state.search) this.input.value = view.state.search;
    setPressed(this.matchCase, view.state.matchCase);
    this.input.setAttribute("aria-invalid", String(view.search.problem !== ""));
    this.status.className = view.search.problem ? "problem" : "";
    this.status.textContent = view.search.problem || describeMatches(view, current);
    for (const action of this.actions) action.hidden = !view.matches?.count;
  }
}

/**
 * @param {View} view
 * @param {number} current
 */
export function describeMatches(view, current) {
  const { matches, profile, zoom, total, zoomedWeight: zoomed } = view;
  if (!matches) return "";
  const { hasOmitted } = profile.data;
  const { count } = matches;
  if (count === 0) return hasOmitted ? "No match outside the omitted calls" : "No match";
  const counted =
    current < 0
      ? `${formatCount(count)} ${count === 1 ? "match" : "matches"}`
      : `${formatCount(current + 1)} of ${formatCount(count)}`;
  const sides = profile.data.comparison && view.tree.sidesWith(matches.frames);
  const shares = sides
    ? [
        `${formatPercent(sides.before, view.sides.before)} of before`,
        `${formatPercent(sides.after, view.sides.after)} of after`,
      ]
    : [`${formatPercent(matches.covered[0], total)} of all`];
  if (isLess(zoomed, total) && !view.bound && !view.showsBoth) {
    shares.push(
      `${formatPercent(view.matchedInZoom(), zoomed)} of ${zoom.first > 0 ? "zoomed" : "shown"}`,
    );
  }
  return `${counted}: ${!hasOmitted ? "" : /most|about/.test(view.bound) ? "about " : "at least "}${shares.join(", ")}`;
}

/** The values of `state.colorBy`, and their names. */
export const COLORINGS = [
  ["", "Colour by package"],
  ["origin", "Colour by origin"],
  ["kind", "Colour by kind"],
  ["self", "Colour by self time"],
];

class Legend {
  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
    this.element = html("div", { class: "legend" });
    /** @type {LegendSection[] | undefined} */
    this.sections = undefined;
    /** @type {{ entry: LegendEntry, element: HTMLElement, swatch: HTMLElement }[]} */
    this.items = [];
  }

  /** @param {LegendEntry} entry */
  item(entry) {
    const { viewer } = this;
    const choose = () =>
      viewer.seek({ legend: viewer.view.state.legend === entry.label ? "" : entry.label });
    const [element, swatch] = [
      button(`${entry.label} `, "Highlight these frames", choose),
      html("i"),
    ];
    element.prepend(swatch);
    element.append(html("span", { class: "muted" }, entry.share));
    this.items.push({ entry, element, swatch });
    return element;
  }

  /**
   * @param {View} view
   * @param {Colors} colors
   */
  show(view, colors) {
    if (this.sections !== view.legend) {
      [this.sections, this.items] = [view.legend, []];
      const parts = view.legend.flatMap(({ heading, entries, basis = "" }) => [
        html("span", { class: "muted" }, heading),
        html(
          "div",
          {},
          ...entries.map((entry) => this.item(entry)),
          html("small", { class: "muted" }, basis),
        ),
      ]);
      this.element.replaceChildren(...parts);
    }
    for (const { entry, element, swatch } of this.items) {
      swatch.style.background = colors.fills[entry.shade];
      setPressed(element, entry.label === view.state.legend);
    }
  }
}

/** The choice of what colours mean, and of whether the platform shows. */
class Coloring {
  /** @param {Viewer} viewer */
  constructor(viewer) {
    const options = COLORINGS.map(([value, text]) => html("option", { value }, text));
    this.menu = html(
      "select",
      { "aria-label": "What colours mean", title: "What colours mean (k)" },
      ...options,
    );
    this.menu.addEventListener("change", () => viewer.colorBy(this.menu.value));
    const help =
      "Give the time of the standard library, the runtime and the kernel to the code that called them (h)";
    this.hide = button("Hide platform", help, () => viewer.toggle("hidesPlatform"));
    this.element = html("div", { class: "sides" }, this.menu, this.hide);
  }

  /** @param {View} view */
  show({ profile, state, canHide, hidesPlatform }) {
    this.element.hidden = !profile.data.colorings;
    this.menu.value = state.colorBy;
    this.hide.hidden = !canHide;
    setPressed(this.hide, hidesPlatform);
  }
}

/** What narrows the picture, each with a way to take it back. */
class Filters {
  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
    this.element = html("div", { class: "filters" });
  }

  /** @param {View} view */
  show({ state, selection, tree, total, bound }) {
    const parts = selection.descriptions.map((text, index) =>
      chip(text, () =>
        this.viewer.change({ filters: state.filters.filter((_, other) => other !== index) }),
      ),
    );
    if (state.pivot) {
      parts.push(
        chip(`${state.bottomUp ? "callers" : "callees"} of ${state.pivot}`, () =>
          this.viewer.leavePivot(),
        ),
      );
    }
    this.element.hidden = parts.length === 0 || tree.profile.spans !== undefined;
    this.element.replaceChildren(
      html("span", { class: "muted" }, `Showing ${bound}${formatPercent(tree.width[0], total)}`),
      ...parts,
      button("Undo", "Take back the last of these (u)", () => this.viewer.undo()),
    );
  }
}

export class Controls {
  /** @param {Viewer} viewer */
  constructor(viewer) {
    const { title, subtitle, chart, comparison } = viewer.profile.data;
    this.searchBox = new SearchBox(viewer);
    this.legend = new Legend(viewer);
    this.coloring = new Coloring(viewer);
    this.filters = new Filters(viewer);
    this.caveat = html("div", { class: "caveat", role: "note" });
    this.switches = {
      icicle: button("Icicle", "Draw downwards (i)", () => viewer.toggle("icicle")),
      bottomUp: button("Bottom-up", "Start from the innermost frames (b)", () =>
        viewer.toggle("bottomUp"),
      ),
      byWeight: button("By weight", "Put the heaviest first, not in order of name (w)", () =>
        viewer.toggle("byWeight"),
      ),
    };
    /** @type {(text: string, help: string, changes: Partial<View["state"]>, isOn: Choice["isOn"]) => Choice} */
    const choice = (text, help, changes, isOn) => ({
      isOn,
      element: button(text, help, () => isOn(viewer.view) || viewer.change(changes)),
    });
    this.choices = [
      choice(
        "Before",
        "Widths from the baseline, which show what is gone (x)",
        { showsBefore: true },
        (view) => view.state.showsBefore,
      ),
      choice(
        "Both",
        "Widths from both sides together (x)",
        { showsBefore: false, showsBoth: true, sideBySide: false },
        (view) => view.showsBoth && !view.hasPanels,
      ),
      choice(
        "After",
        "Widths from the profile, which show what is new (x)",
        { showsBefore: false, showsBoth: false },
        (view) => !view.showsBoth && !view.state.showsBefore,
      ),
      choice(
        "Side by side",
        "A panel for each side, on one scale",
        { showsBefore: false, showsBoth: true, sideBySide: true },
        (view) => view.hasPanels,
      ),
      choice(
        "Total",
        "Colour by the change of the total weight (s)",
        { bySelf: false },
        (view) => !view.state.bySelf,
      ),
      choice(
        "Self",
        "Colour by the change of the self weight (s)",
        { bySelf: true },
        (view) => view.state.bySelf,
      ),
    ];
    /** @type {(text: string, choices: Choice[]) => HTMLElement[]} */
    const group = (text, choices) => [
      html("span", { class: "muted" }, text),
      html("div", { class: "joined" }, ...choices.map(({ element }) => element)),
    ];
    const sides = html(
      "div",
      { class: "sides" },
      ...group("Width", this.choices.slice(0, 4)),
      ...group("Colour", this.choices.slice(4)),
    );
    const themeButton = signButton("◐", "Light or dark (t)", () => viewer.toggleTheme());
    themeButton.classList.add("theme");
    this.reset = button("Reset", "Back to the whole picture (r)", () => viewer.reset());
    const buttons = [
      html(
        "div",
        { class: "joined" },
        ...(chart ? [this.switches.icicle] : Object.values(this.switches)),
      ),
      this.reset,
      themeButton,
      signButton("?", "Help (?)", () => viewer.toggleHelp()),
    ];
    this.allFrames = button("All frames", "Show every frame, and fold none into strips (a)", () =>
      viewer.toggleFolding(),
    );
    this.buttons = html("div", { class: "buttons" }, this.allFrames, ...buttons);
    this.verdict = html("b", {});
    this.notes = html("span", { class: "muted" });
    const summary = html(
      "div",
      { class: "summary" },
      html("span", {}, subtitle),
      this.verdict,
      this.notes,
    );
    this.callouts = viewer.profile.data.callouts.map((_, index) =>
      button("", "Show its frame", () => viewer.showCallout(index)),
    );
    this.element = html(
      "header",
      {},
      html("div", { class: "line" }, html("h1", {}, title), this.searchBox.element, this.buttons),
      html("div", { class: "line" }, summary, this.searchBox.results),
      html(
        "div",
        { class: "line" },
        this.legend.element,
        comparison ? sides : this.coloring.element,
      ),
      html("ol", { class: "callouts" }, ...this.callouts.map((it) => html("li", {}, it))),
      this.filters.element,
      this.caveat,
    );
  }

  /**
   * @param {View} view
   * @param {Colors} colors
   * @param {number} currentMatch
   */
  show(view, colors, currentMatch) {
    const { state } = view;
    this.searchBox.show(view, currentMatch);
    this.legend.show(view, colors);
    let { notes } = view.profile.data;
    if (view.profile.data.comparison) {
      notes = notes.filter((note) => !note.startsWith("widths are"));
      if (view.showsBoth && !view.hasPanels) notes.push("widths are before plus after");
      else if (state.showsBefore) notes.push("widths are from before");
    }
    this.verdict.textContent = view.verdict();
    this.notes.textContent = (view.isFiltered ? ["without filters", ...notes] : notes).join(" · ");
    for (const [index, { node, text }] of view.callouts.entries()) {
      this.callouts[index].textContent = text;
      this.callouts[index].disabled = node < 0;
    }
    this.coloring.show(view);
    this.filters.show(view);
    const caveat = view.missing() || (view.bound && explainBound(view.profile));
    if (caveat !== this.caveat.textContent) this.caveat.textContent = caveat;
    this.allFrames.hidden = !view.canFold;
    setPressed(this.allFrames, !view.tree.folded);
    setPressed(this.switches.icicle, state.icicle);
    setPressed(this.switches.bottomUp, state.bottomUp);
    setPressed(this.switches.byWeight, state.byWeight);
    for (const { isOn, element } of this.choices) setPressed(element, isOn(view));
    this.reset.disabled = !(
      state.time ||
      state.zoom ||
      state.search ||
      state.legend ||
      state.pivot ||
      state.hidesPlatform ||
      state.opened.length > 0 ||
      state.filters.length > 0
    );
  }
}
