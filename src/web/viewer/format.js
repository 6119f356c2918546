// Weights and shares as people read them, by the rules of label/values.rs.

/** @import { Unit } from "./unpack.js" */

/** Beyond 2^53, as with weights that have many decimals, sums are right to this many digits. */
const SURE_DIGITS = 12;

/**
 * `1.2 s`, `34 MiB` or `1,204 objects`.
 * @param {number} weight
 * @param {Unit} unit
 */
export function formatWeight(weight, unit) {
  if (unit.multiples.length === 0) {
    const number = formatExact(weight, unit);
    return `${number} ${number === "1" ? unit.singular : unit.plural}`;
  }
  const amount = (weight * Number(unit.quantum)) / 10 ** unit.scale;
  const [size, name] = unit.multiples.findLast(([size]) => amount >= size) ?? unit.multiples[0];
  const value = amount / size;
  return `${formatNumber(value, Number(value < 100) + Number(value < 10))} ${name}`;
}

/**
 * A weight as a number of its units, with all the digits that are known.
 * @param {number} weight
 * @param {Unit} unit
 */
export function formatExact(weight, unit) {
  const digits = BigInt(weight) * BigInt(unit.quantum);
  const unsure = Number.isSafeInteger(weight) ? 0 : `${digits}`.length - SURE_DIGITS;
  const step = 10n ** BigInt(Math.max(unsure, unit.scale - (unit.decimals ?? unit.scale)));
  return withSeparators(decimal(((digits + step / 2n) / step) * step, unit.scale));
}

/**
 * Whether one sum of weights is less than another, and not just rounded differently.
 * @param {number} part
 * @param {number} whole
 */
export function isLess(part, whole) {
  return part < whole * (whole > Number.MAX_SAFE_INTEGER ? 1 - 10 ** -SURE_DIGITS : 1);
}

/**
 * A place on an axis, with more digits than a weight needs.
 * @param {number} weight
 * @param {Unit} unit
 */
export function formatPosition(weight, unit) {
  const [size, name] =
    unit.multiples.findLast(([size]) => weight >= size) ?? unit.multiples[0] ?? [];
  return size
    ? `${formatNumber(weight / size, size < 1e9 ? 3 : 6)} ${name}`
    : formatExact(weight, unit);
}

/**
 * A number that is not negative, with at most so many decimals.
 * @param {number} value
 * @param {number} decimals
 */
export function formatNumber(value, decimals) {
  return withSeparators(rounded(value, decimals));
}

/**
 * A share, with enough digits that a small one is not 0% and a large one is not 100%.
 * @param {number} part
 * @param {number} whole
 */
export function formatPercent(part, whole) {
  const percent = whole > 0 ? (part / whole) * 100 : 0;
  const decimals = percent > 0 && percent < 0.1 ? 1 - Math.floor(Math.log10(percent)) : 2;
  const text = rounded(percent, Math.min(decimals, 30));
  return text === "100" && isLess(part, whole) ? ">99.99%" : `${text}%`;
}

/** @param {number} count */
export function formatCount(count) {
  return withSeparators(String(count));
}

/**
 * @param {number} value
 * @param {number} decimals
 */
function rounded(value, decimals) {
  return decimal(BigInt(Math.round(value * 10 ** decimals)), decimals);
}

/**
 * `digits / 10^scale`, with no trailing zeros.
 * @param {bigint} digits
 * @param {number} scale
 */
function decimal(digits, scale) {
  const text = String(digits).padStart(scale + 1, "0");
  const point = text.length - scale;
  return `${text.slice(0, point)}.${text.slice(point)}`.replace(/\.?0*$/, "");
}

/** @param {string} number */
function withSeparators(number) {
  return number.replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
}

/**
 * A share of a metric, with the decimals that its samples support.
 * @param {number} part
 * @param {number} whole
 * @param {Unit} unit
 */
export function formatShare(part, whole, { shareDecimals = null }) {
  return shareDecimals === null
    ? formatPercent(part, whole)
    : formatSampledPercent(part, whole, shareDecimals);
}

/**
 * A share with at most so many decimals.
 * @param {number} part
 * @param {number} whole
 * @param {number} decimals
 */
export function formatSampledPercent(part, whole, decimals) {
  const [percent, step] = [whole > 0 ? (100 * part) / whole : 0, 10 ** -decimals];
  if (part > 0 && percent < step / 2) return `<${rounded(step, decimals)}%`;
  if (isLess(part, whole) && percent >= 100 - step / 2) return `>${rounded(100 - step, decimals)}%`;
  return `${rounded(percent, decimals)}%`;
}
