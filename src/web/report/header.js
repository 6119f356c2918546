// All that stands above a view: the title, the tabs, and the choices that hold for every view.

import { button, chip, html, setPressed, signButton } from "../viewer/dom.js";
import { formatPercent } from "../viewer/format.js";
import { menu } from "./widgets.js";

/** @import { Page } from "./widgets.js" */

/**
 * The processes or threads to choose from, heaviest first.
 * @param {Page} page
 * @param {"process" | "thread"} field
 * @param {string} all
 */
function runnerMenu(page, field, all) {
  const { model, scope, route } = page;
  const weights = model.threads.map(() => 0);
  for (const { thread, weight } of scope.all) weights[thread] += weight;
  /** @type {Map<string, number>} */
  const sums = new Map();
  for (const [index, runner] of model.threads.entries()) {
    const isOffered =
      runner[field] && (field === "process" || !route.process || runner.process === route.process);
    if (isOffered) sums.set(runner[field], (sums.get(runner[field]) ?? 0) + weights[index]);
  }
  if (new Set(model.threads.map((runner) => runner[field])).size < 2 || sums.size === 0) return "";
  /** @type {[string, string][]} */
  const options = [...sums].sort(([, a], [, b]) => b - a).map(([name]) => [name, name]);
  const label = field === "process" ? "Process" : "Thread";
  return menu(label, [["", all], ...options], route[field], (name) =>
    page.go({ thread: "", [field]: name }),
  );
}

/** @param {Page} page */
function unitChoice(page) {
  const { multiples, plural } = page.scope.metric.unit;
  const amount =
    multiples.length > 0
      ? [["amount", plural === "bytes" ? "Size" : "Time", "Weights with their unit"]]
      : [];
  const ways = [
    ["", "%", "Weights as percentages"],
    ["count", "Count", `Weights as numbers of ${plural}`],
    ...amount,
  ];
  const current = ways.some(([as]) => as === page.route.as) ? page.route.as : "";
  const buttons = ways.map(([as, text, description]) => {
    const element = button(text, description, () => page.go({ as }));
    element.dataset.focus = `as ${as}`;
    setPressed(element, as === current);
    return element;
  });
  return html("div", { class: "joined" }, ...buttons);
}

/** @param {Page} page */
function narrowingChips(page) {
  const { total, whole, metric } = page.scope;
  const chips = page.narrowings().map(({ text, undo }) => chip(text, () => page.go(undo)));
  const share =
    ((total.before + total.after) / (whole.before + whole.after)) * (metric.selectedShare ?? 1);
  const showing =
    share < 1
      ? html("span", { class: "muted" }, `Showing ${formatPercent(share, 1)} of the profile`)
      : "";
  return showing || chips.length > 0 ? html("div", { class: "narrowings" }, showing, ...chips) : "";
}

/** @param {Page} page */
export function headerOf(page) {
  const { metrics, picture } = page.model.data;
  const tabs = page.views().map(({ name, label }, index) => {
    const attributes = {
      "aria-current": String(name === page.currentView().name),
      title: `${label} (${index + 1})`,
      "data-focus": name,
    };
    return page.link(page.routeToView(name), attributes, label);
  });
  /** @type {[string, string][]} */
  const names = metrics.map(({ name }) => [name, name]);
  const theme = signButton("◐", "Light or dark", () =>
    page.setTheme(page.theme() === "dark" ? "light" : "dark"),
  );
  theme.dataset.focus = "theme";
  const choices = html(
    "div",
    { class: "buttons" },
    names.length > 1
      ? menu("Metric", names, page.scope.metric.name, (metric) => page.go({ metric }))
      : "",
    runnerMenu(page, "process", "All processes"),
    runnerMenu(page, "thread", "All threads"),
    unitChoice(page),
    theme,
  );
  const title = html(
    "h1",
    {},
    picture.title,
    " ",
    html("span", { class: "muted" }, picture.subtitle),
  );
  return [
    html("div", { class: "top" }, title, choices),
    html("div", { class: "top tabs" }, html("nav", {}, ...tabs), narrowingChips(page)),
  ];
}
