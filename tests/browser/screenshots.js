// Takes the manual's screenshots of the report: `cargo build && npm run screenshots`.

import { browserTest } from "./harness.js";
import { Report } from "./report.js";

const SHOTS = {
  overview: ["view=overview", "golden/shop.perf.xz", "--title=A Java shop"],
  heat: [
    "view=heat&find=compactCache&during=3200000000-5400000000",
    "golden/gallery/periodic.cpuprofile.xz",
    "--title=A server with a timer",
  ],
  calls: ["view=calls&call=2&as=amount", "golden/queue/queue.ostra"],
  fields: ["view=fields&field=length&as=amount", "golden/queue/queue.ostra"],
};

for (const [name, [fragment, ...flags]] of Object.entries(SHOTS)) {
  const take = async (_, page) => {
    await (await Report.open(page, "", "-q", ...flags)).go(fragment);
    await page.screenshot({ path: `docs/screenshots/${name}.png` });
  };
  browserTest(name, take, { viewport: { width: 1200, height: 570 } });
}
