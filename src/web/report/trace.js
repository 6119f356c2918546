// The calls of a trace, and the fields of their objects. calls.rs describes the packed fields.

import { firstWhere } from "./find.js";

/** @import { Model, Row } from "./model.js" */

/**
 * @typedef {object} CallData
 * @property {string} calls
 * @property {[count: number, since: number] | null} leftOut
 * @property {{ name: string, plot: string, labels: [string, string][] }[]} fields
 * @property {string} changes
 * @property {number} changesLeftOut
 * @property {string[]} texts
 */

/**
 * @typedef {object} Call
 * @property {number} index
 * @property {number} thread
 * @property {number} node
 * @property {number} level
 * @property {number} start
 * @property {number} duration
 * @property {number} self Its self time, so far as filters have left that.
 * @property {Call | undefined} caller
 * @property {number} end The index of the first call after those inside it.
 * @property {string} object
 * @property {string} result
 * @property {string} exitPoint
 * @property {Change[]} [changes]
 */

/**
 * A field's first value in one object, which has no `old`, or a new one.
 * @typedef {object} Change
 * @property {number} time
 * @property {number} field
 * @property {string} object
 * @property {string | undefined} old
 * @property {string} value
 * @property {string} function
 * @property {boolean} atExit
 * @property {Call | undefined} call
 * @property {number} entered How many calls had been entered by then.
 */

/** @param {number} packed */
function signedStep(packed) {
  return packed % 2 ? -(packed - 1) / 2 : packed / 2;
}

export class Trace {
  /**
   * @param {Model} model
   * @param {CallData} data
   */
  constructor(model, data) {
    this.model = model;
    this.data = data;
    this.fields = data.fields.map((field) => ({
      ...field,
      labels: new Map(field.labels),
      /** @type {Change[]} */
      values: [],
    }));
    /**
     * For each object and field, its values in their order.
     * @type {Map<string, Change[][]>}
     */
    this.histories = new Map();
    this.calls = this.unpackCalls();
    /** The calls that the reader has folded, which stay so when the list is made anew. @type {Set<Call>} */
    this.folded = new Set();
    this.unpackChanges();
  }

  unpackCalls() {
    const numbers = this.model.numbers(this.data.calls);
    const text = () => this.data.texts[numbers.next() - 1] ?? "";
    /** @type {Call[][]} */
    const [calls, open] = [[], []];
    for (let start = 0; numbers.hasMore(); ) {
      const [index, thread, node, level] = [
        calls.length,
        numbers.next(),
        numbers.next(),
        numbers.next(),
      ];
      start += signedStep(numbers.next());
      const [duration, self] = [numbers.next(), numbers.next()];
      const [object, result, exitPoint] = [text(), text(), text()];
      for (const closed of open.splice(level)) closed.end = index;
      const caller = open.at(-1);
      const call = {
        index,
        thread,
        node,
        level,
        start,
        duration,
        self,
        caller,
        end: 0,
        object,
        result,
        exitPoint,
      };
      calls.push(call);
      open.push(call);
    }
    for (const call of open) call.end = calls.length;
    return calls;
  }

  unpackChanges() {
    const numbers = this.model.numbers(this.data.changes);
    const text = () => this.data.texts[numbers.next() - 1];
    for (let time = 0; numbers.hasMore(); ) {
      time += signedStep(numbers.next());
      const [flags, object, value, name] = [numbers.next(), text(), text(), text()];
      const [field, call, entered] = [flags >> 2, this.calls[numbers.next() - 1], numbers.next()];
      const history = this.histories.get(object) ?? this.fields.map(() => []);
      this.histories.set(object, history);
      const old = flags & 2 ? undefined : history[field].at(-1)?.value;
      const change = {
        time,
        field,
        object,
        old,
        value,
        function: name,
        atExit: (flags & 1) === 1,
        call,
        entered,
      };
      history[field].push(change);
      this.fields[field].values.push(change);
      if (call && old !== undefined) call.changes = [...(call.changes ?? []), change];
    }
  }

  /**
   * The value of each field when a call was entered, as far as they are known.
   * @param {Call} call
   */
  stateAtEntry(call) {
    /** @param {Change} change */
    const isLater = (change) =>
      change.entered > call.index && (change.call !== call || change.atExit);
    const history = this.histories.get(call.object) ?? [];
    return history.map((values) => values[firstWhere(values, isLater) - 1]?.value);
  }

  /**
   * A value by its name, if its field has a table.
   * @param {number} field
   * @param {string} value
   */
  spell(field, value) {
    return this.fields[field].labels.get(value) ?? value;
  }

  /**
   * The rows of one object's calls, each in the bucket in which it starts.
   * @param {string} object
   * @param {boolean} countsCalls Whether the weight is their number, and not their self time.
   * @returns {Row[]}
   */
  rowsOf(object, countsCalls) {
    const { length, first } = this.model.data.buckets ?? { length: Infinity, first: 0 };
    return this.calls
      .filter((call) => call.object === object)
      .map(({ node, thread, start, self }) => ({
        node,
        thread,
        isBefore: false,
        bucket: Math.floor(start / length) - first,
        weight: countsCalls ? 1 : self,
        samples: 0,
      }));
  }
}
