// Drawing pictures with the command, and driving them in a browser as a reader would.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

export const project = fileURLToPath(new URL("../..", import.meta.url));
export const flamesmith = process.env.FLAMESMITH ?? join(project, "target/debug/flamesmith");
const folder = mkdtempSync(join(tmpdir(), "flamesmith-"));
/** With BROWSER=firefox, it is the system's own, driven through WebDriver BiDi. */
export const isFirefox = process.env.BROWSER === "firefox";
const [variable, ...programs] = isFirefox
  ? ["FIREFOX", "firefox-esr", "firefox"]
  : ["CHROMIUM", "chromium"];
const onPath = process.env.PATH.split(delimiter).flatMap((place) =>
  programs.map((name) => join(place, name)),
);
const executablePath = process.env[variable] ?? onPath.find((path) => existsSync(path));
assert(executablePath, `put ${programs[0]} on PATH, or name it in ${variable}`);
export const browser = await (isFirefox
  ? firefox.launch({ executablePath, channel: "moz-firefox" })
  : chromium.launch({ executablePath }));
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export const STACKS = `main 10
main;parse;lex 20
main;parse;walk;walk;alloc 10
main;emit;alloc 25
main;emit;Write_[k] 15
idle 20
`;

/** The SVG of `input`, or of the files among `flags` if there is none. */
export function svg(input, ...flags) {
  return execFileSync(flamesmith, flags, {
    input,
    cwd: project,
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
}

let files = 0;

/** Saves a text and returns its URL. */
export function save(text, extension = "svg") {
  const path = join(folder, `${files++}.${extension}`);
  writeFileSync(path, text);
  return pathToFileURL(path).href;
}

/** A test that also fails on any console message, dialog or request for something but a file. */
export function browserTest(name, body, options = {}) {
  test(name, async () => {
    const permissions = ["clipboard-read", "clipboard-write"];
    const context = await browser.newContext({
      viewport: { width: 1020, height: 600 },
      ...(isFirefox ? {} : { permissions, offline: true }),
      ...options,
    });
    context.setDefaultTimeout(10_000);
    const page = await context.newPage();
    const problems = [];
    page.on("console", (message) => problems.push(message.text()));
    page.on("pageerror", (error) => problems.push(error.stack));
    page.on("dialog", (dialog) => problems.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
    page.on(
      "request",
      (request) =>
        /^(file:.*\/\d+\.(svg|html)|blob:)/.test(request.url()) || problems.push(request.url()),
    );
    try {
      await body(new Picture(page, page), page);
    } finally {
      await context.close();
    }
    assert.deepEqual(problems, []);
  });
}

/** One viewer: in a page, in a frame, or under a locator. */
export class Picture {
  constructor(page, scope) {
    this.page = page;
    this.scope = scope;
  }

  async open(input = STACKS, ...flags) {
    await this.page.goto(save(svg(input, ...flags)));
  }

  find(selector) {
    return this.scope.locator(`.viewer ${selector}`);
  }

  text(selector) {
    return this.find(selector).textContent();
  }

  press(name) {
    return this.scope.getByRole("button", { name, exact: true }).click();
  }

  async keys(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async search(pattern) {
    await this.find("input").click();
    await this.page.keyboard.type(pattern);
  }

  /** The labelled frames, row by row from the top. */
  async frames() {
    const frames = await this.find(".labelled rect").evaluateAll((rects) =>
      rects.map((rect) => {
        const { x, y, width } = rect.getBoundingClientRect();
        const [fill, faded] = [
          rect.getAttribute("fill"),
          rect.getAttribute("fill-opacity") !== "1",
        ];
        return { label: rect.nextSibling.textContent, x, y, width, fill, faded };
      }),
    );
    return frames.sort((a, b) => a.y - b.y || a.x - b.x);
  }

  async frame(label) {
    const frame = (await this.frames()).find((frame) => frame.label === label);
    assert(frame, `no frame is labelled ${label}`);
    return frame;
  }

  /** The labels as text: a space between neighbours, a slash between rows. */
  async rows() {
    const frames = await this.frames();
    return frames
      .map(
        ({ label, y }, index) =>
          (index === 0 ? "" : y === frames[index - 1].y ? " " : " / ") + label,
      )
      .join("");
  }

  async centre(label) {
    const frame = await this.frame(label);
    // In an <object>, frames know only their place in its window.
    const origin = (await (await this.scope.frameElement?.())?.boundingBox()) ?? { x: 0, y: 0 };
    return [origin.x + frame.x + frame.width / 2, origin.y + frame.y + 7];
  }

  async hover(label) {
    await this.page.mouse.move(...(await this.centre(label)));
  }

  /** Clicks a frame, then takes the pointer off the picture. */
  async click(label) {
    await this.page.mouse.click(...(await this.centre(label)));
    await this.page.mouse.move(1, 1);
  }

  /** Waits until what has been done is painted. */
  settle() {
    return this.page.evaluate(async () => {
      for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    });
  }

  /** Unlike `page.url()`, this cannot lag behind the page. */
  address() {
    return this.page.evaluate(() => location.href);
  }
}

/** A test on a file of the corpus, which it gets the path of. */
export function corpusTest(name, file, body, options) {
  const corpus = process.env.FLAMESMITH_CORPUS;
  if (corpus)
    browserTest(name, (picture, page) => body(`${corpus}/${file}`, picture, page), options);
  else test(name, { skip: "FLAMESMITH_CORPUS is not set" });
}
