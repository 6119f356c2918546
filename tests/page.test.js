// The web page, as `page/build` leaves it. Whatever it makes has to be the command's, byte for byte.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, dirname, join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import { browser, flamesmith, isFirefox, project, STACKS, save } from "./browser/harness.js";

const file = join(project, "target/site/index.html");
const html = readFileSync(file);
const gallery = join(project, "golden/gallery");
const served = [];
const server = createServer((request, response) => {
  served.push(request.url);
  response.setHeader("Content-Type", "text/html").end(html);
}).listen(0, "127.0.0.1");
await once(server, "listening");
after(() => server.close());
const places = {
  disk: pathToFileURL(file).href,
  server: `http://127.0.0.1:${server.address().port}/`,
};

const written = (text, extension) => fileURLToPath(save(text, extension));
const command = (cwd, ...words) =>
  execFileSync(flamesmith, ["-q", ...words], { cwd, maxBuffer: 1 << 28 });

/** A test that also fails on any error in the page, or any request but that for the page. */
function pageTest(name, body, place = "disk", options = {}) {
  test(name, async (t) => {
    const context = await browser.newContext(options);
    t.after(() => context.close());
    context.setDefaultTimeout(20_000);
    const [page, problems] = [await context.newPage(), []];
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    page.on("pageerror", (error) => problems.push(error.stack));
    await page.goto(places[place]);
    page.on(
      "request",
      (request) => /^(blob|data):/.test(request.url()) || problems.push(request.url()),
    );
    await page.evaluate(() => {
      const { createObjectURL } = URL;
      window.made = [];
      URL.createObjectURL = (blob) => window.made.push(blob) && createObjectURL(blob);
      HTMLAnchorElement.prototype.click = () => {};
    });
    await body(page, problems);
    assert.deepEqual(problems, []);
  });
}

/** The bytes that the page shows or saves after an action. */
async function made(page, act) {
  await page.evaluate(() => window.made.splice(0));
  await act();
  const base64 = await page.evaluate(async () => {
    while (window.made.length === 0) {
      await new Promise((resolve) => setTimeout(resolve, 20));
      const error = document.querySelector("#working[hidden] ~ * .error");
      if (error && window.made.length === 0) throw new Error(error.textContent);
    }
    const reader = new FileReader();
    reader.readAsDataURL(window.made[0]);
    await new Promise((resolve) => reader.addEventListener("load", resolve));
    return reader.result.split(",")[1];
  });
  return Buffer.from(base64, "base64");
}

function drop(page, ...paths) {
  const files = paths.map((path) => [basename(path), readFileSync(path).toString("base64")]);
  return page.evaluate((files) => {
    document.querySelector("#messages").replaceChildren();
    const dataTransfer = new DataTransfer();
    for (const [name, base64] of files) {
      dataTransfer.items.add(
        new File([Uint8Array.from(atob(base64), (it) => it.charCodeAt(0))], name),
      );
    }
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
  }, files);
}

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const assertSame = (actual, expected, what) => assert(actual.equals(expected), `${what} differs`);

/** Runs the command that the page offers to copy. */
async function offered(page, cwd) {
  const line = (await page.locator("#command").textContent()).replace(
    /^flamesmith (.*) -o graph.svg$/,
    '"$0" -q $1',
  );
  return execFileSync("sh", ["-c", line, flamesmith], { cwd, input: "" });
}

test("the download is at most 2.5 MB", () => assert(gzipSync(html).length <= 2_500_000));

pageTest("an example can be opened and saved by keyboard", async (page) => {
  const tabTo = async (name) => {
    for (let tabs = 0; (await page.evaluate(() => document.activeElement.textContent)) !== name; ) {
      assert(tabs++ < 30, `Tab does not reach ${name}`);
      await page.keyboard.press("Tab");
    }
  };
  await tabTo("Go");
  const picture = await made(page, () => page.keyboard.press("Enter"));
  assertSame(picture, command(gallery, "go.pb.gz"), "the picture");
  await page.getByRole("button", { name: "SVG", exact: true }).focus();
  await tabTo("Folded");
  const stacks = await made(page, () => page.keyboard.press("Enter"));
  assertSame(stacks, command(gallery, "go.pb.gz", "--to=folded"), "the stacks");
});

for (const place of Object.keys(places)) {
  pageTest(
    `from the ${place}, each gallery input gives the command's bytes`,
    async (page) => {
      const inputs = readdirSync(gallery).filter((name) => /\.(gz|xz)$/.test(name));
      assert(inputs.length > 6);
      for (const name of inputs) {
        assertSame(
          await made(page, () => drop(page, join(gallery, name))),
          command(gallery, name),
          name,
        );
        await press(page, `Remove ${name}`);
      }
      assert(served.every((path) => path === "/"));
    },
    place,
  );
}

pageTest("every saved file is the command's", async (page) => {
  await made(page, () => press(page, "Go"));
  for (const output of ["SVG", "PNG", "HTML", "pprof", "Folded"]) {
    // A compressor's choices depend on the processor.
    const unpacked = output === "pprof" ? gunzipSync : (bytes) => bytes;
    const saved = unpacked(await made(page, () => press(page, output)));
    const expected = unpacked(command(gallery, "go.pb.gz", `--to=${output.toLowerCase()}`));
    // So do a PNG's, of which the header has the size.
    const length = output === "PNG" ? 24 : undefined;
    assertSame(saved.subarray(0, length), expected.subarray(0, length), output);
  }
});

pageTest("the offered command draws the same after every choice", async (page) => {
  const [before, later] = [
    written("a.b.c 3\nx;y 1\n", "folded"),
    written("a.b.c 5\nx;y 1\n", "it's.folded"),
  ];
  const mapping = written("shop.Cart -> a.b:\n    void total() -> c\n", "mapping.txt");
  const steps = [
    () => drop(page, before),
    () => drop(page, later),
    () => press(page, "Swap"),
    () => drop(page, mapping),
    () =>
      page
        .getByLabel("My code")
        .fill("^shop|x")
        .then(() => page.keyboard.press("Enter")),
  ];
  const seen = new Set();
  for (const step of steps) {
    const picture = await made(page, step);
    assertSame(picture, await offered(page, dirname(before)), String(step));
    seen.add(String(picture));
  }
  assert.equal(seen.size, steps.length);
});

pageTest("a metric can be chosen, and a source map restores names", async (page) => {
  await made(page, () => press(page, "Go"));
  const picture = await made(page, () => page.getByLabel("Metric").selectOption("samples"));
  assertSame(picture, command(gallery, "go.pb.gz", "--metric=samples"), "samples");
  await press(page, "Remove go.pb.gz");

  const map = { version: 3, sources: ["cart.js"], names: ["priceCart"], mappings: "SAAAA" };
  const mapPath = written(JSON.stringify(map), "js.map");
  const url = `https://shop.example/${basename(mapPath, ".map")}`;
  const nodes = [
    { id: 1, callFrame: { functionName: "(root)" }, children: [2] },
    { id: 2, callFrame: { functionName: "a", url, lineNumber: 0, columnNumber: 10 } },
  ];
  const profile = { nodes, startTime: 0, endTime: 20, samples: [2, 2], timeDeltas: [5, 5] };
  const restored = await made(page, () =>
    drop(page, written(JSON.stringify(profile), "cpuprofile"), mapPath),
  );
  assert.match(String(restored), /priceCart/);
  assertSame(restored, await offered(page, dirname(mapPath)), "the restored picture");
});

pageTest("a bad file gets the command's message, and the picture stays", async (page) => {
  await made(page, () => drop(page, written(STACKS, "folded")));
  const bad = written('{"nodes": [{"id": 1, "callFrame": ', "cpuprofile");
  await drop(page, bad);
  const { stderr } = spawnSync(flamesmith, [basename(bad)], {
    cwd: dirname(bad),
    encoding: "utf8",
  });
  assert(
    stderr.includes((await page.locator(".error").textContent()).replace("error: ", "")),
    stderr,
  );
  await drop(page, written(`PERFILE2${"\0".repeat(200)}`, "data"));
  assert.match(await page.locator("#messages .quiet").textContent(), /perf script/);
  assert.equal(await page.locator("#files li").count(), 1);
  assert.equal(String(await made(page, () => press(page, "Folded"))).split("\n").length, 7);
});

pageTest("reading can be cancelled", async (page) => {
  await page.evaluate(async () => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(
      new File(Array(50).fill(new Blob(["a;b 1\n".repeat(1e6)])), "large.folded"),
    );
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
    while (!(document.querySelector("progress").value > 0))
      await new Promise((it) => setTimeout(it));
    document.querySelector("#cancel").click();
  });
  assert.equal(await page.locator("iframe").count(), 0);
  await made(page, () => press(page, "Go"));
  assert.equal(await page.locator("#files li").textContent(), "go.pb.gz×");
});

pageTest(
  "the policy forbids connections",
  async (page, problems) => {
    assert(
      await page.evaluate(() =>
        fetch("/upload").then(
          () => false,
          () => true,
        ),
      ),
    );
    assert(!served.includes("/upload"));
    problems.length = 0;
  },
  "server",
);

// Firefox's driver can neither enter a blob's frame nor give a paste its data.
if (!isFirefox) {
  pageTest(
    "on a phone, pasted text gets a working viewer and report",
    async (page) => {
      await page.evaluate((text) => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text", text);
        dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
      }, STACKS);
      const frame = page.frameLocator("iframe");
      await frame.locator(".viewer input").fill("alloc");
      assert.match(await frame.locator(".viewer [role=status]").textContent(), /35(\.00)?%/);
      await press(page, "Report");
      await frame.getByText("Functions", { exact: true }).first().click();
      await frame.getByText("lex", { exact: true }).waitFor();
      assert(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    },
    "disk",
    { viewport: { width: 390, height: 800 } },
  );
}
