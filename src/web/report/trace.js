// The calls of a trace, and the fields of their objects. calls.rs describes the packed fields.

import { firstWhere } from "./find.js";
import { ObjectProfile } from "./object.js";

/** @import { Stretch } from "../viewer/axis.js" */
/** @import { Model } from "./model.js" */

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
 * @property {number} node Among the stacks of the whole profile.
 * @property {number} id Its function.
 * @property {number} level
 * @property {number} start
 * @property {number} duration
 * @property {number | undefined} cpu Its time on a CPU.
 * @property {boolean} wasOpen Whether it started before the time that the report has.
 * @property {Stretch[]} own When its own code ran, so far as filters have left that.
 * @property {Call | undefined} caller
 * @property {number} end The index of the first call after those inside it.
 * @property {string} object
 * @property {string} result
 * @property {string} exitPoint
 * @property {Change[]} [changes] Those that it made.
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
 * @property {Call | undefined} call The one at whose entry or exit it was seen.
 * @property {Call | undefined} maker The one on its object that was running when it happened.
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
    /** @type {ObjectProfile | undefined} */
    this.lastObject = undefined;
    this.unpackChanges();
  }

  unpackCalls() {
    const numbers = this.model.numbers(this.data.calls);
    const text = () => this.data.texts[numbers.next() - 1] ?? "";
    /** @type {Call[][]} */
    const [calls, open] = [[], []];
    for (let start = 0; numbers.hasMore(); ) {
      const [index, thread, node, flags] = [
        calls.length,
        numbers.next(),
        numbers.next(),
        numbers.next(),
      ];
      start += signedStep(numbers.next());
      const [level, duration, cpu] = [flags >> 1, numbers.next(), numbers.next()];
      const own = [];
      for (let left = numbers.next(), to = start; left > 0; left--) {
        const from = to + numbers.next();
        to = from + numbers.next();
        own.push({ from, to });
      }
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
        cpu: cpu > 0 ? cpu - 1 : undefined,
        wasOpen: (flags & 1) === 1,
        own,
        id: this.model.functionAt(node),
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
      // What is first seen at an entry was done before it, by the call around it.
      let maker = flags & 1 ? call : call?.caller;
      while (maker && maker.object !== object) maker = maker.caller;
      const change = {
        maker,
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

      if (maker && old !== undefined) {
        maker.changes ??= [];
        maker.changes.push(change);
      }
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

  /** @param {string} object */
  profileOf(object) {
    if (this.lastObject?.object !== object) this.lastObject = new ObjectProfile(this, object);
    return this.lastObject;
  }
}
