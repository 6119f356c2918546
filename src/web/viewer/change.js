// How much a frame of a comparison has changed, by the rules of layout/change.rs.

import { formatPercent, formatWeight } from "./format.js";

/** @import { Unit } from "./unpack.js" */

/**
 * @typedef {{ before: number, after: number }} Sides
 */

/**
 * @typedef {object} Yardstick
 * @property {boolean} isTested
 * @property {number} factor
 * @property {[number, number] | null} sampleWeights
 * @property {number} noiseDeviations
 * @property {number} runVariance
 * @property {[before: number, after: number]} whole
 * @property {boolean} isWholeNoise
 */

/**
 * The change as a share of the weight before. It is infinite for a frame that is new.
 * @param {Sides} sides
 * @param {Yardstick} yardstick
 */
function growthOf({ before, after }, { factor }) {
  const growth = after / (before * factor) - 1;
  return Math.abs(growth) >= 1e-12 ? growth : 0;
}

/**
 * @param {Sides} sides
 * @param {Yardstick} yardstick
 */
export function isNoise(sides, yardstick) {
  const { factor, sampleWeights, noiseDeviations, runVariance, whole } = yardstick;
  if (!sampleWeights || growthOf(sides, yardstick) === 0) return false;
  if (sides.before === whole[0] && sides.after === whole[1]) return yardstick.isWholeNoise;
  const [before, after] = [sides.before * factor, sides.after];
  const variance =
    before * factor * sampleWeights[0] +
    after * sampleWeights[1] +
    runVariance * ((before + after) / 2) ** 2;
  return Math.abs(after - before) < noiseDeviations * Math.sqrt(variance);
}

/**
 * @param {Sides} sides
 * @param {Yardstick} yardstick
 * @param {number[]} thresholds
 */
export function levelOf(sides, yardstick, thresholds) {
  const growth = growthOf(sides, yardstick);
  if (growth === 0 || isNoise(sides, yardstick)) return 0;
  const passed = thresholds.filter((threshold) => Math.abs(growth) >= threshold).length;
  return Math.sign(growth) * (sides.before && sides.after ? 1 + passed : thresholds.length + 2);
}

/**
 * `+12%`, `new`, `gone` or `no change`.
 * @param {Sides} sides
 * @param {Yardstick} yardstick
 */
export function formatGrowth(sides, yardstick) {
  const growth = growthOf(sides, yardstick);
  if (growth === 0) return "no change";
  if (!sides.before || !sides.after) return sides.after ? "new" : "gone";
  return `${growth < 0 ? "−" : "+"}${formatPercent(Math.abs(growth), 1).replace(">", "")}`;
}

/**
 * The weights before and after, and the change.
 * @param {Sides} sides
 * @param {Yardstick} yardstick
 * @param {Unit} unit
 */
export function formatChange(sides, yardstick, unit) {
  const before = formatWeight(Math.round(sides.before * yardstick.factor), unit);
  const isUntested = !yardstick.isTested && growthOf(sides, yardstick) !== 0;
  const doubt = isNoise(sides, yardstick) ? ", within noise" : isUntested ? ", untested" : "";
  return [`${before} → ${formatWeight(sides.after, unit)}`, formatGrowth(sides, yardstick) + doubt];
}
