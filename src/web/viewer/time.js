// Zooming and panning a flame chart.

/** @import { Viewer } from "./viewer.js" */

/**
 * Has a chart show a stretch, which is moved as need be to lie within it.
 * @param {Viewer} viewer
 * @param {number} start
 * @param {number} length
 * @param {boolean} isNewStep
 * @param {number} [node] The frame that it is about, if any.
 */
export function showTime(viewer, start, length, isNewStep, node) {
  const [first, whole] = [viewer.view.tree.start[0], viewer.view.tree.width[0]];
  const shown = Math.min(Math.max(Math.round(length), 1), whole);
  const from = Math.min(Math.max(Math.round(start), first), first + whole - shown);
  const { tree, anchor, state } = viewer.view;
  const keepsFrame =
    !tree.isBackdrop(anchor) &&
    tree.laneOf(anchor) === viewer.graph.laneInView(viewer.hovered) &&
    tree.start[anchor] < from + shown &&
    tree.start[anchor] + tree.width[anchor] > from;
  const at = node ? tree.anchorOf(node) : keepsFrame ? state.at : laneAnchor(viewer);
  viewer.change({ time: shown < whole ? `${from}-${from + shown}` : "", at }, isNewStep);
}

/**
 * The same, in shares of the stretch that it shows now.
 * @param {Viewer} viewer
 * @param {number} left
 * @param {number} right
 * @param {boolean} isNewStep Whether Back should return to the state before.
 */
export function zoomTime(viewer, left, right, isNewStep = !viewer.view.state.time) {
  const { from, to } = viewer.view.stretch;
  const length = (right - left) * (to - from);
  // Rounding must not keep a very short stretch from growing.
  showTime(
    viewer,
    from + left * (to - from),
    right - left > 1 ? Math.ceil(length) : length,
    isNewStep,
  );
}

/**
 * @param {Viewer} viewer
 * @param {WheelEvent} event
 */
export function turnWheel(viewer, event) {
  const { deltaX, deltaY, ctrlKey, shiftKey, clientX } = event;
  const sideways = (shiftKey ? deltaX + deltaY : deltaX) / viewer.width;
  if (ctrlKey) {
    const at = (clientX - viewer.element.getBoundingClientRect().left) / viewer.width;
    const factor = 2 ** Math.max(Math.min(deltaY / 150, 1), -1);
    zoomTime(viewer, at - at * factor, at + (1 - at) * factor);
  } else if (shiftKey || Math.abs(deltaX) > Math.abs(deltaY)) {
    zoomTime(viewer, sideways, sideways + 1, false);
  } else {
    return;
  }
  event.preventDefault();
}

/**
 * The value of `state.at` that keeps the lane in view. The first lane needs none.
 * @param {Viewer} viewer
 */
export function laneAnchor({ graph, view, hovered }) {
  const lane = graph.laneInView(hovered);
  return lane > 1 ? view.tree.anchorOf(lane) : "";
}
