// Driving a report as a reader would.

import { readFileSync } from "node:fs";
import { save, svg } from "./harness.js";

export class Report {
  /** The report of `input`, or of the files among `flags` if there is none. */
  static async open(page, input, ...flags) {
    const report = Object.assign(new Report(), {
      page,
      url: save(svg(input, "--to=html", ...flags), "html"),
    });
    await page.goto(report.url);
    return report;
  }

  async go(fragment) {
    await this.page.goto(`${this.url}#${fragment}`);
    await this.page.reload();
  }

  tab(name) {
    return this.page.locator("nav").getByText(name, { exact: true }).click();
  }

  /** The label and value of each bar in one column of the overview. */
  async bars(heading) {
    const column = this.page.locator(".shares section", { hasText: new RegExp(`^${heading}`) });
    return (await this.cells(column.locator(".bar"))).map((cells) => cells.join(" ").trim());
  }

  /** The rows of the table that are drawn, with `|` between cells. */
  async rows() {
    return (await this.cells(this.page.locator(".rows > div"))).map((cells) => cells.join("|"));
  }

  /** The cells of the lines or instructions that have weight. */
  hits(listing) {
    return this.cells(this.page.locator(".listing").nth(listing).locator(".hit"));
  }

  cells(rows) {
    return rows.evaluateAll((rows) =>
      rows.map((row) => Array.from(row.children, (cell) => cell.textContent)),
    );
  }

  /** Drags across an element, between two shares of its width. */
  async drag(selector, from, to) {
    const { x, y, width } = await this.page.locator(selector).boundingBox();
    await this.page.mouse.move(x + from * width, y + 8);
    await this.page.mouse.down();
    await this.page.mouse.move(x + to * width, y + 8, { steps: 3 });
    await this.page.mouse.up();
  }

  async download(button) {
    const download = this.page.waitForEvent("download");
    await this.page.getByRole("button", { name: button }).click();
    return readFileSync(await (await download).path(), "utf8");
  }

  async csv() {
    const lines = (await this.download("Save CSV")).slice(1).trimEnd().split("\r\n");
    const cell = ([, quoted, bare]) => quoted?.replaceAll('""', '"') ?? bare;
    return lines.map((line) => Array.from(line.matchAll(/"((?:[^"]|"")*)"|([^,]+)/g), cell));
  }
}
