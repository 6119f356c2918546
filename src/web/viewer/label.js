// What a frame's label is, by the rules of label/fitting.rs and names/shorten/common.rs.

/** @import { Profile } from "./unpack.js" */

const MAX_COMMON_WORDS = 3;
const LEAST_REST = 3;

/**
 * The longest step of a name that fits in `room` columns, or else the part of the shortest that sets it apart.
 * @param {Profile} profile
 * @param {number} name
 * @param {number} room
 */
export function fitLabel(profile, name, room) {
  let label = "";
  for (let step = 0; ; step++) {
    const shorter = profile.shortened(name, step);
    if (!shorter) break;
    label = shorter;
    if (fittingStart(profile, label, room) === label) return label;
  }
  const { minCutColumns, minTwiceCutColumns } = profile.data.geometry;
  if (!label || room < minCutColumns) return "";
  /** @param {string} text */
  const cut = (text) => `${fittingStart(profile, text, room - 1)}…`;
  const [first, last] = commonLengths(profile, label);
  if (last === 0 || room > last + minCutColumns) return cut(label);
  const rest = [first, last]
    .map((start) => label.slice(start))
    .find((rest) => fittingStart(profile, rest, room - 1) === rest);
  return rest ? `…${rest}` : cut((room < minTwiceCutColumns ? "" : "…") + label.slice(last));
}

/**
 * The lengths of the shortest and the longest start that a label shares with others.
 * @param {Profile} profile
 * @param {string} label
 */
function commonLengths({ commonStarts }, label) {
  const end = Math.min(label.search(/[^\w.:$]|$/), label.length - LEAST_REST + 1);
  const firstLetter = label.search(/[a-z\d]|$/i);
  const lengths = [];
  for (const { index } of label
    .slice(0, end)
    .matchAll(/(?<=[_:$])[a-zA-Z\d]|(?<=\.)[A-Z\d]|(?<=[a-z\d])[A-Z]/g)) {
    if (index < firstLetter + 2) continue;
    if (lengths.length === MAX_COMMON_WORDS || !commonStarts.has(label.slice(0, index))) break;
    lengths.push(index);
  }
  return [lengths[0] ?? 0, lengths.at(-1) ?? 0];
}

/** @param {string} text */
export function isAscii(text) {
  return /^[ -~]*$/.test(text);
}

/**
 * @param {Profile} profile
 * @param {string} text
 * @param {number} room
 */
function fittingStart(profile, text, room) {
  if (isAscii(text)) return text.slice(0, room);
  let [start, used] = ["", 0];
  for (const character of text) {
    used += profile.columnsOf(character);
    if (used > room) break;
    start += character;
  }
  return start;
}

/**
 * The first of some labels that fits, or else the start of the last.
 * @param {Profile} profile
 * @param {string[]} labels
 * @param {number} room
 */
export function chooseLabel(profile, labels, room) {
  const fitting = labels.find((label) => fittingStart(profile, label, room) === label);
  if (fitting || room < profile.data.geometry.minCutColumns) return fitting ?? "";
  return `${fittingStart(profile, labels[labels.length - 1], room - 1)}…`;
}
