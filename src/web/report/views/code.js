// A function's source and machine code, with the weight of each line and instruction.

import { button, html } from "../../viewer/dom.js";
import { formatCount } from "../../viewer/format.js";
import { firstWhere } from "../find.js";
import { Tally } from "../tally.js";
import { fileName, meter, remark, section } from "../widgets.js";

/** @import { Sums } from "../tally.js" */
/** @import { Page } from "../widgets.js" */

/** How many lines or instructions are shown on each side of one with weight. */
const SOURCE_CONTEXT = 7;
const CODE_CONTEXT = 24;
/** Machine code up to this length is shown whole. */
const WHOLE_INSTRUCTIONS = 400;

/**
 * A table with a row for each of `positions` that is near one of `sums`, and one for each gap.
 * @param {Page} page
 * @param {string[]} headings
 * @param {number[]} positions
 * @param {Map<number, Sums>} sums
 * @param {number} context
 * @param {(position: number) => HTMLElement[]} cells
 */
function annotated({ scope }, headings, positions, sums, context, cells) {
  const weighted = [...sums.keys()].sort((a, b) => a - b);
  const most = weighted.reduce((most, key) => Math.max(most, sums.get(key)?.total.after ?? 0), 0);
  const hottest = weighted.find((key) => sums.get(key)?.total.after === most);
  /** @param {number} weight */
  const weightCell = (weight) =>
    html("td", { class: "number" }, weight ? meter(scope.format(weight), weight / most) : "");
  /** @param {number} position */
  const row = (position) => {
    const { total, self } = sums.get(position) ?? {};
    const weights = [total, self].map((sides) => weightCell(sides?.after ?? 0));
    const element = html("tr", { class: total ? "hit" : "" }, ...weights, ...cells(position));
    element.classList.toggle("hottest", position === hottest);
    return element;
  };
  /** @type {(label: Node | string) => HTMLElement} */
  const gap = (label) =>
    html(
      "tr",
      { class: "gap" },
      html("td"),
      html("td"),
      html("td", { colspan: headings.length }, label),
    );
  /** @param {number} index Among the positions. */
  const rowAfterGap = (index) => {
    const lacking = index > 0 ? positions[index] - positions[index - 1] - 1 : 0;
    const note =
      lacking > 0 ? [gap(`⋯ ${formatCount(lacking)} lines that the report does not hold`)] : [];
    return [...note, row(positions[index])];
  };
  const body = html("tbody");
  /** @param {number[]} indices */
  const fold = (indices) => {
    if (indices.length === 0) return;
    const open = () => element.replaceWith(...indices.flatMap(rowAfterGap));
    const element = gap(button(`⋯ ${formatCount(indices.length)} more`, "Show them", open));
    body.append(element);
  };
  /** @type {number[]} */
  const hidden = [];
  for (const [index, position] of positions.entries()) {
    if (weighted[firstWhere(weighted, (key) => key >= position - context)] <= position + context) {
      fold(hidden.splice(0));
      body.append(...rowAfterGap(index));
    } else {
      hidden.push(index);
    }
  }
  fold(hidden);
  const head = ["Total", "Self", ...headings].map((heading, index) =>
    html("th", { class: index < 3 ? "number" : "" }, heading),
  );
  return html(
    "div",
    { class: "listing" },
    html("table", {}, html("thead", {}, html("tr", {}, ...head)), body),
  );
}

/**
 * Sums the selection by a key that only the frames of one function have.
 * @param {Page} page
 * @param {number} id
 * @param {(frame: number) => number} keyOf
 */
function sumFramesOf({ model, scope }, id, keyOf) {
  const keys = model.frameFunction.map((owner, frame) => (owner === id ? keyOf(frame) : -1));
  return new Tally(model, keys).sum(scope.rows.filter((row) => !row.isBefore));
}

/**
 * @param {Page} page
 * @param {number} id
 */
export function sourceSections(page, id) {
  const { frameFunction, frameFile, frameLine, data } = page.model;
  const frames = Array.from(frameFunction.keys()).filter((frame) => frameFunction[frame] === id);
  const files = new Set(frames.map((frame) => frameFile[frame]).filter((file) => file >= 0));
  if (files.size === 0) {
    const place = frames.find((frame) => frameLine[frame] > 0);
    if (place === undefined && !data.code.hasSourceFolders) return [];
    let reason =
      "The recording has no source lines for this function. Build it with debug information.";
    if (place !== undefined) {
      const { source } = page.model.profile.frames[place];
      reason = data.code.hasSourceFolders
        ? `Its file is not under --source-dir, or several there fit as well (${source}).`
        : "Write the report with --source-dir DIR to see the weight of each line.";
    }
    return [section("Source", remark(reason))];
  }
  return Array.from(files, (file) => {
    const { path, lines } = data.code.files[file];
    const texts = new Map(lines);
    const sums = sumFramesOf(page, id, (frame) =>
      frameFile[frame] === file ? frameLine[frame] : -1,
    );
    /** @param {number} line */
    const cells = (line) => [
      html("td", { class: "number muted" }, String(line)),
      html("td", { class: "text" }, texts.get(line) ?? ""),
    ];
    const isStale = [...sums.keys()].some((line) => !texts.has(line));
    const stale = isStale
      ? remark("Some samples are past the end of this file, so it is not the one that was built.")
      : "";
    return section(
      `Source: ${path}`,
      stale,
      annotated(page, ["Line", ""], [...texts.keys()], sums, SOURCE_CONTEXT, cells),
    );
  });
}

/**
 * A function that was inlined has a section for each function that holds its code.
 * @param {Page} page
 * @param {number} id
 */
export function disassemblySections(page, id) {
  const { frameInstruction, frameFunction, data } = page.model;
  const { instructions, listings, files } = data.code;
  if (listings.length === 0) return [];
  const ownKeys = frameInstruction.map((instruction, frame) =>
    frameFunction[frame] === id ? instruction : -1,
  );
  // What was inlined into a function is its own code too, so self weight goes by address alone.
  const isOwn = new Set(ownKeys);
  const sums = new Tally(
    page.model,
    frameInstruction.map((key) => (isOwn.has(key) ? key : -1)),
  ).sum(page.scope.rows);
  const sources = files.map(({ lines }) => new Map(lines));
  /** The weight in each listing. @type {Map<number, number>} */
  const sampled = new Map();
  for (const [index, { total }] of sums) {
    const listing = firstWhere(listings, (first) => first > index) - 1;
    sampled.set(listing, (sampled.get(listing) ?? 0) + total.after);
  }
  const sections = [...sampled]
    .sort((a, b) => b[1] - a[1] || a[0] - b[0])
    .map(([listing]) => {
      const [first, end = instructions.length] = [listings[listing], listings[listing + 1]];
      let previous = "";
      /** @param {number} index */
      const cells = (index) => {
        const [address, text, file, line] = instructions[index];
        const isFound = typeof file === "number";
        const place = file === null ? "" : `${isFound ? fileName(files[file].path) : file}:${line}`;
        const source =
          place === previous
            ? []
            : [
                html("span", { class: "muted" }, place),
                ` ${(isFound && sources[file].get(line)?.trim()) || ""}`,
              ];
        previous = place;
        return [
          html("td", { class: "number muted" }, address),
          html("td", {}, text),
          html("td", { class: "text" }, ...source),
        ];
      };
      const positions = Array.from({ length: end - first }, (_, index) => first + index);
      const isWhole = positions.length <= WHOLE_INSTRUCTIONS && sampled.size === 1;
      const own = new Map([...sums].filter(([index]) => index >= first && index < end));
      return annotated(
        page,
        ["Address", "Instruction", "Source"],
        positions,
        own,
        isWhole ? Infinity : CODE_CONTEXT,
        cells,
      );
    });
  const none = remark(
    "There is no machine code for this function. That takes its binary, which --symfs can supply.",
  );
  return [section("Disassembly", ...(sections.length > 0 ? sections : [none]))];
}

/**
 * Scrolls each listing to its heaviest row.
 * @param {HTMLElement} view
 */
export function showHottest(view) {
  for (const listing of view.querySelectorAll(".listing")) {
    const row = listing.querySelector(".hottest");
    if (row instanceof HTMLElement) listing.scrollTop = row.offsetTop - listing.clientHeight / 2;
  }
}
