// The order in which a view was narrowed, which its state does not hold.

/** @import { State } from "./state.js" */

/** @param {State} state */
function narrowingKey({ filters, pivot, bottomUp }) {
  const parts = filters.map((filter) => (filter.type === "drop" ? filter.id : filter.pattern));
  return JSON.stringify([parts, pivot, pivot && bottomUp]);
}

/** Steps are found by what they led to, so Back and Forward leave them in order. */
export class UndoList {
  constructor() {
    /** @type {{ before: State, after: string, isUndone: boolean }[]} */
    this.steps = [];
  }

  /**
   * @param {State} before
   * @param {State} after
   */
  add(before, after) {
    if (narrowingKey(before) !== narrowingKey(after))
      this.steps.push({ before, after: narrowingKey(after), isUndone: false });
  }

  /**
   * The change that takes back the last narrowing, if there is any.
   * @param {State} state
   * @param {boolean} isReversed Whether the picture starts bottom-up.
   * @returns {Partial<State> | undefined}
   */
  takeBack(state, isReversed) {
    const steps = this.steps.filter(({ after }) => after === narrowingKey(state));
    const step = steps.findLast(({ isUndone }) => !isUndone) ?? steps.at(-1);
    if (step) {
      step.isUndone = true;
      const { filters, pivot, bottomUp, zoom } = step.before;
      return { filters, pivot, bottomUp, zoom };
    }
    // The view came from a link, in which only a drop says whether it followed the pivot.
    const last = state.filters.at(-1);
    if (state.pivot && !(last?.type === "drop" && last.pivot === state.pivot))
      return { pivot: "", bottomUp: isReversed, zoom: "" };
    return last && { filters: state.filters.slice(0, -1) };
  }
}
