// Where the reader is in the report, and its form in a URL. Saved links depend on that form.

/** Each is a key of the fragment. They differ from the viewer's keys, which follow them. */
const EMPTY_ROUTE = {
  view: "",
  metric: "",
  process: "",
  thread: "",
  /** Two numbers of nanoseconds, joined by `-`. */
  during: "",
  object: "",
  library: "",
  package: "",
  function: "",
  /** How weights are shown: `count`, `amount`, or else as percentages. */
  as: "",
  theme: "",
  /** A column, after `+` if the least is first. */
  sort: "",
  find: "",
  merged: "",
  call: "",
  field: "",
  /** The heading of the overview's column that lists all its parts. */
  open: "",
};

/** @typedef {typeof EMPTY_ROUTE & { viewer: string }} Route */

const ROUTE_KEYS = /** @type {(keyof typeof EMPTY_ROUTE)[]} */ (Object.keys(EMPTY_ROUTE));

/**
 * @param {string} fragment
 * @returns {Route}
 */
export function parseRoute(fragment) {
  const parameters = new URLSearchParams(fragment.replace(/^#/, ""));
  const route = { ...EMPTY_ROUTE };
  for (const key of ROUTE_KEYS) {
    route[key] = parameters.get(key) ?? "";
    parameters.delete(key);
  }
  return { ...route, viewer: parameters.toString() };
}

/** @param {Route} route */
export function routeFragment(route) {
  const own = new URLSearchParams(
    ROUTE_KEYS.filter((key) => route[key]).map((key) => [key, route[key]]),
  );
  return `#${[own.toString(), route.viewer].filter(Boolean).join("&")}`;
}
