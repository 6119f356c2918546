// The mouse and the finger on the frames.

import { LEAST_DRAG } from "./axis.js";
import { showTime, turnWheel } from "./time.js";

/** @import { Span } from "./place.js" */
/** @import { Viewer } from "./viewer.js" */

/** A pointer that stays on a frame for this many milliseconds is not just passing. */
const REST_MILLISECONDS = 200;

export class Pointer {
  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
    /** Where it is, while it is over the frames. @type {PointerEvent | undefined} */
    this.place = undefined;
    /** The last function that it rested on. @type {Span | undefined} */
    this.rested = undefined;
    this.since = 0;
    /** @type {number | undefined} */
    this.heldRow = undefined;
    /** @type {{ x: number, y: number, from: number, hasMoved: boolean } | undefined} */
    this.drag = undefined;

    const { canvas, pane } = viewer.graph;
    canvas.addEventListener("pointermove", (event) => this.move(event));
    canvas.addEventListener("pointerleave", (event) => this.leave(event));
    viewer.element.addEventListener("pointermove", (event) => {
      if (!event.composedPath().includes(canvas)) this.leave(event);
    });
    canvas.addEventListener("click", (event) => this.click(event));
    pane.addEventListener("wheel", ({ ctrlKey }) => ctrlKey || this.forget(), { passive: true });
    if (!viewer.profile.spans) return;
    pane.addEventListener("wheel", (event) => turnWheel(viewer, event));
    canvas.addEventListener("pointerdown", ({ clientX: x, clientY: y, button }) => {
      const { from } = viewer.view.stretch;
      this.drag = button === 0 ? { x, y, from, hasMoved: false } : undefined;
    });
  }

  /** What is under it now, which changes with the view even if it stays still. */
  item() {
    return this.place && this.viewer.graph.itemAt(this.place, 1, this.heldRow);
  }

  /** A new filter pushes the frames down. Until the pointer moves, it goes with its row. */
  holdRow() {
    this.heldRow = this.place && this.viewer.graph.itemOf(this.viewer.hovered)?.row;
  }

  /**
   * A browser also reports a move when the page moves under the pointer.
   * @param {PointerEvent} event
   */
  hasMoved({ clientX, clientY }) {
    return clientX !== this.place?.clientX || clientY !== this.place.clientY;
  }

  forget() {
    this.place = this.rested = this.heldRow = undefined;
    this.viewer.hover(undefined);
  }

  /** @param {PointerEvent} event */
  move(event) {
    if (event.buttons === 1 && this.pan(event)) return;
    if (event.pointerType === "touch") return;
    if (this.hasMoved(event)) this.heldRow = undefined;
    this.place = event;
    const item = this.item();
    if (item !== this.viewer.hovered) this.noteRest(event);
    this.viewer.hover(item);
    this.viewer.placeTooltip();
  }

  /** @param {PointerEvent} event */
  noteRest({ timeStamp }) {
    const { hovered } = this.viewer;
    const counts = !this.rested || timeStamp - this.since >= REST_MILLISECONDS;
    if (hovered && counts && this.viewer.targetFunction() !== undefined) this.rested = hovered;
    this.since = timeStamp;
  }

  /**
   * On its way down to the buttons, it leaves the outline on the frame that it came from.
   * @param {PointerEvent} event
   */
  leave(event) {
    if (!this.place || !this.hasMoved(event)) return;
    const { canvas, pane } = this.viewer.graph;
    const bottom = Math.min(...[canvas, pane].map((it) => it.getBoundingClientRect().bottom));
    this.noteRest(event);
    if (this.rested && event.clientY >= Math.floor(bottom)) this.viewer.cursor = this.rested;
    this.forget();
    this.viewer.showTarget();
  }

  /**
   * Moves a chart with a drag, and returns whether this is one.
   * @param {PointerEvent} event
   */
  pan({ clientX, clientY, pointerId }) {
    const { drag, viewer } = this;
    if (!drag || (!drag.hasMoved && Math.hypot(clientX - drag.x, clientY - drag.y) < LEAST_DRAG))
      return false;
    const { canvas, pane, geometry } = viewer.graph;
    const { from, to } = viewer.view.stretch;
    const shift = ((clientX - drag.x) / (viewer.width - 2 * geometry.margin)) * (to - from);
    canvas.setPointerCapture(pointerId);
    this.forget();
    pane.scrollTop += drag.y - clientY;
    showTime(viewer, drag.from - shift, to - from, !drag.hasMoved);
    [drag.hasMoved, drag.y] = [true, clientY];
    return true;
  }

  /** @param {PointerEvent} event */
  click(event) {
    const { graph } = this.viewer;
    const wasDrag = this.drag?.hasMoved;
    this.drag = undefined;
    if (wasDrag) return;
    const item = graph.itemAt(event, event.pointerType === "touch" ? 8 : 1);
    const link = item && graph.attributesOf(item)?.link;
    if (link?.href && !event.ctrlKey && !event.metaKey) open(link.href, link.target, "noopener");
    else if (item) this.viewer.activate(item);
  }
}
