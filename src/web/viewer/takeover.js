// Putting the viewer in place of an SVG's static picture.
//
// The SVG may be a document of its own, in a tab or an <object>, or one element among others in a
// page. Then it leaves the page's URL, keyboard and styles alone.

import { html, shape } from "./dom.js";
import { handleKey } from "./keys.js";
import { fromUrl, initialState, toFragment } from "./state.js";
import { PREFERS_DARK } from "./theme.js";
import { Profile } from "./unpack.js";
import { Viewer } from "./viewer.js";

/** In a page, a taller viewer would open on the blank space above its frames. It scrolls instead. */
const USUAL_MAX_HEIGHT = 720;

/**
 * @param {Element} script The running script, which is a child of the SVG.
 * @param {string} css
 */
export function takeOver(script, css) {
  const svg = /** @type {SVGSVGElement} */ (script.closest("svg"));
  const profile = new Profile(JSON.parse(svg.querySelector(".flamesmith-data")?.textContent ?? ""));
  const initial = initialState(profile.data);
  const isDocument = svg === /** @type {Element} */ (document.documentElement);
  const viewer = new Viewer(
    profile,
    (state, isNewStep) => isDocument && remember(toFragment(state, initial), isNewStep),
  );

  if (profile.data.zoom > 0) {
    initial.zoom = viewer.view.tree.idOf(viewer.view.tree.endingOf(profile.data.zoom));
    viewer.show({ ...initial });
  }
  const host = viewer.host(css);
  const holder = shape("foreignObject", { width: "100%", height: "100%" }, host);
  const showViewer = viewerSwitch(svg, holder, isDocument, profile.data.geometry.fixedWidth);
  if (isDocument && window === top) {
    holder.append(
      html("meta", { name: "viewport", content: "width=device-width, initial-scale=1" }),
    );
  }
  svg.append(holder);
  showViewer(true);
  PREFERS_DARK.addEventListener("change", () => viewer.redraw());
  addEventListener("beforeprint", () => showViewer(false));
  addEventListener("afterprint", () => showViewer(true));

  const keyboard = isDocument ? window : host;
  keyboard.addEventListener("keydown", (event) =>
    handleKey(viewer, /** @type {KeyboardEvent} */ (event)),
  );
  if (isDocument) {
    addEventListener("popstate", (event) => {
      const state = fromUrl(location, initial);
      // The theme is the reader's, and no step to go back on. Only a new link has no mark.
      if (event.state) state.theme = viewer.view.state.theme;
      viewer.show(state);
      remember(toFragment(state, initial), false);
    });
    writeHistory(location.href, false);
  }
  followSize(svg, viewer, isDocument);
  if (isDocument && (location.hash || location.search)) viewer.show(fromUrl(location, initial));
}

/**
 * Returns a function that shows the viewer, or the static picture as it was.
 * @param {SVGSVGElement} svg
 * @param {SVGElement} holder
 * @param {boolean} isDocument
 * @param {number | null} fixedWidth
 */
function viewerSwitch(svg, holder, isDocument, fixedWidth) {
  const picture = /** @type {SVGElement} */ (svg.querySelector(".flamesmith-picture"));
  const viewBox = svg.getAttribute("viewBox") ?? "";
  /** @param {boolean} isLive */
  return (isLive) => {
    picture.style.display = isLive ? "none" : "";
    holder.style.display = isLive ? "" : "none";
    svg.setAttribute("role", isLive ? "group" : "img");
    if (isLive) svg.removeAttribute("viewBox");
    else svg.setAttribute("viewBox", viewBox);
    // The width and height attributes stay, because an <object> takes its size from them.
    svg.style.width = isLive && fixedWidth ? `${fixedWidth}px` : "100%";
    svg.style.height = isLive && isDocument ? "100%" : "";
    svg.style.display = "block";
  };
}

/**
 * @param {SVGSVGElement} svg
 * @param {Viewer} viewer
 * @param {boolean} isDocument
 */
function followSize(svg, viewer, isDocument) {
  const { element } = viewer;
  const fit = () => {
    viewer.fit();
    if (viewer.width === 0) return;
    if (!isDocument) svg.style.height = `${element.offsetHeight}px`;
    else if (window !== top) fitFrame(svg, viewer);
  };
  // Changing sizes from within the observer would make it report a loop.
  const observer = new ResizeObserver(() => requestAnimationFrame(fit));
  for (const part of [element, viewer.controls.element, viewer.graph.canvas])
    observer.observe(part);
  const { maxHeight } = viewer.profile.data.geometry;
  if (!isDocument) element.style.maxHeight = `${maxHeight ?? USUAL_MAX_HEIGHT}px`;
  element.classList.toggle("whole-window", isDocument);
  element.classList.toggle("embedded", !isDocument || window !== top);
  fit();
}

/**
 * Asks an <object> for the height that shows every row. In one of a fixed size, the controls make room instead.
 * @param {SVGSVGElement} svg
 * @param {Viewer} viewer
 */
function fitFrame(svg, { element, graph }) {
  element.classList.remove("cramped");
  const parts = Array.from(element.querySelectorAll("header, .axis, .details"));
  const heights = [...parts, graph.canvas].map((part) => part.getBoundingClientRect().height);
  const padding = 2 * Number.parseFloat(getComputedStyle(graph.pane).paddingTop);
  const needed = Math.ceil(heights.reduce((sum, height) => sum + height, padding));
  // With a width of its own, an <object> takes its height from the ratio of these attributes.
  const allowed = Math.min(needed, graph.geometry.maxHeight ?? USUAL_MAX_HEIGHT);
  const height = String(Math.ceil((allowed * Number(svg.getAttribute("width"))) / innerWidth));
  if (svg.getAttribute("height") !== height) svg.setAttribute("height", height);
  element.classList.toggle("cramped", needed > innerHeight + 1 && innerHeight < USUAL_MAX_HEIGHT);
  graph.drawIfNeeded();
}

/**
 * Puts the view in the URL. A picture inside a page adds nothing to that page's history.
 * @param {string} fragment
 * @param {boolean} isNewStep
 */
function remember(fragment, isNewStep) {
  const url = new URL(location.href);
  url.hash = fragment;
  if (url.searchParams.has("s")) url.searchParams.delete("s");
  const isSame = url.href.replace(/#$/, "") === location.href.replace(/#$/, "");
  writeHistory(url.href, isNewStep && !isSame && window === top);
}

/**
 * @param {string} url
 * @param {boolean} isNewStep
 */
function writeHistory(url, isNewStep) {
  try {
    history[isNewStep ? "pushState" : "replaceState"]({ isSeen: true }, "", url);
  } catch {
    // A sandbox or a data: URL has no history to write to. The view still works.
  }
}
