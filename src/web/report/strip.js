// The strip of activity over time. Dragging across it narrows every view.

import { LEAST_DRAG, onDrag } from "../viewer/axis.js";
import { html, setAttributes, shape } from "../viewer/dom.js";
import { histogram, widened } from "./stretch.js";
import { timeTicks } from "./widgets.js";

/** @import { Buckets } from "./model.js" */
/** @import { Scope } from "./scope.js" */

const BARS_HEIGHT = 34;

export class Strip {
  /**
   * @param {Buckets} buckets
   * @param {(during: string) => void} choose
   */
  constructor({ first, last, bar }, choose) {
    this.choose = choose;
    this.stretch = widened({ from: first, to: last + 1 }, bar);
    const count = (this.stretch.to - this.stretch.from) / bar;
    this.bars = { count, length: bar };
    /** The first bar that is selected, and the one after the last. */
    this.selected = [0, count];
    this.dragged = shape("rect", { class: "dragged", height: BARS_HEIGHT });
    this.canvas = shape("svg", { width: "100%", height: BARS_HEIGHT + 16 });
    const label =
      "Activity over time. Drag to select; the arrow keys move the selection, with Shift its end, and Escape clears it.";
    const attributes = {
      class: "strip",
      tabindex: 0,
      role: "application",
      "aria-label": label,
      title: "Drag to select a time",
    };
    this.element = html("div", attributes, this.canvas);
    onDrag(this.element, (left, right, isOver) => {
      setAttributes(this.dragged, { x: left, width: right - left });
      if (!isOver) return;
      const [first, last] = [left, right].map((x) => (x / this.element.clientWidth) * count);
      if (right - left < LEAST_DRAG) this.select(0, count);
      else this.select(Math.floor(first), Math.ceil(last));
    });
    this.element.addEventListener("keydown", (event) => this.press(event));
  }

  /** @param {KeyboardEvent} event */
  press({ key, shiftKey }) {
    const [{ count }, [first, end]] = [this.bars, this.selected];
    const step =
      Math.ceil(count / 20) * (Number(key === "ArrowRight") - Number(key === "ArrowLeft"));
    if (key === "Escape") this.select(0, count);
    else if (step === 0) return;
    else if (shiftKey) this.select(first, Math.max(end + step, first + 1));
    else if (end - first === count) this.select(0, Math.abs(step));
    else {
      const moved = Math.min(Math.max(first + step, 0), count - (end - first));
      this.select(moved, moved + end - first);
    }
  }

  /**
   * @param {number} first
   * @param {number} end
   */
  select(first, end) {
    const { count, length } = this.bars;
    const [from, to] = [Math.max(Math.floor(first), 0), Math.min(Math.ceil(end), count)].map(
      (bar) => this.stretch.from + bar * length,
    );
    this.choose(to - from < count * length ? `${from}-${to}` : "");
  }

  /** @param {Scope} scope */
  show(scope) {
    const { during, metric } = scope;
    this.element.hidden = !metric.isTimed;
    const [{ count, length }, width] = [this.bars, this.element.clientWidth];
    const sums = histogram(scope.activity(), this.stretch, length);
    const { from, to } = during ?? this.stretch;
    this.selected = [from, to].map((time) => (time - this.stretch.from) / length);
    const [most, step, [first, end]] = [Math.max(...sums), width / count, this.selected];
    /** @param {boolean} isInside */
    const bars = (isInside) => {
      const outlines = Array.from(sums, (sum, bar) => {
        if (sum === 0 || (bar + 1 > first && bar < end) !== isInside) return "";
        const height = Math.max((sum / most) * (BARS_HEIGHT - 2), 1);
        return `M${bar * step} ${BARS_HEIGHT}v${-height}h${step > 5 ? step - 1 : step}V${BARS_HEIGHT}`;
      });
      return shape("path", { class: isInside ? "inside" : "outside", d: outlines.join("") });
    };
    const ticks = timeTicks(this.stretch, width).flatMap(({ offset, label }) => [
      shape("rect", { class: "outside", x: offset, y: BARS_HEIGHT, width: 1, height: 14 }),
      shape(
        "text",
        { x: offset + 4, y: BARS_HEIGHT + 13 },
        offset + 7 * label.length < width ? label : "",
      ),
    ]);
    setAttributes(this.dragged, { x: first * step, width: during ? (end - first) * step : 0 });
    const base = shape("rect", { class: "outside", y: BARS_HEIGHT, width, height: 1 });
    this.canvas.replaceChildren(this.dragged, bars(false), bars(true), base, ...ticks);
  }
}
