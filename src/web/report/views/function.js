// One function: its callees and callers, its calls, its source and its machine code.

import { formatChange } from "../../viewer/change.js";
import { html } from "../../viewer/dom.js";
import { formatCount, formatPercent, formatWeight } from "../../viewer/format.js";
import { initialState } from "../../viewer/state.js";
import { noSums } from "../tally.js";
import { remark, section, sourceLink, swatch } from "../widgets.js";
import { disassemblySections, showHottest, sourceSections } from "./code.js";
import { embed, weighted } from "./graphs.js";
import { durationPlot } from "./timings.js";

/** @import { Sides } from "../../viewer/change.js" */
/** @import { Sums } from "../tally.js" */
/** @import { Content, Page } from "../widgets.js" */

/**
 * @param {Page} page
 * @param {Sums} sums
 */
function functionCards({ scope }, { total, self, samples }) {
  const { unit, changeScale, hasSamples } = scope.metric;
  /** @type {(label: string, value: string) => HTMLElement} */
  const card = (label, value) =>
    html("div", { class: "card" }, html("span", { class: "muted" }, label), html("b", {}, value));
  /** @type {(label: string, sides: Sides) => HTMLElement} */
  const weightCard = (label, sides) => {
    const [value, note] = changeScale
      ? formatChange(sides, changeScale, unit)
      : [formatWeight(sides.after, unit), formatPercent(sides.after, scope.total.after)];
    return card(`${label} · ${note}`, value);
  };
  const counted =
    hasSamples && unit.plural !== "samples" ? card("Samples of its own", formatCount(samples)) : "";
  return html(
    "div",
    { class: "cards" },
    weightCard("Total", total),
    weightCard("Self", self),
    counted,
  );
}

/**
 * Its callees stand on it and its callers hang under it, so that the two read as one stack.
 * @param {Page} page
 * @param {number} id
 * @param {Sides} total
 */
function neighbourGraphs(page, id, total) {
  const { model, scope } = page;
  const { nodeParent, data } = model.profile;
  const hasFunction = new Uint8Array(nodeParent.length);
  for (let node = 1; node < hasFunction.length; node++)
    hasFunction[node] = hasFunction[nodeParent[node]] | Number(model.functionAt(node) === id);
  const minPercent = Math.max(data.geometry.minPercent, model.data.leastChainShare * 100);
  const profile = weighted(
    page,
    scope.weights((node) => hasFunction[node]),
    { geometry: { ...data.geometry, minPercent } },
  );
  profile.isPivotFrame = (frame) => model.frameFunction[frame] === id;
  return [false, true].map((toCallers) => {
    const state = {
      pivot: model.functions[id].name,
      bottomUp: toCallers,
      icicle: toCallers,
      showsBefore: total.after === 0,
    };
    const graph = embed(page, profile, { ...initialState(profile.data), ...state });
    graph.viewer.element.classList.add("compact");
    graph.element.className = "neighbours";
    return { element: section(toCallers ? "Callers" : "Callees", graph.element), fit: graph.fit };
  });
}

/**
 * @param {Page} page
 * @returns {Content}
 */
export function functionView(page) {
  const { model, scope } = page;
  const id = page.chosenFunction();
  const callable = model.functions[id];
  if (!callable) return { element: remark("This report has no such function.") };
  const sums = scope.functionTable(false).find((row) => row.id === id) ?? noSums();
  const title = html("h2", { class: "function" }, swatch(page.colorOf(id)), callable.label);
  const origin = html(
    "p",
    { class: "muted" },
    callable.library,
    " ",
    sourceLink(model.sourceUrl(callable)),
  );
  const element = html("div", { class: "document" }, title, origin, functionCards(page, sums));
  if (sums.total.before + sums.total.after === 0) {
    element.append(remark("It has no weight in this selection."));
    return { element };
  }
  const parts = [...durationPlot(page, id), ...neighbourGraphs(page, id, sums.total)];
  const code = [...sourceSections(page, id), ...disassemblySections(page, id)];
  const hasListing = code.some((section) => section.querySelector(".listing"));
  const graphs = parts.map((part) => part.element);
  element.append(
    ...(hasListing
      ? [html("div", { class: "listings" }, ...code), ...graphs]
      : [...graphs, ...code]),
  );
  let isNew = true;
  const fit = () => {
    for (const part of parts) part.fit?.();
    if (isNew) showHottest(element);
    isNew = false;
  };
  return { element, fit };
}
