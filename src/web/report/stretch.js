// The one rule for time: what lasts is shared among the stretches that it covers, as in model/timed_sample.rs.

/** @import { Stretch } from "../viewer/axis.js" */
/** @import { Row } from "./model.js" */

/**
 * The part of a row's weight that falls in a stretch.
 * @param {Row} row
 * @param {Stretch} stretch
 */
export function partWithin({ time, length, weight }, { from, to }) {
  if (length === 0) return time >= from && time < to ? weight : 0;
  /** @param {number} end */
  const until = (end) => {
    const elapsed = Math.min(Math.max(end - time, 0), length);
    if (weight === length || elapsed === 0) return elapsed;
    return Number((BigInt(weight) * BigInt(elapsed)) / BigInt(length));
  };
  return until(to) - until(from);
}

/**
 * The parts of some rows that fall in a stretch. Samples count where a row starts.
 * @param {Row[]} rows
 * @param {Stretch} stretch
 */
export function rowsWithin(rows, stretch) {
  const parts = [];
  for (const row of rows) {
    const weight = partWithin(row, stretch);
    if (weight === 0) continue;
    const samples = row.time >= stretch.from ? row.samples : 0;
    parts.push(row.length === 0 ? row : { ...row, weight, samples });
  }
  return parts;
}

/**
 * The weight in each of the equal parts of a stretch, close enough to draw. A long row costs no more
 * than a short one.
 * @param {Row[]} rows
 * @param {Stretch} stretch
 * @param {number} step
 */
export function histogram(rows, { from, to }, step) {
  const count = (to - from) / step;
  const [sums, rateChanges, runChanges] = [0, 0, 0].map(() => new Float64Array(count + 1));
  for (const { time, length, weight } of rows) {
    const first = Math.floor((time - from) / step);
    const last = length > 0 ? Math.floor((time + length - 1 - from) / step) : first;
    if (first === last) {
      sums[first] += weight;
      continue;
    }
    const rate = weight / length;
    sums[first] += rate * (from + (first + 1) * step - time);
    sums[last] += rate * (time + length - from - last * step);
    rateChanges[first + 1] += rate;
    rateChanges[last] -= rate;
    runChanges[first + 1]++;
    runChanges[last]--;
  }
  for (let index = 0, rate = 0, runs = 0; index < count; index++) {
    runs += runChanges[index];
    // Rounding must not leave a trace of weight in a gap.
    rate = runs > 0 ? rate + rateChanges[index] : 0;
    sums[index] += rate * step;
  }
  return sums.subarray(0, count);
}

/**
 * The shortest stretch of whole steps that covers another.
 * @param {Stretch} stretch
 * @param {number} step
 */
export function widened({ from, to }, step) {
  return { from: Math.floor(from / step) * step, to: Math.ceil(to / step) * step };
}
