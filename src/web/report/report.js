// The report: it holds the route, and shows the view that the route names.

import { html } from "../viewer/dom.js";
import { formatPosition } from "../viewer/format.js";
import { applyColors, modeOf, PREFERS_DARK } from "../viewer/theme.js";
import { UndoList } from "../viewer/undo.js";
import { Profile } from "../viewer/unpack.js";
import { headerOf } from "./header.js";
import { Model, NANOSECONDS } from "./model.js";
import { placeIn, returnTo } from "./place.js";
import { parseRoute, routeFragment } from "./route.js";
import { SCOPE_KEYS, Scope } from "./scope.js";
import { Strip } from "./strip.js";
import { Trace } from "./trace.js";
import { callsView } from "./views/calls.js";
import { fieldsView } from "./views/fields.js";
import { functionView } from "./views/function.js";
import { functionsView } from "./views/functions.js";
import { chartView, flameView } from "./views/graphs.js";
import { heatView } from "./views/heat.js";
import { overviewView } from "./views/overview.js";
import { timingsView } from "./views/timings.js";
import { fileName, NONE, remark } from "./widgets.js";

/** @import { Place } from "./place.js" */
/** @import { Route } from "./route.js" */
/** @import { Call } from "./trace.js" */
/** @import { Content } from "./widgets.js" */

/** @typedef {{ name: string, label: string, make: (page: Report) => Content }} Tab */

/** Parts a function's name from its library in a route. No name has a control character. */
const LIBRARY_SEPARATOR = "\t";

export class Report {
  /** @param {string} viewerCss */
  constructor(viewerCss) {
    this.viewerCss = viewerCss;
    /** The whole profile, whatever is selected. */
    this.recorded = new Model(
      JSON.parse(document.getElementById("report-data")?.textContent ?? ""),
    );
    const { calls, buckets } = this.recorded.data;
    this.trace = calls ? new Trace(this.recorded, calls) : undefined;
    this.chartData = document.getElementById("chart-data");
    /** @type {Profile | undefined} */
    this.knownChart = undefined;
    this.undoList = new UndoList();
    /** Tells the steps of the history apart. */
    this.step = 0;
    /** @type {Map<number, Place>} */
    this.places = new Map();
    this.route = parseRoute(location.hash);
    this.scope = new Scope(this.recorded, this.trace, this.route);
    this.strip =
      buckets &&
      new Strip(buckets, (during) =>
        this.go({ during, viewer: this.currentView().name === "chart" ? "" : this.route.viewer }),
      );
    this.header = html("header");
    this.main = html("main", { tabindex: -1 });
    /** @type {Content} */
    this.content = { element: this.main };
    this.element = html(
      "div",
      { class: "report" },
      this.header,
      this.strip?.element ?? "",
      this.main,
    );
  }

  /** The stacks and the functions of the selection. */
  get model() {
    return this.scope.model;
  }

  /** The views that the input can supply. */
  views() {
    const { trace } = this;
    /** @type {(Tab | false | null | undefined | "")[]} */
    const tabs = [
      { name: "overview", label: "Overview", make: overviewView },
      { name: "functions", label: "Functions", make: functionsView },
      { name: "flame", label: "Flame graph", make: flameView },
      this.chartData && { name: "chart", label: "Flame chart", make: chartView },
      trace && { name: "calls", label: "Calls", make: (page) => callsView(page, trace) },
      trace && { name: "timings", label: "Timings", make: timingsView },
      trace &&
        trace.fields.length > 0 && {
          name: "fields",
          label: "Fields",
          make: (page) => fieldsView(page, trace),
        },
      this.strip && { name: "heat", label: "Heat map", make: heatView },
      this.route.function && {
        name: "function",
        label: this.route.function.split(LIBRARY_SEPARATOR)[0],
        make: functionView,
      },
    ];
    return tabs.flatMap((tab) => tab || []);
  }

  currentView() {
    const name = this.route.view || (this.model.data.opensAtChart ? "chart" : "overview");
    return this.views().find((view) => view.name === name) ?? this.views()[0];
  }

  chart() {
    this.knownChart ??= new Profile(JSON.parse(this.chartData?.textContent ?? ""));
    return this.knownChart;
  }

  theme() {
    return modeOf(this.route.theme || this.model.data.picture.theme);
  }

  /** @param {number} id A function. */
  colorOf(id) {
    const { profile, functions } = this.model;
    return profile.data[this.theme()].fills[profile.frames[functions[id].frame].shade];
  }

  /** The objects or else the threads, in the order in which they get their colours in any plot. */
  series() {
    const objects = [...(this.trace?.histories.keys() ?? [])];
    return objects.length > 0 ? objects : this.model.threads.map(({ thread }) => thread);
  }

  /** The time that plots show. */
  stretch() {
    return this.scope.during ?? this.strip?.stretch ?? { from: 0, to: 1 };
  }

  /**
   * What is chosen within one view stays behind in it.
   * @param {string} view
   * @returns {Partial<Route>}
   */
  routeToView(view) {
    return { view, viewer: "", sort: "", find: "", open: "" };
  }

  /** @param {number} id A function. */
  routeTo(id) {
    const { label, library } = this.model.functions[id];
    return {
      ...this.routeToView("function"),
      function: library ? label + LIBRARY_SEPARATOR + library : label,
    };
  }

  /**
   * The way to a call in the list, which lifts whatever would hide it.
   * @param {Call} call
   * @returns {Partial<Route>}
   */
  routeToCall(call) {
    const { route, scope } = this;
    return {
      ...this.routeToView("calls"),
      ...(scope.hasThread[call.thread] ? {} : { process: "", thread: "" }),
      during: scope.isInTime(call) ? route.during : "",
      object: call.object === route.object ? route.object : "",
      call: String(call.index),
    };
  }

  /** The function that the route names, or -1. */
  chosenFunction() {
    const [label, library] = this.route.function.split(LIBRARY_SEPARATOR);
    /** @param {"label" | "bareName"} field */
    const find = (field) =>
      this.model.functions.findIndex(
        (known) => known[field] === label && known.library === (library ?? known.library),
      );
    return find("label") >= 0 ? find("label") : find("bareName");
  }

  /**
   * Whether a function is in the library and the package that are chosen.
   * @param {number} id
   */
  isListed(id) {
    const [{ route }, callable] = [this, this.model.functions[id]];
    return (
      (!route.library || (callable.library || NONE) === route.library) &&
      (!route.package || (callable.package || NONE) === route.package)
    );
  }

  /** What narrows the views, each with the change that takes it back. */
  narrowings() {
    const { process, thread, library } = this.route;
    const { during, object } = this.scope;
    const times =
      during &&
      [during.from, during.to].map((time) => formatPosition(time, NANOSECONDS)).join(" to ");
    const listsFunctions = ["overview", "functions"].includes(this.currentView().name);
    /** @type {[string | false | undefined, Partial<Route>][]} */
    const all = [
      [process && `process ${process}`, { process: "" }],
      [thread && `thread ${thread}`, { thread: "" }],
      [times, { during: "" }],
      [
        object && `object ${object}${this.trace?.data.leftOut ? ", in the listed calls only" : ""}`,
        { object: "" },
      ],
      [listsFunctions && library && `library ${fileName(library)}`, { library: "" }],
      [listsFunctions && this.route.package && `package ${this.route.package}`, { package: "" }],
    ];
    return all.flatMap(([text, undo]) => (text ? [{ text, undo }] : []));
  }

  /**
   * A link within the report.
   * @param {Partial<Route>} changes
   * @param {Record<string, string | number>} attributes
   * @param {(Node | string)[]} parts
   */
  link(changes, attributes, ...parts) {
    const link = html(
      "a",
      { ...attributes, href: routeFragment({ ...this.route, ...changes }) },
      ...parts,
    );
    // The route may have moved on since the address was made.
    link.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.go(changes);
    });
    return link;
  }

  /**
   * Records a change that the view has already made.
   * @param {Partial<Route>} changes
   * @param {boolean} mayBeStep Whether Back should return to the route before, if that differs.
   */
  note(changes, mayBeStep = false) {
    const before = routeFragment(this.route);
    this.route = { ...this.route, ...changes };
    const isNewStep = mayBeStep && routeFragment(this.route) !== before;
    if (isNewStep) this.places.set(this.step, placeIn(this.main, this.content));
    if (isNewStep || !this.step) this.step = Math.random();
    try {
      history[isNewStep ? "pushState" : "replaceState"](this.step, "", routeFragment(this.route));
    } catch {
      // A sandbox has no history to write to. The report still works.
    }
  }

  /** @param {Partial<Route>} changes */
  go(changes) {
    const sidePane = () => this.main.querySelector("aside, .heat");
    const [view, { scrollLeft, scrollTop }] = [this.currentView().name, sidePane() ?? this.header];
    // A call that was marked may not be in another selection.
    const narrows = SCOPE_KEYS.some((key) => key !== "as" && key in changes);
    this.note(narrows ? { call: "", ...changes } : changes, true);
    this.show();
    if (view === this.currentView().name) sidePane()?.scrollTo(scrollLeft, scrollTop);
    if (view !== this.currentView().name || changes.function) this.main.scrollTo(0, 0);
  }

  /**
   * The theme is the reader's, and no step to go back on.
   * @param {string} theme
   */
  setTheme(theme) {
    const place = placeIn(this.main, this.content);
    this.note({ theme });
    this.show();
    returnTo(this.main, this.content, place);
  }

  /**
   * Follows Back, Forward or a new link.
   * @param {number | null} step Only a new link has none.
   */
  arrive(step) {
    this.places.set(this.step, placeIn(this.main, this.content));
    const route = parseRoute(location.hash);
    this.step = step ?? 0;
    this.note({ ...route, theme: step ? this.route.theme : route.theme || this.route.theme });
    this.show();
    const place = this.places.get(this.step);
    if (place) returnTo(this.main, this.content, place);
  }

  show() {
    const focused =
      document.activeElement instanceof HTMLElement
        ? document.activeElement.dataset.focus
        : undefined;
    if (SCOPE_KEYS.some((key) => this.route[key] !== this.scope.route[key]))
      this.scope = new Scope(this.recorded, this.trace, this.route);
    applyColors(document.documentElement, this.theme(), this.model.profile.data[this.theme()]);

    // A call of no length has no weight, and the heat map is the way out of an empty stretch.
    const needsWeight =
      !this.scope.during || !["calls", "fields", "heat"].includes(this.currentView().name);
    const isEmpty = this.scope.rows.length === 0 && needsWeight;
    this.content = isEmpty
      ? { element: remark("This selection has no samples.") }
      : this.currentView().make(this);
    this.header.replaceChildren(...headerOf(this));
    this.main.replaceChildren(this.content.element);
    this.fit();
    // The keyboard stays on what it was on, or else goes to the view's table.
    const marked = Array.from(
      /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-focus]")),
    );
    const next =
      marked.find(({ dataset }) => dataset.focus === focused) ??
      marked.find(({ role }) => role === "grid");
    if (document.activeElement === document.body) next?.focus({ preventScroll: true });
  }

  fit() {
    this.strip?.show(this.scope);
    this.content.fit?.();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const [origin] = event.composedPath();
    if (
      origin instanceof HTMLInputElement ||
      origin instanceof HTMLSelectElement ||
      event.defaultPrevented
    )
      return;
    const view =
      event.ctrlKey || event.metaKey || event.altKey
        ? undefined
        : this.views()[Number(event.key) - 1];
    const isForControl =
      origin !== document.body && origin !== this.main && /^(Enter|Escape|Arrow)/.test(event.key);
    const isOutside = !event.composedPath().includes(this.main);
    if (view) this.go(this.routeToView(view.name));
    else if (isOutside && /^(Page(Up|Down)|Home|End)$/.test(event.key)) this.turnPage(event);
    else if (!isForControl && origin instanceof Node && origin.getRootNode() === document)
      this.content.hearKey?.(event);
  }

  /**
   * Only the view scrolls, so it takes such a key from the header.
   * @param {KeyboardEvent} event
   */
  turnPage(event) {
    const { table, hearKey } = this.content;
    if (table) table.press(event);
    else hearKey?.(event);
    if (!event.defaultPrevented) this.main.focus();
  }
}

/** @param {string} viewerCss */
export function openReport(viewerCss) {
  const report = new Report(viewerCss);
  document.body.append(report.element);
  report.arrive(null);
  addEventListener("popstate", ({ state }) => report.arrive(state));
  addEventListener("resize", () => report.fit());
  addEventListener("keydown", (event) => report.press(event));
  PREFERS_DARK.addEventListener("change", () => report.show());
}
