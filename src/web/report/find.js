// Searching: a table by what the reader types, and a sorted list.

import { html } from "../viewer/dom.js";
import { compilePattern } from "../viewer/pattern.js";

/** @import { Page } from "./widgets.js" */

/**
 * Tests a text by a regular expression, or by the plain text if that is what was typed.
 * @param {string} pattern
 * @returns {(text: string) => boolean}
 */
export function finder(pattern) {
  /** @param {string} text */
  const holds = (text) => text.toLowerCase().includes(pattern.toLowerCase());
  try {
    const isMatch = compilePattern(pattern, false);
    return (text) => isMatch(text) || holds(text);
  } catch {
    return holds;
  }
}

/**
 * A box whose text lives in the route.
 * @param {Page} page
 * @param {() => void} update
 * @param {{ element: HTMLElement, moveTo?: (index: number) => void }} table What it searches.
 */
export function findBox(page, update, table) {
  const input = html("input", {
    type: "search",
    placeholder: "Search  /",
    "aria-label": "Search by regular expression",
    spellcheck: "false",
  });
  input.value = page.route.find;
  input.addEventListener("input", () => {
    page.note({ find: input.value });
    update();
  });
  input.addEventListener("keydown", (event) => {
    if (!["Enter", "ArrowDown", "Escape"].includes(event.key)) return;
    // Escape first clears the text, as in any such box.
    if (event.key === "Escape" && input.value) return;
    event.preventDefault();
    table.element.focus();
    table.moveTo?.(0);
  });
  /** @param {KeyboardEvent} event */
  const hearKey = (event) => {
    if (event.key !== "/") return;
    event.preventDefault();
    input.focus();
  };
  return { input, hearKey };
}

/**
 * The index of the first item for which `isPast` holds, given that it holds for all after that.
 * @template T
 * @param {ArrayLike<T>} items
 * @param {(item: T) => boolean} isPast
 */
export function firstWhere(items, isPast) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isPast(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}
