// The report of a call trace: its calls, their timings, and the fields of their objects.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { browserTest, save } from "./harness.js";
import { Report } from "./report.js";

const CLASS = "--class=golden/queue/queue";
const TRACE = `\
1000 i:1:0xa:1:0:2:9:64:0
1100 i:2:0xa:1:0:2:9:64:0
1300 o:2:0xa:2:1:2:50:64:1
1400 o:1:0xa:2:1:2:50:64:7
2000 i:2:0xb:2:5:8:0:64:0
2100 i:3:0xb:2:5:8:0:64:0
2600 o:3:0xb:2:5:16:70:64:0
3000 o:2:0xb:2:6:16:70:64:6
`;
const WIDE = { viewport: { width: 1400, height: 700 } };

browserTest(
  "calls are listed in order, with their object's state and changes",
  async (picture, page) => {
    const report = await Report.open(page, TRACE, CLASS);
    await report.tab("Calls");
    assert.deepEqual(await report.rows(), [
      "0 ns|400 ns|▾submit|0xa|state IDLEcapacity 2limit 64",
      "100 ns|200 ns|▾push = 1|0xa|state IDLE → BUSYlength 0 → 1capacity 2limit 64",
      "1 µs|1 µs|▾push = 6|0xb|length 5 → 6state BUSYcapacity 8limit 64",
      "1.1 µs|500 ns|▾grow|0xb|capacity 8 → 16state BUSYlength 5limit 64",
    ]);
    await page.getByRole("grid").focus();
    await picture.keys("ArrowDown", "ArrowLeft", "ArrowLeft");
    assert.match((await report.rows()).join("\n"), /^0 ns.*▸submit.*\n1 µs/);
    await picture.keys("ArrowRight");
    assert.equal((await report.rows()).length, 4);
    await picture.press("Fold all");
    assert.equal((await report.rows()).length, 2);
  },
  WIDE,
);

browserTest(
  "from a field's change to its call, from there to the chart, and back",
  async (picture, page) => {
    const report = await Report.open(page, TRACE, CLASS);
    await report.tab("Fields");
    await page.locator("aside").getByText("capacity").click();
    assert.deepEqual(await report.rows(), ["1.6 µs|8|16|0xb|grow|exit of grow"]);
    await page.getByRole("link", { name: "grow" }).click();
    assert.equal(await page.locator("aside h2").first().textContent(), "grow");
    await picture.press("Show in the chart");
    assert.equal(await picture.rows(), "grow / push / all");
    assert.match(await picture.text(".details .facts"), /^growTotal 500 ns.*at 1\.1 µs/);
    await picture.hover("push");
    await picture.keys("l");
    assert.match(await page.locator("[aria-selected=true]").textContent(), /push = 6/);
  },
  WIDE,
);

browserTest(
  "a plot's points describe and open their calls",
  async (picture, page) => {
    const report = await Report.open(page, TRACE, CLASS);
    await report.go("view=fields&field=length");
    assert.equal(await page.locator("text.mean").textContent(), "mean 3");
    await page.locator(".plot").focus();
    await picture.keys("ArrowRight", "ArrowRight");
    assert.equal(
      await page.locator(".plot .tooltip").textContent(),
      "0 → 1exit of push, at 300 ns0xa",
    );
    const { x, y } = await page.locator(".ring").boundingBox();
    await page.mouse.click(x + 5, y + 5);
    assert.match(await page.locator("[aria-selected=true]").textContent(), /push = 1/);

    await report.go("view=fields&field=state");
    assert.deepEqual((await page.locator(".plot text").allTextContents()).slice(0, 2), [
      "IDLE",
      "BUSY",
    ]);
    await report.go("view=fields&field=limit");
    assert.match(await page.locator("main").textContent(), /limit never changed. It is always 64/);
    await report.go("view=function&function=push");
    assert.equal(await page.locator("text.mean").textContent(), "mean 600 ns");
  },
  WIDE,
);

browserTest(
  "one click narrows every view to one object",
  async (picture, page) => {
    const report = await Report.open(page, TRACE, CLASS);
    await report.tab("Calls");
    await page.getByRole("link", { name: "0xb" }).first().click();
    assert.equal((await report.rows()).length, 2);
    for (const tab of ["Flame graph", "Flame chart"]) {
      await report.tab(tab);
      assert.equal(await picture.rows(), "grow / push / all");
    }
    await report.tab("Timings");
    assert.equal((await report.rows())[0], "1|1 µs|500 ns|1 µs|1 µs|1 µs|push");
  },
  WIDE,
);

browserTest(
  "hidden frames are no calls",
  async (_, page) => {
    const report = await Report.open(page, TRACE, CLASS, "--hide=push");
    await report.tab("Calls");
    assert.deepEqual(
      (await report.rows()).map((row) => row.split("|")[2]),
      ["▾submit", "▾grow"],
    );
  },
  WIDE,
);

browserTest(
  "self times are those of the table of functions, whatever a filter leaves",
  async (_, page) => {
    const selves = { "--ignore=grow": "700", "--hide=grow": "1,200", "--time=..1050ns": "250" };
    for (const [flag, self] of Object.entries(selves)) {
      const report = await Report.open(page, TRACE, CLASS, flag);
      await report.go("view=timings&as=count&find=push");
      assert.equal((await report.rows())[0].split("|")[2], self);
      await report.go("view=functions&as=count&find=push");
      assert.equal((await report.rows())[0].split("|")[1], self);
    }
  },
  WIDE,
);

browserTest(
  "the list of calls is searched by keyboard, and keeps its folds",
  async (picture, page) => {
    const report = await Report.open(page, TRACE, CLASS);
    await picture.keys("5");
    await picture.press("Fold all");
    await picture.press("Light or dark");
    assert.equal((await report.rows()).length, 2);
    await picture.keys("/", "g", "r", "Enter", "Enter");
    assert.match(await picture.text(".details .name"), /^grow/);
  },
);

browserTest("beyond its limit the list says what it left out", async (picture, page) => {
  const calls = Array.from(
    { length: 200_005 },
    (_, n) => `${n * 1000} i:2:0xa\n${n * 1000 + 9} o:2:0xa\n`,
  );
  const report = await Report.open(page, calls.join(""), CLASS);
  await report.tab("Calls");
  assert.match(
    await page.locator(".remark").textContent(),
    /5 calls from 200 ms on.*--time.*--object/,
  );
  await page.getByRole("grid").focus();
  await picture.keys("End");
  assert.match((await report.rows()).at(-1), /^199\.999 ms/);
  // The listed calls take 9 ns each, and no column may count the others.
  await report.tab("Timings");
  const [timing] = await report.rows();
  assert.match(timing, /200,000/);
  assert.equal(timing.match(/1\.8 ms/g).length, 2, timing);
});

const corpus = process.env.FLAMESMITH_CORPUS;
const answer = (name) =>
  readFileSync(`${corpus}/ostra/conn.expected-${name}.tsv`, "utf8")
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split("\t"));

if (corpus) {
  browserTest(
    "the corpus's trace has its timings and its changes",
    async (_, page) => {
      const report = await Report.open(page, "", `${corpus}/ostra/conn.ostra`);
      await report.go("view=timings&as=count&sort=%2BFunction");
      const timings = (await report.rows()).map((row) => row.replaceAll(",", "").split("|"));
      assert.deepEqual(
        timings.map(([calls, total, self, least, , most, name]) => [
          name,
          calls,
          total,
          self,
          least,
          most,
        ]),
        answer("methods"),
      );

      const labels = {
        1: "ESTABLISHED",
        2: "SYN_SENT",
        3: "SYN_RECV",
        4: "FIN_WAIT1",
        7: "CLOSE",
        10: "LISTEN",
      };
      const changes = [];
      for (const field of await report
        .go("view=fields")
        .then(() => page.locator("aside .label").allTextContents())) {
        await report.go(`view=fields&as=count&field=${field}`);
        changes.push(...(await report.rows()).map((row) => `${field}|${row.replaceAll(",", "")}`));
      }
      const expected = answer("changes").map(([time, object, field, old, value, name, at]) => {
        const values = [old, value].map((text) => (field === "state" ? labels[text] : text));
        // In this program, only conn_retransmit changes a field before it makes a call.
        const maker = at === "exit" ? name : "conn_retransmit";
        return [field, time, ...values, object, maker, `${at} of ${name}`].join("|");
      });
      assert.deepEqual(changes.sort(), expected.sort());
    },
    { viewport: { width: 1400, height: 4000 } },
  );
} else {
  test("the corpus's trace has its timings and its changes", {
    skip: "FLAMESMITH_CORPUS is not set",
  });
}

browserTest("a report of the number of calls still charts their time", async (picture, page) => {
  const report = await Report.open(page, TRACE, CLASS, "--metric=calls");
  await report.tab("Flame chart");
  assert.equal(await page.getByText("The chart is of time.").count(), 1);
  await picture.hover("grow");
  assert.match(await picture.text(".tooltip"), /500 ns/);
});

browserTest(
  "with two inputs, a change links to the call of its own",
  async (_, page) => {
    const other = "9000 i:3:0xc:1:0:32:9:64:0\n9700 o:3:0xc:1:0:48:9:64:0\n";
    const files = [TRACE, other].map((text) => fileURLToPath(save(text, "ostra")));
    for (const inputs of [files, files.toReversed()]) {
      const report = await Report.open(page, "", CLASS, ...inputs);
      await report.go("view=fields&field=capacity");
      await page
        .locator(".rows > div", { hasText: "0xc" })
        .getByRole("link", { name: "grow" })
        .click();
      assert.match(await page.locator("[aria-selected=true]").textContent(), /700 ns.*0xc/);
    }
  },
  WIDE,
);

browserTest(
  "pointers stay whole, and a null one does not flatten their plot",
  async (_, page) => {
    const values = ["0x0", "0xffff888000001000", "0xffff888000001040", "0xffff888000001080"];
    const call = (value, n) =>
      `${n}000 i:2:0xa:1:${value}:2:9:64:0\n${n}500 o:2:0xa:1:${value}:2:9:64:0\n`;
    const report = await Report.open(page, values.map(call).join(""), CLASS);
    await report.go("view=fields&field=length");
    const cells = page.locator(".rows > div > *", { hasText: "0xffff888000001080" });
    assert(await cells.first().evaluate((cell) => cell.scrollWidth <= cell.clientWidth));
    await page.locator(".plot").focus();
    const heights = [];
    for (const _ of values) {
      await page.keyboard.press("ArrowRight");
      heights.push((await page.locator(".ring").boundingBox()).y);
    }
    assert(heights[1] - heights[2] > 20 && heights[2] - heights[3] > 20, String(heights));
  },
  WIDE,
);
