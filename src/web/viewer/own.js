// The time that each of the user's functions is responsible for, by the rules of summary/own_code.rs.

import { isLabel } from "./merge.js";

/** @import { Profile } from "./unpack.js" */

/**
 * @typedef {object} OwnFunction
 * @property {string} name
 * @property {string} label Its name, shortened.
 * @property {number} frame One of its frames.
 * @property {number} weight
 */

/** @type {WeakMap<object, Map<number, [string, string, string]>>} */
const knownDefiners = new WeakMap();

/**
 * The name under which a frame's time counts, a short form of that, and how the frame counts.
 * @param {Profile} profile
 * @param {number} frame
 */
export function definerOf({ data: { folding }, frames, names }, frame) {
  if (folding?.standings[frame] !== "o") return undefined;
  if (!knownDefiners.has(folding))
    knownDefiners.set(folding, new Map(folding.definers.map(([name, ...rest]) => [name, rest])));
  const { name } = frames[frame];
  const [definer, label, way = ""] = knownDefiners.get(folding)?.get(name) ?? [];
  return { name: definer || names[name], label: label || definer || names[name], way };
}

/** @type {WeakMap<Int32Array, Int32Array>} */
const knownOwners = new WeakMap();

/**
 * For each stored node, the frame of its innermost own function, or -1.
 * @param {Profile} profile
 */
export function ownersOf(profile) {
  const { nodeFrame, nodeParent, frames } = profile;
  const known = knownOwners.get(nodeFrame);
  if (known) return known;
  const ways = frames.map((_, frame) => definerOf(profile, frame)?.way);
  const owners = new Int32Array(nodeFrame.length).fill(-1);
  for (let node = 1; node < owners.length; node++) {
    const [frame, caller] = [nodeFrame[node], owners[nodeParent[node]]];
    const isPart =
      caller >= 0 &&
      (ways[frame] === "adapter" ||
        (ways[frame] === "anonymous" && frames[caller].file === frames[frame].file));
    owners[node] = ways[frame] === undefined || isPart ? caller : frame;
  }
  knownOwners.set(nodeFrame, owners);
  return owners;
}

/**
 * For the name of each own function, the function of someone else's in which it has spent the most.
 * @param {Profile} profile
 * @param {Float64Array} weights
 */
export function heaviestCalls(profile, weights) {
  const { nodeFrame, nodeParent, frames, data } = profile;
  const [owners, calls] = [ownersOf(profile), new Int32Array(weights.length).fill(-1)];
  /** @type {Map<string, { name: number, weight: number }>[]} */
  const [sums, heaviest] = [new Map(), new Map()];
  for (let node = 1; node < weights.length; node++) {
    const frame = nodeFrame[node];
    if (owners[node] < 0 || data.folding?.standings[frame] === "o") continue;
    const isCode = !isLabel(profile, frame) && data.kinds[frames[frame].kind] !== "marker";
    const earlier = calls[nodeParent[node]];
    calls[node] = earlier < 0 && isCode ? frames[frame].name : earlier;
    if (calls[node] < 0 || weights[node] === 0) continue;
    const owner = definerOf(profile, owners[node])?.name ?? "";
    const sum = sums.get(`${calls[node]} ${owner}`) ?? { name: calls[node], weight: 0 };
    sum.weight += weights[node];
    sums.set(`${calls[node]} ${owner}`, sum);
    if (sum.weight > (heaviest.get(owner)?.weight ?? 0)) heaviest.set(owner, sum);
  }
  return heaviest;
}

/**
 * The heaviest is first.
 * @param {Profile} profile
 * @param {Float64Array} weights
 */
export function ownFunctions(profile, weights) {
  const byFrame = new Float64Array(profile.frames.length);
  for (const [node, owner] of ownersOf(profile).entries())
    if (owner >= 0) byFrame[owner] += weights[node];
  /** @type {Map<string, OwnFunction>} */
  const functions = new Map();
  for (const [frame, weight] of byFrame.entries()) {
    const definer = weight > 0 && definerOf(profile, frame);
    if (!definer) continue;
    const { name, label } = definer;
    const sums = functions.get(name) ?? { name, label, frame, weight: 0 };
    sums.weight += weight;
    functions.set(name, sums);
  }
  return [...functions.values()].sort((a, b) => b.weight - a.weight || (a.name < b.name ? -1 : 1));
}
