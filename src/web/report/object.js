// The calls on one object as a profile of their own, which is what --object reads.

/** @import { Model, Row } from "./model.js" */
/** @import { Call, Trace } from "./trace.js" */

/** The time of a call on another object falls to the innermost call on this one around it. */
export class ObjectProfile {
  /**
   * @param {Trace} trace
   * @param {string} object
   */
  constructor({ model, calls }, object) {
    this.object = object;
    /** @typedef {{ frame: number, node: number, callees: Map<number, Branch> }} Branch */
    /** @type {(frame: number) => Branch} */
    const branch = (frame) => ({ frame, node: 0, callees: new Map() });
    const root = branch(model.profile.nodeFrame[0]);
    /** @type {Branch[]} */
    const branches = [];
    for (const call of calls) {
      const [above, frame] = [
        call.caller ? branches[call.caller.index] : root,
        model.profile.nodeFrame[call.node],
      ];
      const own = call.object === object ? (above.callees.get(frame) ?? branch(frame)) : above;
      if (own !== above) above.callees.set(frame, own);
      branches.push(own);
    }

    /** @type {number[][]} */
    const [frames, parents] = [[], []];
    /** @type {[Branch, number][]} */
    const pending = [[root, -1]];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const [branch, parent] = next;
      branch.node = frames.push(branch.frame) - 1;
      parents.push(parent);
      for (const callee of branch.callees.values()) pending.push([callee, branch.node]);
    }
    /** @type {Model} */
    this.model = model.withNodes(Int32Array.from(frames), Int32Array.from(parents));
    this.calls = calls.filter((call) => branches[call.index] !== root);
    /** @param {Call} call */
    this.nodeOf = (call) => branches[call.index].node;
  }

  /**
   * @param {boolean} countsCalls Whether the weight is their number, and not their time.
   * @returns {Row[]}
   */
  rows(countsCalls) {
    return this.calls.flatMap((call) => {
      const place = { node: this.nodeOf(call), thread: call.thread, isBefore: false, samples: 0 };
      if (!countsCalls)
        return call.own.map(({ from, to }) => ({
          ...place,
          time: from,
          length: to - from,
          weight: to - from,
        }));
      const counts = call.object === this.object && !call.wasOpen;
      return counts ? [{ ...place, time: call.start, length: 0, weight: 1 }] : [];
    });
  }
}
