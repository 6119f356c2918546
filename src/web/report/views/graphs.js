// The viewer in the report: as the flame graph of a selection, and as the flame chart.

import { button, html } from "../../viewer/dom.js";
import { formatWeight } from "../../viewer/format.js";
import { handleKey } from "../../viewer/keys.js";
import { fromUrl, initialState, toFragment } from "../../viewer/state.js";
import { View } from "../../viewer/view.js";
import { Viewer } from "../../viewer/viewer.js";
import { firstWhere } from "../find.js";
import { ownCodeNote } from "../model.js";
import { saveSvg } from "../save.js";
import { describeSum } from "../scope.js";
import { remark } from "../widgets.js";

/** @import { Stretch } from "../../viewer/axis.js" */
/** @import { State } from "../../viewer/state.js" */
/** @import { Tree } from "../../viewer/tree.js" */
/** @import { Data, Profile, Weights } from "../../viewer/unpack.js" */
/** @import { Model } from "../model.js" */
/** @import { Call } from "../trace.js" */
/** @import { Content, Page } from "../widgets.js" */

/**
 * The report's stacks with these weights, for a viewer.
 * @param {Page} page
 * @param {Weights} weights
 * @param {Partial<Data>} changes
 */
export function weighted(page, weights, changes = {}) {
  const { model, scope } = page;
  const [{ unit }, { changeScale, name, verdict }] = [scope, scope.metric];
  const [total, note] = describeSum(scope.total, scope.metric);
  const { data } = model.profile;
  const comparison = data.comparison && {
    ...data.comparison,
    ...changeScale,
    showsBoth: model.data.showsBoth,
    sideBySide: model.data.sideBySide,
    showsBefore: scope.total.after === 0 || (model.data.showsBefore && scope.total.before > 0),
  };
  const notes = [
    unit.plural.startsWith(name) ? total : `${total} (${name})`,
    note,
    verdict?.basis ?? "",
    ownCodeNote(model),
    ...page.narrowings().map(({ text }) => text),
  ].filter(Boolean);
  // The causes are those of all threads.
  const caption = page.narrowings().length === 0 ? (verdict?.caption ?? "") : "";
  return model.profile.with({
    weights,
    isReweighed: true,
    data: { ...data, unit, notes, comparison, verdict: caption, ...changes },
  });
}

/**
 * One frame may stand for several functions, such as the addresses of code with no symbol. Then
 * this lists them.
 * @param {Page} page
 * @param {View} view
 * @param {number} node
 */
function openFunction(page, { tree, profile, state }, node) {
  const { model } = page;
  const [name, { module }] = [tree.nameOf(node), tree.frameOf(node)];
  const named = [...model.functions.keys()].filter((id) => model.functions[id].name === name);
  const merged = new Set();
  // Deeper in a bottom-up graph, no stack ends in the function itself.
  if (!profile.spans && (!state.bottomUp || tree.depth[node] === 1)) {
    for (let stored = 1; stored < profile.nodeFrame.length; stored++) {
      if (tree.endingOf(stored) === node) merged.add(model.functionAt(stored));
    }
  }
  const inLibrary = named.filter((id) => [module, ""].includes(model.functions[id].library));
  const ids =
    [named.filter((id) => merged.has(id)), inLibrary].find((ids) => ids.length > 0) ?? named;
  if (ids.length === 1) return page.go(page.routeTo(ids[0]));
  const find = `^${name.replace(/[^\w ]/g, "\\$&")}( 0x|$)`;
  page.go({ ...page.routeToView("functions"), library: "", package: "", find });
}

/**
 * A viewer with the report's theme, whose frames lead to their functions.
 * @param {Page} page
 * @param {Profile} profile
 * @param {State} state
 * @param {(state: State, isNewStep: boolean) => void} onChange
 */
export function embed(page, profile, state, onChange = () => {}) {
  const theme = page.theme();
  /** @type {typeof onChange} */
  const hear = (state, isNewStep) =>
    state.theme === theme ? onChange(state, isNewStep) : page.setTheme(state.theme);
  const viewer = new Viewer(profile, hear, {
    ...state,
    theme,
    bottomUp: profile.data.reversed,
    pivot: "",
    filters: [],
  });
  viewer.show({ ...state, theme });
  viewer.element.classList.add("in-report");
  /** @type {Record<string, (node: number) => void>} */
  const actions = {};
  /** @type {(key: string, text: string, description: string, action: (node: number) => void) => void} */
  const addAction = (key, text, description, action) => {
    actions[key] = action;
    viewer.details.addAction(button(text, `${description} (${key})`, () => act(key)));
  };
  /** @param {string} key */
  const act = (key) => {
    const node = viewer.targetFunction();
    if (node !== undefined) actions[key](node);
  };
  addAction("f", "Function", "Open this function's page", (node) =>
    openFunction(page, viewer.view, node),
  );
  /** @param {KeyboardEvent} event */
  const hearKey = (event) => {
    const isTyped =
      event.composedPath()[0] instanceof HTMLInputElement || event.ctrlKey || event.metaKey;
    if (!isTyped && Object.hasOwn(actions, event.key)) act(event.key);
    else handleKey(viewer, event);
  };
  const element = viewer.host(page.viewerCss);
  element.addEventListener("keydown", hearKey);
  return { viewer, element, addAction, hearKey, fit: () => viewer.fit() };
}

/**
 * A viewer that fills the page, and whose state lives in the route.
 * @param {Page} page
 * @param {Profile} profile
 * @param {Partial<State>} start
 */
function embedWhole(page, profile, start) {
  const initial = { ...initialState(profile.data), ...start, theme: page.theme() };
  const state = fromUrl({ search: "", hash: `#${page.route.viewer}` }, initial);
  const embedded = embed(page, profile, state, (state, isNewStep) =>
    // Once the reader has moved on, the call that led here must not draw the chart back to it.
    page.note({ viewer: toFragment(state, initial), ...(isNewStep && { call: "" }) }, isNewStep),
  );
  embedded.viewer.undoList = page.undoList;
  embedded.viewer.controls.buttons.prepend(
    button("Save SVG", "Save this view as a picture", () => saveSvg(embedded.viewer)),
  );
  embedded.element.className = "graph-host";
  return embedded;
}

/**
 * @param {Page} page
 * @returns {Content}
 */
export function flameView(page) {
  return embedWhole(page, weighted(page, page.scope.weights()), {
    bottomUp: page.model.data.isReversed,
  });
}

/**
 * The part of a chart that lies in a stretch. Each frame keeps its own weight in proportion.
 * @param {Profile} chart
 * @param {Stretch | undefined} during
 */
function clipChart(chart, during) {
  const { spans, nodeParent, weights } = chart;
  if (!spans || !during) return chart;
  const start = spans.start.map((start) => Math.max(start, during.from));
  const width = spans.width.map((width, node) =>
    Math.max(Math.min(spans.start[node] + width, during.to) - start[node], 0),
  );
  const [wholeOwn, own] = [spans.width.slice(), width.slice()];
  for (let node = 1; node < own.length; node++) {
    wholeOwn[nodeParent[node]] -= spans.width[node];
    own[nodeParent[node]] -= width[node];
  }
  const after = weights.after.map((weight, node) =>
    wholeOwn[node] > 0 ? Math.round(weight * (own[node] / wholeOwn[node])) : 0,
  );
  return chart.with({ spans: { start, width }, weights: { after }, isReweighed: true });
}

/**
 * The chart of the selection, with its total.
 * @param {Page} page
 */
function selectedChart(page) {
  const chart = clipChart(narrowChart(page, page.chart()), page.scope.during);
  if (!chart.isReweighed) return chart;
  const { model, scope } = page;
  const narrowings = page.narrowings().map(({ text }) => text);
  if (scope.metric.name !== model.data.chartedMetric) {
    const total = chart.weights.after.reduce((sum, weight) => sum + weight, 0);
    const notes = [formatWeight(total, chart.data.unit), ...narrowings];
    return chart.with({ data: { ...chart.data, notes } });
  }
  // A sample is drawn until the next one, which is not quite its weight.
  const graph = weighted(page, scope.weights());
  const notes = [...describeSum(scope.total, scope.metric).filter(Boolean), ...narrowings];
  const exactLegend = new View(graph, { ...initialState(graph.data), allFrames: true }).legend;
  return chart.with({ exactLegend, data: { ...chart.data, notes } });
}

/**
 * The chart without the lanes of other threads, and without the outermost calls that leave the
 * selected object alone.
 * @param {Page} page
 * @param {Profile} chart
 */
function narrowChart(page, chart) {
  const { model, scope, trace } = page;
  const { spans, nodeParent, nodeFrame, frames, names, data } = chart;
  if (!spans || (scope.hasThread.every(Boolean) && !scope.object)) return chart;
  const lanes = new Set(model.data.lanes.filter((_, thread) => scope.hasThread[thread]).flat());
  const calls = trace?.calls.filter((call) => call.object === scope.object) ?? [];
  const starts = Float64Array.from(calls, ({ start }) => start).sort();
  const hasLanes = data.chart?.hasLanes;
  /** @param {number} node */
  const isKept = (node) => {
    const parent = nodeParent[node];
    if (hasLanes && parent === 0) return lanes.has(names[frames[nodeFrame[node]].name]);
    if (!scope.object || (hasLanes ? nodeParent[parent] : parent) !== 0) return true;
    return (
      starts[firstWhere(starts, (start) => start >= spans.start[node])] <
      spans.start[node] + spans.width[node]
    );
  };
  const [width, after] = [spans.width.slice(), chart.weights.after.slice()];
  for (let node = 1; node < width.length; node++) {
    if (width[nodeParent[node]] === 0 || !isKept(node)) width[node] = after[node] = 0;
  }
  return chart.with({ spans: { ...spans, width }, weights: { after }, isReweighed: true });
}

/**
 * Whether a node of the chart shows a call. Two calls of one function may start together, so it
 * has to be as deep in their recursion too.
 * @param {Model} model
 * @param {Call} call
 * @param {Tree} tree
 * @param {number} node
 */
function isCallAt({ functions, data }, call, tree, node) {
  const isWithin =
    tree.start[node] >= call.start &&
    tree.start[node] + tree.width[node] <= call.start + call.duration;
  if (!isWithin || !tree.isFunction(node) || functions[call.id].name !== tree.nameOf(node))
    return false;
  let difference = 0;
  for (let caller = call.caller; caller; caller = caller.caller)
    difference += Number(caller.id === call.id);
  for (let above = tree.parent[node]; !tree.isBackdrop(above); above = tree.parent[above])
    difference -= Number(tree.name[above] === tree.name[node]);
  const lane = tree.laneOf(node);
  return difference === 0 && (lane === 0 || data.lanes[call.thread].includes(tree.nameOf(lane)));
}

/**
 * @param {Page} page
 * @returns {Content}
 */
export function chartView(page) {
  const { model, scope, trace, route } = page;
  const { viewer, element, addAction, hearKey } = embedWhole(page, selectedChart(page), {});
  const { tree, state } = viewer.view;
  if (trace) {
    addAction("l", "In the list", "Show this call in the list of calls", (node) => {
      const call = trace.calls.find((call) => isCallAt(model, call, tree, node));
      if (call) page.go(page.routeToCall(call));
      else viewer.tell("This call is not in the list");
    });
  }
  // The route keeps its call from view to view, but it is only sought on the way from the list.
  let call = route.call && route.viewer && !state.at ? trace?.calls[Number(route.call)] : undefined;
  const fit = () => {
    viewer.fit();
    const sought = call;
    call = undefined;
    if (!sought) return;
    const node = tree.start.findIndex((_, node) => isCallAt(model, sought, tree, node));
    if (node > 0) viewer.change({ at: tree.anchorOf(node) }, false);
    else viewer.tell("This call is too short for the chart to hold");
  };
  const metric = model.data.chartedMetric;
  const remedy = trace ? "" : " For another, write the report with --metric.";
  const other = scope.metric.name === metric ? "" : remark(`The chart is of ${metric}.${remedy}`);
  return { element: html("div", { class: "panel" }, other, element), fit, hearKey };
}
