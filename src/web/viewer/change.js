// How much a frame of a comparison has changed, by the rules of label/change.rs.

import { formatPercent, formatWeight } from "./format.js";

/** @import { Unit } from "./unpack.js" */

/**
 * @typedef {{ before: number, after: number }} Sides
 */

/**
 * @typedef {object} ChangeScale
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
 * @param {ChangeScale} changeScale
 */
function growthOf({ before, after }, { factor }) {
  const growth = after / (before * factor) - 1;
  return Math.abs(growth) >= 1e-12 ? growth : 0;
}

/**
 * @param {Sides} sides
 * @param {ChangeScale} changeScale
 */
export function isNoise(sides, changeScale) {
  const { factor, sampleWeights, noiseDeviations, runVariance, whole } = changeScale;
  if (!sampleWeights || growthOf(sides, changeScale) === 0) return false;
  if (sides.before === whole[0] && sides.after === whole[1]) return changeScale.isWholeNoise;
  const [before, after] = [sides.before * factor, sides.after];
  const variance =
    before * factor * sampleWeights[0] +
    after * sampleWeights[1] +
    runVariance * ((before + after) / 2) ** 2;
  return Math.abs(after - before) < noiseDeviations * Math.sqrt(variance);
}

/**
 * @param {Sides} sides
 * @param {ChangeScale} changeScale
 * @param {number[]} thresholds
 */
export function levelOf(sides, changeScale, thresholds) {
  const growth = growthOf(sides, changeScale);
  if (growth === 0 || isNoise(sides, changeScale)) return 0;
  const passed = thresholds.filter((threshold) => Math.abs(growth) >= threshold).length;
  return Math.sign(growth) * (sides.before && sides.after ? 1 + passed : thresholds.length + 2);
}

/**
 * `+12%`, `new`, `gone` or `no change`.
 * @param {Sides} sides
 * @param {ChangeScale} changeScale
 */
export function formatGrowth(sides, changeScale) {
  const growth = growthOf(sides, changeScale);
  if (growth === 0) return "no change";
  if (!sides.before || !sides.after) return sides.after ? "new" : "gone";
  return `${growth < 0 ? "−" : "+"}${formatPercent(Math.abs(growth), 1).replace(">", "")}`;
}

/**
 * The weights before and after, and the change.
 * @param {Sides} sides
 * @param {ChangeScale} changeScale
 * @param {Unit} unit
 */
export function formatChange(sides, changeScale, unit) {
  const before = formatWeight(Math.round(sides.before * changeScale.factor), unit);
  const isUntested = !changeScale.isTested && growthOf(sides, changeScale) !== 0;
  const doubt = isNoise(sides, changeScale) ? ", within noise" : isUntested ? ", untested" : "";
  return [
    `${before} → ${formatWeight(sides.after, unit)}`,
    formatGrowth(sides, changeScale) + doubt,
  ];
}
