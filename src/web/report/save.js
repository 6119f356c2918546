// Files that the reader can take away: a table as CSV, and a flame graph as it is shown.

import { explainBound } from "../viewer/bounds.js";
import { describeMatches } from "../viewer/controls.js";
import { factsOf } from "../viewer/details.js";
import { html, shape } from "../viewer/dom.js";
import { formatPosition } from "../viewer/format.js";

/** @import { Placed } from "../viewer/place.js" */
/** @import { View } from "../viewer/view.js" */
/** @import { Viewer } from "../viewer/viewer.js" */

/**
 * @param {string} name
 * @param {string} type
 * @param {string} text
 */
function download(name, type, text) {
  const url = URL.createObjectURL(new Blob([text], { type }));
  html("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/**
 * A spreadsheet runs a text that starts like a formula, even in quotes, but not after an apostrophe.
 * @param {string | number} value
 */
function csvCell(value) {
  if (typeof value === "number") return String(value);
  const text = /^\s*[=+\-@＝＋－＠]/.test(value) ? `'${value}` : value;
  return `"${text.replaceAll('"', '""')}"`;
}

/**
 * @param {string} name
 * @param {(string | number)[][]} rows
 */
export function saveCsv(name, rows) {
  // Without the byte order mark, Excel takes UTF-8 for the local code page.
  download(
    name,
    "text/csv",
    `\uFEFF${rows.map((row) => `${row.map(csvCell).join(",")}\r\n`).join("")}`,
  );
}

/**
 * All that the reader has chosen, with the weight that it leaves.
 * @param {View} view
 */
function describeChoices(view) {
  const { state, zoom, stretch, profile } = view;
  const { name, weights } = factsOf(view, zoom);
  const values = weights[0].values.filter((value) => !/of (zoomed|shown)$/.test(value)).join(", ");
  const [from, to] = [stretch.from, stretch.to].map((at) => formatPosition(at, profile.data.unit));
  const choices = [
    ...view.selection.descriptions,
    state.pivot
      ? `${state.bottomUp ? "callers" : "callees"} of ${state.pivot}`
      : state.bottomUp && "bottom-up",
    view.hidesPlatform && "the platform is hidden",
    zoom.first > 0 ? `zoomed to ${name}: ${values}` : view.isNarrowed && `shown: ${values}`,
    profile.spans && state.time && `${from} to ${to}`,
    view.matches && `search for ${state.search}, ${describeMatches(view, -1)}`,
    state.legend && `highlighted: ${state.legend}`,
  ];
  return choices.filter(Boolean).join(" · ");
}

/**
 * Breaks a text into lines of at most so many characters, at spaces where it can.
 * @param {string} text
 * @param {number} room
 */
function wrapText(text, room) {
  return text.match(new RegExp(`\\S.{0,${room - 1}}(?=\\s|$)|\\S{${room}}`, "g")) ?? [];
}

/**
 * The title, the notes, the legend and a chart's axis, and their height.
 * @param {Viewer} viewer
 */
function savedHeader({ profile, view, graph, width }) {
  const { colors, marks, geometry } = graph;
  const { title, subtitle, notes } = profile.data;
  const left = geometry.margin;
  /** @type {(x: number, y: number, size: number, fill: string, text: string) => Element} */
  const line = (x, y, size, fill, text) => shape("text", { x, y, fill, "font-size": size }, text);
  const parts = [line(left, 28, 17, colors.text, title)];
  const room = Math.max(Math.floor((width - 2 * left) / (12 * geometry.glyphWidth)), 10);
  const whole = (view.zoom.first > 0 || view.isNarrowed ? "all: " : "") + notes.join(" · ");
  const texts = [
    [subtitle, view.verdict()].filter(Boolean).join(" · "),
    describeChoices(view),
    whole,
    view.bound && explainBound(profile),
    ...view.callouts.map(({ node, text }, index) => (node < 0 ? "" : `(${index + 1}) ${text}`)),
  ];
  let y = 30;
  for (const [rank, text] of texts.entries()) {
    for (const part of wrapText(text, room)) {
      y += 17;
      parts.push(line(left, y, 12, rank < 2 || rank > 3 ? colors.text : colors.muted, part));
    }
  }
  y += 5;
  for (const { heading, entries, basis } of view.legend) {
    let x = left + 66;
    y += 18;
    parts.push(line(left, y, 11, colors.muted, heading));
    for (const { label, share, shade } of entries) {
      const text = `${label} ${share}`;
      const room = 26 + text.length * 11 * geometry.glyphWidth;
      if (x + room > width && x > left + 66) [x, y] = [left + 66, y + 18];
      parts.push(
        shape("rect", { x, y: y - 9, width: 10, height: 10, rx: 2, fill: colors.fills[shade] }),
        line(x + 15, y, 11, colors.text, text),
      );
      x += room;
    }
    if (!basis) continue;
    if (x + basis.length * 10 * geometry.glyphWidth > width) [x, y] = [left + 66, y + 18];
    parts.push(line(x, y, 10, colors.muted, basis));
  }
  y += marks.length > 0 ? 22 : 0;
  parts.push(
    ...marks.map(({ offset, label }) => line(left + offset - 3, y, 11, colors.muted, `|${label}`)),
  );
  return { parts, height: y + 12 };
}

/**
 * @param {Viewer} viewer
 * @param {Placed} item
 */
function savedFrame({ view, graph }, item) {
  const { rowHeight, barHeight: height, gap } = graph.geometry;
  const { inks, fadedInk } = graph.colors;
  const [x, width] = [item.x, item.width >= 4 * gap ? item.width - gap : item.width].map((length) =>
    Number(length.toFixed(2)),
  );
  const [y, { shade, isFaded }, { name, weights }] = [
    graph.flip(item.row) * rowHeight,
    graph.paintOf(item),
    factsOf(view, item),
  ];
  const label = graph.text(graph.labelOf(item), x, y, width);
  label.setAttribute("fill", isFaded ? fadedInk : inks[shade]);
  const inset = graph.insetOf(item);
  if (inset) label.setAttribute("font-size", String(graph.stripFontSize()));
  return shape(
    "g",
    {},
    shape("title", {}, `${name} (${weights[0].values.join(", ")})`),
    shape("rect", {
      x,
      y: y + inset,
      width,
      height: height - 2 * inset,
      rx: 2,
      ...graph.fillOf(shade, isFaded),
    }),
    label.textContent ? label : "",
  );
}

/**
 * The dots on towers that are cut, and the numbers of call-outs.
 * @param {Viewer} viewer
 */
function savedMarks({ graph: { dots, badges, colors } }) {
  const stroke = { stroke: colors.muted, "stroke-width": 2, "stroke-dasharray": 2 };
  const numbers = shape("g", { fill: colors.text, "font-size": 10, "text-anchor": "middle" });
  numbers.append(...badges.cloneNode(true).childNodes);
  for (const text of numbers.querySelectorAll("text")) text.setAttribute("fill", colors.background);
  return [shape("path", { d: dots.getAttribute("d") ?? "", fill: "none", ...stroke }), numbers];
}

/**
 * Saves what a viewer shows, with the rows beyond its window, as a picture with no script.
 * @param {Viewer} viewer
 */
export function saveSvg(viewer) {
  const { graph, width } = viewer;
  const { rowHeight, margin, fontFamily, fontSize } = graph.geometry;
  const { rows } = graph.placement;
  const header = savedHeader(viewer);
  const height = header.height + rows.length * rowHeight + margin;
  const unused = viewer.view.state.icicle ? 0 : graph.rowCount - rows.length;
  const place = {
    transform: `translate(0 ${header.height - unused * rowHeight})`,
    "font-size": fontSize ?? 0,
  };
  const frames = shape("g", place);
  for (const item of rows.flat()) frames.append(savedFrame(viewer, item));
  frames.append(...savedMarks(viewer));
  const picture = shape(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": fontFamily },
    shape("rect", { width, height, fill: graph.colors.background }),
    ...header.parts,
    frames,
  );
  download("flamegraph.svg", "image/svg+xml", new XMLSerializer().serializeToString(picture));
}
