// Light or dark: which one a choice comes to, and its colours for a style sheet.

/** @import { Colors } from "./unpack.js" */

export const PREFERS_DARK = matchMedia("(prefers-color-scheme: dark)");

/** @param {string} theme `light`, `dark` or `auto`. */
export function modeOf(theme) {
  return theme === "dark" || (theme === "auto" && PREFERS_DARK.matches) ? "dark" : "light";
}

/**
 * @param {HTMLElement} element
 * @param {"light" | "dark"} mode
 * @param {Colors} colors
 */
export function applyColors({ style }, mode, colors) {
  style.colorScheme = mode;
  for (const name of /** @type {const} */ (["background", "text", "muted"]))
    style.setProperty(`--${name}`, colors[name]);
}
