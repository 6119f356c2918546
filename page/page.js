// The page around the module. All that it shows follows from one choice, which changes only once it has been drawn.

/**
 * @typedef {object} Choice
 * @property {File[]} profiles One profile, or a baseline and then a profile.
 * @property {File[]} names Source maps and ProGuard mappings.
 * @property {string} metric
 * @property {string} own
 * @property {string} view The name of the output on show.
 *
 * @typedef {{ text: string, hint?: string }} Message
 * @typedef {{ error?: Message, warnings: Message[], metrics: string[], bytes: Uint8Array<ArrayBuffer> }} Reply
 */

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
/** @param {string} selector */
const findAll = (selector) =>
  /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector));
/** @param {string} selector */
const field = (selector) => /** @type {HTMLInputElement} */ (find(selector));
/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 */
const create = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** @param {string} base64 */
function decode(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

const workerUrl = URL.createObjectURL(
  new Blob([find("#worker").textContent], { type: "text/javascript" }),
);

async function compile() {
  const module = await WebAssembly.compile(decode(find("#unpacker").textContent));
  const worker = new Worker(workerUrl);
  worker.postMessage({ module, files: [new Blob([decode(find("#module").textContent)])] });
  /** @type {Reply} */
  const { bytes } = await new Promise((resolve) => {
    worker.onmessage = ({ data }) => "progress" in data || resolve(data);
  });
  worker.terminate();
  return WebAssembly.compile(bytes);
}
const compiled = compile();

/** @type {Choice} */
const NOTHING = { profiles: [], names: [], metric: "", own: "", view: "graph.svg" };
let chosen = NOTHING;
let cancel = () => {};

/** @param {File} file */
const isSourceMap = (file) => file.name.endsWith(".map");
/** @param {File} file */
const isForNames = (file) => isSourceMap(file) || /mapping.*\.txt$/i.test(file.name);

/**
 * Makes an output in a worker, and shows its messages. It gives nothing if it fails or is cancelled.
 * @param {Choice} choice
 * @param {string} output
 * @returns {Promise<Reply | undefined>}
 */
async function make({ profiles, names, metric, own }, output) {
  const module = await compiled;
  const files = [...profiles, ...names];
  /** @param {File} file */
  const named = (file) => [files.indexOf(file) + 1, file.name];
  const request = JSON.stringify({
    profile: named(profiles[profiles.length - 1]),
    baseline: profiles.length > 1 ? named(profiles[0]) : null,
    sourceMaps: names.filter(isSourceMap).map(named),
    mappings: names.filter((file) => !isSourceMap(file)).map(named),
    metric: metric || null,
    own: own || null,
    output,
  });
  cancel();
  const worker = new Worker(workerUrl);
  find("#working").hidden = false;
  find("progress").removeAttribute("value");
  return new Promise((resolve) => {
    /** @param {Reply} [reply] */
    const finish = (reply) => {
      worker.terminate();
      find("#working").hidden = true;
      if (reply)
        tell(reply.error ? [reply.error] : reply.warnings, reply.error ? "error" : "warning");
      resolve(reply?.error ? undefined : reply);
    };
    cancel = finish;
    worker.onmessage = ({ data }) =>
      "progress" in data ? find("progress").setAttribute("value", data.progress) : finish(data);
    worker.postMessage({ module, files: [new Blob([request]), ...files] });
  });
}

/**
 * @param {Message[]} messages
 * @param {"error" | "warning"} kind
 */
function tell(messages, kind) {
  const lines = messages.flatMap(({ text, hint }) => [
    create("p", { className: kind, textContent: `${kind}: ${text}` }),
    ...(hint ? [create("p", { className: "quiet", textContent: `hint: ${hint}` })] : []),
  ]);
  find("#messages").replaceChildren(...lines);
}

/** @param {Partial<Choice>} change */
async function choose(change) {
  const choice = { ...chosen, ...change };
  if (choice.profiles.length === 0) {
    cancel();
    tell([], "warning");
    chosen = { ...NOTHING, names: choice.names };
  } else {
    const reply = await make(choice, choice.view);
    if (reply) {
      chosen = choice;
      showOutput(reply);
    }
  }
  showChoice();
}

/** @param {Reply} reply */
function showOutput({ bytes, metrics }) {
  URL.revokeObjectURL(document.querySelector("iframe")?.src.split("#")[0] ?? "");
  const isReport = chosen.view.endsWith(".html");
  const url = URL.createObjectURL(
    new Blob([bytes], { type: isReport ? "text/html" : "image/svg+xml" }),
  );
  // The report follows the system's theme by itself, but a picture is light unless its link says so.
  const isDark = !isReport && matchMedia("(prefers-color-scheme: dark)").matches;
  const src = url + (isDark ? "#theme=dark" : "");
  // A new frame adds nothing to the history.
  find("main").replaceChildren(
    create("iframe", { src, title: isReport ? "Report" : "Flame graph" }),
  );
  const options = metrics.toSorted().map((name) => new Option(name, name, name === metrics[0]));
  find("#metric").replaceChildren(...options);
}

function showChoice() {
  const { profiles, names, own, view } = chosen;
  const isEmpty = profiles.length === 0;
  document.body.classList.toggle("empty", isEmpty);
  for (const element of findAll("#start, #examples")) element.hidden = !isEmpty;
  for (const element of findAll("#save, nav, footer")) element.hidden = isEmpty;
  for (const button of findAll("[data-view]"))
    button.ariaPressed = String(button.dataset.view === view);
  for (const option of document.querySelectorAll("option"))
    option.selected = option.defaultSelected;
  find("#swap").hidden = profiles.length < 2;
  find("#choose").textContent = isEmpty ? "Choose a profile" : "Compare with a newer one";
  field("#own").value = own;
  find("#command").textContent = command(chosen);
  const sides = profiles.length > 1 ? ["Before: ", "After: "] : [];
  find("#files").replaceChildren(
    ...[...profiles, ...names].map((file, index) => chip(file, sides[index])),
  );
}

/** @param {File} file */
function chip(file, side = "") {
  /** @param {File[]} files */
  const without = (files) => files.filter((other) => other !== file);
  const onclick = async () => {
    await choose({ profiles: without(chosen.profiles), names: without(chosen.names) });
    find("#choose").focus();
  };
  const item = create("li", { textContent: side + file.name });
  item.append(create("button", { textContent: "×", ariaLabel: `Remove ${file.name}`, onclick }));
  return item;
}

/**
 * The command that makes the same, in a folder that has the files.
 * @param {Choice} choice
 */
function command({ profiles, names, metric, own, view }) {
  const paths = profiles.map(({ name }) => name.replace(/^-/, "./-"));
  const words = [
    "flamesmith",
    paths.pop(),
    ...paths.map((path) => `--baseline=${path}`),
    metric && `--metric=${metric}`,
    own && `--own=${own}`,
    names.some(isSourceMap) && "--source-maps=.",
    ...names.map((file) => !isSourceMap(file) && `--proguard-mapping=${file.name}`),
    "-o",
    view,
  ];
  /** @param {string} word */
  const quoted = (word) =>
    /^[\w./=:+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  return words.flatMap((word) => (word ? quoted(word) : [])).join(" ");
}

/**
 * A second profile is compared with the first, and a third takes the second's place.
 * @param {File[]} files
 */
function add(files, areForNames = false) {
  const names = files.filter((file) => areForNames || isForNames(file));
  const added = files.filter((file) => !names.includes(file));
  if (added.length > 2) {
    return tell(
      [{ text: "the page compares two profiles at most", hint: "the command adds up any number" }],
      "error",
    );
  }
  const kept = added.length === 0 ? chosen.profiles : chosen.profiles.slice(0, 2 - added.length);
  const metric = kept.length > 0 ? chosen.metric : "";
  choose({ profiles: [...kept, ...added], names: [...chosen.names, ...names], metric });
}

/** @param {string} name */
async function save(name) {
  const reply = await make(chosen, name);
  if (!reply) return;
  const href = URL.createObjectURL(new Blob([reply.bytes]));
  create("a", { href, download: name }).click();
  // The browser needs the address until the download has begun.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {Window} target */
function takeDrops(target) {
  target.addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  target.addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  target.addEventListener("drop", (event) => {
    event.preventDefault();
    document.body.classList.remove("dropping");
    add(Array.from(event.dataTransfer?.files ?? []));
  });
}

takeDrops(window);
// Events over the picture stay in its frame, which a page on disk may not look into.
find("main").addEventListener(
  "load",
  () => {
    const frame = document.querySelector("iframe")?.contentDocument?.defaultView;
    if (frame) takeDrops(frame);
  },
  { capture: true },
);
addEventListener("paste", ({ target, clipboardData }) => {
  if (target instanceof HTMLInputElement || !clipboardData) return;
  const { files } = clipboardData;
  add(
    files.length > 0
      ? Array.from(files)
      : [new File([clipboardData.getData("text")], "pasted.txt")],
  );
});
for (const [button, picker] of [
  [find("#choose"), field("#profiles")],
  [find("#add-names"), field("#names")],
]) {
  const input = /** @type {HTMLInputElement} */ (picker);
  button.onclick = () => input.click();
  input.onchange = () => {
    add(Array.from(input.files ?? []), input.id === "names");
    input.value = "";
  };
}
for (const button of findAll("[data-bytes]")) {
  const { name = "", bytes = "" } = button.dataset;
  button.onclick = () => add([new File([decode(bytes)], name)]);
}
for (const button of findAll("[data-view]"))
  button.onclick = () => choose({ view: button.dataset.view });
for (const button of findAll("[data-save]")) button.onclick = () => save(button.dataset.save ?? "");
find("#metric").onchange = () => choose({ metric: field("#metric").value });
find("#own").onchange = () => choose({ own: field("#own").value });
find("#swap").onclick = () => choose({ profiles: chosen.profiles.toReversed() });
find("#cancel").onclick = () => cancel();
find("#copy").onclick = () => navigator.clipboard.writeText(command(chosen));
showChoice();
