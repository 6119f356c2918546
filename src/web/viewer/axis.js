// A flame chart's axis, which follows the zoom. Its marks are by the rules of layout/axis.rs.

import { html, setAttributes, shape } from "./dom.js";
import { formatNumber } from "./format.js";

/** @import { Unit } from "./unpack.js" */

/** @typedef {{ from: number, to: number }} Stretch */

/**
 * The round amounts in a stretch of weights that is `span` pixels long.
 * @param {Stretch} stretch
 * @param {Unit} unit
 * @param {number} span
 * @param {number} spacing The least distance between two, in pixels.
 */
export function ticksOf(stretch, unit, span, spacing) {
  const one = Number(unit.quantum) / 10 ** unit.scale;
  const [from, length] = [stretch.from * one, (stretch.to - stretch.from) * one];
  const least = Math.max((length * spacing) / span, one);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  const [size, name] = unit.multiples.findLast(([size]) => from + length >= size) ?? [1, ""];
  const decimals = Math.max(-Math.floor(Math.log10(step / size) + 1e-9), 0);
  const marks = Array.from(
    { length: Math.floor(span / spacing) + 1 },
    (_, index) => (Math.ceil(from / step) + index) * step,
  );
  return marks
    .filter((at) => at < from + length)
    .map((at) => ({
      offset: ((at - from) / length) * span,
      label: `${formatNumber(at / size, decimals)} ${name}`.trimEnd(),
    }));
}

/**
 * Follows a drag across an element. Positions are pixels from its left edge, the lesser first.
 * @param {HTMLElement} element
 * @param {(left: number, right: number, isOver: boolean) => void} hear
 */
export function onDrag(element, hear) {
  /** @type {number | undefined} */
  let start;
  /** @param {PointerEvent} event */
  const xOf = (event) => event.clientX - element.getBoundingClientRect().left;
  /** @type {(event: PointerEvent, isOver: boolean) => void} */
  const move = (event, isOver) => {
    if (start === undefined) return;
    const [left, right] = [Math.min(start, xOf(event)), Math.max(start, xOf(event))];
    if (isOver) start = undefined;
    hear(left, right, isOver);
  };
  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    start = xOf(event);
    element.setPointerCapture(event.pointerId);
  });
  element.addEventListener("pointermove", (event) => move(event, false));
  element.addEventListener("pointerup", (event) => move(event, true));
  element.addEventListener("pointercancel", (event) => move(event, true));
}

/** A shorter drag is a click. */
export const LEAST_DRAG = 4;

export class Axis {
  /** @param {(from: number, to: number) => void} zoom Hears of a drag, in shares of the width. */
  constructor(zoom) {
    this.margin = 0;
    this.span = 1;
    this.marks = shape("g");
    this.dragged = shape("rect", { class: "dragged", height: "100%" });
    const canvas = shape("svg", { width: "100%", height: 20 }, this.dragged, this.marks);
    this.element = html("div", { class: "axis", title: "Drag to zoom" }, canvas);
    onDrag(this.element, (left, right, isOver) => {
      setAttributes(this.dragged, { x: left, width: isOver ? 0 : right - left });
      if (isOver && right - left >= LEAST_DRAG)
        zoom((left - this.margin) / this.span, (right - this.margin) / this.span);
    });
  }

  /**
   * @param {{ offset: number, label: string }[]} ticks
   * @param {number} margin
   * @param {number} span
   */
  show(ticks, margin, span) {
    [this.margin, this.span] = [margin, span];
    const marks = ticks.flatMap(({ offset, label }) => [
      shape("rect", { x: margin + offset, y: 4, width: 1, height: 16 }),
      shape(
        "text",
        { x: margin + offset + 4, y: 15 },
        offset + 7 * label.length < span ? label : "",
      ),
    ]);
    this.marks.replaceChildren(...marks);
  }
}
