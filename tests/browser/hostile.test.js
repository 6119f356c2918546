// Hostile names from every reader. A test fails if anything runs or is fetched.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { browserTest, save, svg } from "./harness.js";
import { Report } from "./report.js";

const folder = new URL("../../golden/minimal/", import.meta.url);
const NAMES = JSON.parse(readFileSync(new URL("names.json", folder), "utf8"));

/** In a Java stack trace, a slash ends the name of a module. */
const namesFor = (file) =>
  NAMES.map((name) => (/^(hprof|jstack|jcmd)/.test(file) ? name.replaceAll("/", "|") : name));

const ESCAPES = {
  bin: (name) => name.padEnd(64, "_"),
  json: (name) => JSON.stringify(name).slice(1, -1),
  xml: (name) => name.replace(/[<&"]/g, (mark) => `&#${mark.charCodeAt(0)};`),
  html: (name) => name.replace(/['\\]/g, "\\$&"),
  csv: (name) => name.replaceAll('"', '""'),
};

function filled(file, name) {
  const extension = file.split(".")[1];
  const [encoding, mark] = extension === "bin" ? ["latin1", "~".repeat(64)] : ["utf8", "§"];
  const template = readFileSync(new URL(file, folder), encoding);
  return Buffer.from(template.split(mark).join(ESCAPES[extension]?.(name) ?? name), encoding);
}

/** The path of an input for each name, with the side files that a ctracer trace needs. */
function inputsOf(file) {
  if (file === "svg") return [fileURLToPath(save(svg("", ...inputsOf("folded.txt"))))];
  return namesFor(file).map((name) => {
    const path = fileURLToPath(save(filled(file, name), "input"));
    for (const side of ["fields", "functions"])
      writeFileSync(`${path}.${side}`, filled(`ostra.${side}`, name));
    return path;
  });
}

async function assertNoMarkup(page) {
  assert.equal(await page.locator("img, injected, [onload], [onerror]").count(), 0);
}

const files = readdirSync(folder).filter((file) => !/^names\.|\.fields$|\.functions$/.test(file));

for (const file of [...files, "svg"]) {
  browserTest(
    `names from ${file} show as typed, and nothing else happens`,
    async (picture, page) => {
      const inputs = inputsOf(file);
      await picture.open("", "-q", "--width=1000", ...inputs);
      const shown = new Set();
      for (const { x, y, width } of await picture.frames()) {
        await page.mouse.move(x + width / 2, y + 7);
        shown.add(await picture.text(".tooltip .name"));
      }
      const typed = namesFor(file).map((name) => name.replace(/\p{Cc}/gu, "\uFFFD"));
      const lacking = (text) => typed.filter((name) => !text.includes(name));
      assert.deepEqual(lacking([...shown].join()), []);
      await assertNoMarkup(page);

      const report = await Report.open(page, "", "-q", ...inputs);
      await report.tab("Functions");
      assert.deepEqual(lacking((await report.rows()).join()), []);
      await page.locator(".rows > div").first().click();
      for (const key of "12345678") {
        await assertNoMarkup(page);
        await picture.keys(key);
      }
    },
  );
}
