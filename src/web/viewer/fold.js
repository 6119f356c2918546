// Folding: a view of the stacks in which the user's own code comes first, by the rules of tree/fold.

import { gather, isLabel, totalsOf } from "./merge.js";

/** @import { Merged } from "./merge.js" */
/** @import { Profile } from "./unpack.js" */

/**
 * A node that stands for more than one frame. A strip's `id` is what a link opens it by.
 * @typedef {{ run: string, id: string, frames: number, areas: Map<string, number> }} Strip
 * @typedef {{ name: string, threads: number }} Pool
 */

/**
 * @typedef {object} Folded
 * @property {Merged} merged The tree that is shown. A strip has the root's frame.
 * @property {Int32Array} holder For each node of the whole tree, the one that shows it or that it is folded into.
 * @property {Int32Array} selfHolder For each, the one that has its self weight, or -1.
 * @property {Map<number, Strip>} strips
 * @property {Map<number, Pool>} pools
 */

/** The fates of a node that are no run of a package. Those are the package's name after a colon. */
const SHOWN = "shown";
const LEFT_OUT = "left out";
const TO_OWN_CODE = "";

/** @param {string} fate */
const isRun = (fate) => fate !== SHOWN && fate !== LEFT_OUT;

/**
 * What becomes of each node.
 * @param {Profile} profile
 * @param {Merged} whole
 * @param {Float64Array} totals
 */
function fatesOf({ data, frames }, { frame, parent }, totals) {
  const { standings = "", isOutline = false } = data.folding ?? {};
  const [reaching, heaviest] = [0, 0].map(() => new Float64Array(totals.length));
  const leadsToPinned = new Uint8Array(totals.length);
  for (let node = totals.length - 1; node > 0; node--) {
    if (totals[node] > 0 && standings[frame[node]] !== "o")
      leadsToPinned[parent[node]] |= leadsToPinned[node] | Number(standings[frame[node]] === "p");
    reaching[parent[node]] += standings[frame[node]] === "o" ? totals[node] : reaching[node];
    heaviest[parent[node]] = Math.max(heaviest[parent[node]], totals[node]);
  }
  const fates = new Array(totals.length).fill(SHOWN);
  const [isAboveOwn, isCalled, isLong] = [0, 0, 0].map(() => new Uint8Array(totals.length));
  for (let node = 1; node < totals.length; node++) {
    const [above, total] = [parent[node], totals[node]];
    isAboveOwn[node] = isAboveOwn[above] | Number(standings[frame[above]] === "o");
    if (standings[frame[node]] !== "f" || total === 0) continue;
    if (isAboveOwn[node] ? 2 * reaching[node] >= total : reaching[node] > 0) {
      fates[node] = TO_OWN_CODE;
    } else if (isAboveOwn[node]) {
      isCalled[node] = 1;
      if (isOutline && isCalled[above]) fates[node] = leadsToPinned[node] ? TO_OWN_CODE : LEFT_OUT;
    } else if (4 * heaviest[node] >= 3 * total) {
      fates[node] = `:${data.packages[frames[frame[node]].package]?.name ?? ""}`;
    }
    if (fates[node] === fates[above]) isLong[node] = isLong[above] = 1;
  }
  // A run of one frame may as well have its name.
  return fates.map((fate, node) => (isRun(fate) && !isLong[node] ? SHOWN : fate));
}

/**
 * Folds a merged tree, but for the strips with the ids in `opened`.
 * @param {Profile} profile
 * @param {Merged} whole
 * @param {Float64Array} weights Those of the stored stacks.
 * @param {string[]} opened
 * @returns {Folded}
 */
export function fold(profile, whole, weights, opened) {
  const { frames, names, data } = profile;
  const own = gather(whole, weights);
  const totals = totalsOf(whole.parent, own);
  const fates = fatesOf(profile, whole, totals);
  const poolOf = new Map(data.folding?.pools.map(([name, ...pool]) => [name, pool]));
  const [frame, parent, heaviest] = [[whole.frame[0]], [-1], [0]];
  /** @type {Pick<Folded, "strips" | "pools">} */
  const { strips, pools } = { strips: new Map(), pools: new Map() };
  /** @type {Map<number | string, number>} */
  const children = new Map();

  /** @type {(base: number, key: number | string, first: number) => number} */
  const child = (base, key, first) => {
    const fullKey = typeof key === "number" ? base * names.length + key : `${base} ${key}`;
    if (!children.has(fullKey)) {
      children.set(fullKey, frame.length);
      frame.push(first);
      parent.push(base);
      heaviest.push(0);
    }
    return children.get(fullKey) ?? 0;
  };
  /** @type {(base: number, node: number) => number} */
  const show = (base, node) => {
    const { name } = frames[whole.frame[node]];
    const [pool, threads = 1] = (base === 0 && poolOf.get(name)) || [];
    const shown = child(base, pool === undefined ? name : `pool ${pool}`, whole.frame[node]);
    if (pool !== undefined) {
      pools.set(shown, { name: pool, threads: (pools.get(shown)?.threads ?? 0) + threads });
      // A pool stands where its first thread would.
      if (name < frames[frame[shown]].name) frame[shown] = whole.frame[node];
    } else if (totals[node] > heaviest[shown]) {
      [frame[shown], heaviest[shown]] = [whole.frame[node], totals[node]];
    }
    return shown;
  };

  const [holder, selfHolder, ending, step] = [0, 0, 0, 0].map(() => new Int32Array(own.length));
  const isOpened = new Uint8Array(own.length);
  for (let node = 1; node < own.length; node++) {
    if (totals[node] === 0) continue;
    const [above, fate] = [whole.parent[node], fates[node]];
    const continues = fate === fates[above];
    let base = holder[above];
    // A label belongs on the frame that it is a label of.
    if (strips.has(base) && isLabel(profile, whole.frame[node]))
      base = selfHolder[above] = show(base, above);
    const id = () => `${pools.get(base)?.name ?? names[frames[frame[base]].name]}>${fate}`;
    if (isRun(fate))
      isOpened[node] = continues
        ? isOpened[above]
        : Number(opened.length > 0 && opened.includes(id()));
    if (fate === LEFT_OUT) {
      [holder[node], ending[node], selfHolder[node]] = [base, base, -1];
    } else if (fate === SHOWN || isOpened[node]) {
      holder[node] = ending[node] = selfHolder[node] = show(base, node);
    } else {
      holder[node] = continues ? base : child(base, `strip ${fate}`, whole.frame[0]);
      step[node] = continues ? step[above] + 1 : 1;
      const strip = strips.get(holder[node]) ?? {
        run: fate,
        id: id(),
        frames: 0,
        areas: new Map(),
      };
      const name = data.packages[frames[whole.frame[node]].package]?.name ?? "";
      strip.areas.set(name, (strip.areas.get(name) ?? 0) + totals[node]);
      strip.frames = Math.max(strip.frames, step[node]);
      strips.set(holder[node], strip);
      // The time that a strip spends in itself is drawn on it, under the name of its frame.
      ending[node] = selfHolder[node] = own[node] > 0 ? show(holder[node], node) : holder[node];
    }
  }
  const stored = whole.ending?.map((node) => (node < 0 ? -1 : ending[node])) ?? ending;
  return { merged: { frame, parent, ending: stored }, holder, selfHolder, strips, pools };
}

/**
 * The labels of a strip, from the longest to the shortest.
 * @param {Strip} strip
 */
export function stripLabels({ areas, frames }) {
  const ranked = [...areas]
    .filter(([name]) => name)
    .sort(([a, one], [b, other]) => other - one || (a < b ? -1 : 1));
  const large = ranked
    .slice(0, 2)
    .filter(([, area]) => 2 * area >= ranked[0][1])
    .map(([name]) => name);
  const count = `${frames} frames`;
  return large.length === 0
    ? [count]
    : [`${large.join(", ")}, ${count}`, `${large[0]}, ${count}`, large[0]];
}
