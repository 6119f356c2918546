// Making elements. Text only ever enters the page through here, as text nodes.

const XHTML = "http://www.w3.org/1999/xhtml";
const SVG = "http://www.w3.org/2000/svg";

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @param {Element} element
 * @param {Attributes} attributes
 */
export function setAttributes(element, attributes) {
  for (const name in attributes) {
    const value = String(attributes[name]);
    // Even the same value would have the browser work out its style again.
    if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
}

/**
 * In an SVG document, only the namespace makes an element HTML.
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function html(name, attributes = {}, ...children) {
  const element = /** @type {HTMLElementTagNameMap[Name]} */ (
    document.createElementNS(XHTML, name)
  );
  setAttributes(element, attributes);
  element.append(...children);
  return element;
}

/**
 * @template {keyof SVGElementTagNameMap} Name
 * @param {Name} name
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function shape(name, attributes = {}, ...children) {
  const element = document.createElementNS(SVG, name);
  setAttributes(element, attributes);
  element.append(...children);
  return element;
}

/**
 * @param {string} text
 * @param {string} description
 * @param {() => void} action
 */
export function button(text, description, action) {
  const element = html("button", { type: "button", title: description }, text);
  element.addEventListener("click", action);
  return element;
}

/**
 * A button whose text means nothing to a screen reader.
 * @param {string} sign
 * @param {string} description
 * @param {() => void} action
 */
export function signButton(sign, description, action) {
  const element = button(sign, description, action);
  element.setAttribute("aria-label", description);
  return element;
}

/**
 * @param {Element} element
 * @param {boolean} isOn
 */
export function setPressed(element, isOn) {
  setAttributes(element, { "aria-pressed": String(isOn) });
}

/**
 * Something in force, with a button that takes it back.
 * @param {string} text
 * @param {() => void} remove
 */
export function chip(text, remove) {
  const parts = [html("span", {}, text), signButton("×", `Remove: ${text}`, remove)];
  return html("span", { class: "chip" }, ...parts);
}
