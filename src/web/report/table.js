// A table of any length. Only the rows in its window exist as elements.

import { button, html } from "../viewer/dom.js";

const ROW_HEIGHT = 24;

/**
 * @template Item
 * @typedef {object} Column
 * @property {string} heading
 * @property {string} width As in `grid-template-columns`.
 * @property {(item: Item) => Node | string} cell
 * @property {(item: Item) => number | string} [value] What it sorts by, if it does.
 * @property {string} [unit] That of its values.
 * @property {boolean} [isNumber]
 * @property {boolean} [isSubject] Whether it says what a row is about. On a phone, it comes first.
 */

/**
 * @template Item
 * @typedef {object} TableOptions
 * @property {string} label
 * @property {Column<Item>[]} columns
 * @property {(item: Item) => void} open Hears of Enter, and of a click unless there is a `select`.
 * @property {(item: Item) => void} [select] Hears where the cursor goes.
 * @property {(item: Item, key: string) => boolean} [hearKey] Returns whether it had a use for it.
 * @property {string} [sort] A heading, after `+` if the least is first.
 * @property {(sort: string) => void} [onSort]
 */

/**
 * The width of a column with room for so many digits.
 * @param {number} characters
 * @param {number} least In pixels.
 */
export function widthFor(characters, least) {
  return `${Math.max(Math.ceil(characters * 8.3) + 18, least)}px`;
}

/** @param {{ isNumber?: boolean, isSubject?: boolean }} column */
function cellClass({ isNumber, isSubject }) {
  return `cell${isNumber ? " number" : ""}${isSubject ? " subject" : ""}`;
}

/** @template Item */
export class Table {
  /** @param {TableOptions<Item>} options */
  constructor(options) {
    this.options = options;
    this.sort = options.sort ?? "";
    /** @type {Item[]} */
    this.items = [];
    this.cursor = -1;
    this.headings = options.columns.map((column) => this.heading(column));
    this.body = html("div", { class: "rows", role: "rowgroup" });
    const attributes = {
      class: "table",
      role: "grid",
      tabindex: 0,
      "aria-label": options.label,
      "data-focus": options.label,
    };
    this.element = html(
      "div",
      attributes,
      html("div", { class: "head", role: "row" }, ...this.headings),
      this.body,
    );
    this.element.style.setProperty(
      "--columns",
      options.columns.map(({ width }) => width).join(" "),
    );
    const others = options.columns.filter(({ isSubject }) => !isSubject).map(({ width }) => width);
    if (others.length < options.columns.length)
      this.element.style.setProperty(
        "--narrow-columns",
        ["minmax(58vw, 1fr)", ...others].join(" "),
      );
    this.element.addEventListener("scroll", () => this.draw());
    this.element.addEventListener(
      "keydown",
      (event) => event.target === this.element && this.press(event),
    );
    this.body.addEventListener("click", (event) => {
      if (event.target instanceof Element && event.target.closest("a, button")) return;
      this.moveTo(Math.floor((event.clientY - this.body.getBoundingClientRect().top) / ROW_HEIGHT));
      if (!options.select) options.open(this.items[this.cursor]);
    });
  }

  /** @param {Column<Item>} column */
  heading(column) {
    const { heading, value, isNumber } = column;
    const [usual, other] = isNumber ? [heading, `+${heading}`] : [`+${heading}`, heading];
    const sortBy = () => {
      this.sort = this.sort === usual ? other : usual;
      this.cursor = -1;
      this.show(this.items);
      this.options.onSort?.(this.sort);
    };
    const content = value ? button(heading, `Sort by ${heading.toLowerCase()}`, sortBy) : heading;
    return html("div", { role: "columnheader", class: cellClass(column) }, content);
  }

  /** @param {Item[]} items */
  show(items) {
    const { columns } = this.options;
    const isRising = this.sort.startsWith("+");
    const sorted = columns.findIndex(
      ({ heading }) => heading === this.sort.slice(Number(isRising)),
    );
    for (const [index, heading] of this.headings.entries())
      heading.setAttribute(
        "aria-sort",
        index !== sorted ? "none" : isRising ? "ascending" : "descending",
      );
    const value = columns[sorted]?.value;
    if (value) {
      const values = items.map(value).map((it) => (typeof it === "string" ? it.toLowerCase() : it));
      const sign = isRising ? 1 : -1;
      const order = Array.from(items.keys()).sort((a, b) =>
        values[a] < values[b] ? -sign : values[a] > values[b] ? sign : 0,
      );
      this.items = order.map((index) => items[index]);
    } else {
      this.items = items;
    }
    this.cursor = Math.min(this.cursor, items.length - 1);
    this.element.setAttribute("aria-rowcount", String(items.length + 1));
    this.body.style.height = `${items.length * ROW_HEIGHT}px`;
    this.draw();
  }

  draw() {
    const { scrollTop, clientHeight } = this.element;
    const first = Math.max(Math.floor(scrollTop / ROW_HEIGHT) - 8, 0);
    const visible = this.items.slice(first, Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT) + 8);
    const rows = visible.map((item, offset) => {
      const cells = this.options.columns.map((column) =>
        html("div", { role: "gridcell", class: cellClass(column) }, column.cell(item)),
      );
      const index = first + offset;
      const state = { "aria-rowindex": index + 2, "aria-selected": String(index === this.cursor) };
      const row = html("div", { role: "row", id: `row-${index}`, ...state }, ...cells);
      row.style.top = `${index * ROW_HEIGHT}px`;
      return row;
    });
    this.body.replaceChildren(...rows);
    this.element.setAttribute("aria-activedescendant", this.cursor < 0 ? "" : `row-${this.cursor}`);
  }

  /**
   * @param {number} index
   * @param {number} margin The share of the window to keep around it.
   */
  moveTo(index, margin = 0) {
    if (this.items.length === 0) return;
    this.cursor = Math.max(Math.min(index, this.items.length - 1), 0);
    const { scrollTop, clientHeight } = this.element;
    const [top, around] = [this.cursor * ROW_HEIGHT, margin * clientHeight];
    // The headings cover one row.
    this.element.scrollTop = Math.min(
      Math.max(scrollTop, top + 2 * ROW_HEIGHT + 6 + around - clientHeight),
      top - around,
    );
    this.draw();
    this.options.select?.(this.items[this.cursor]);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const page = Math.floor(this.element.clientHeight / ROW_HEIGHT) - 2;
    /** @type {Record<string, number>} */
    const steps = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      End: Infinity,
      Home: -Infinity,
    };
    const item = this.items[this.cursor];
    if (Object.hasOwn(steps, event.key)) this.moveTo(this.cursor + steps[event.key]);
    else if (item && event.key === "Enter") this.options.open(item);
    else if (!item || !this.options.hearKey?.(item, event.key)) return;
    event.preventDefault();
  }
}
