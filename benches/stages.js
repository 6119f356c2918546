// Where the time goes, by flamesmith's own reading of a perf recording of itself.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import {
  FLAMESMITH,
  milliseconds,
  ours,
  printHeadings,
  printRow,
  scratch,
  workload,
} from "./bench.js";
import { cost, median } from "./processes.js";

const REPEATS = 5;

/** A stack belongs to the first stage of which it has a frame. */
const STAGES = {
  Merge: /absorb|flamesmith::(tree|summary)::(?!CallTree::own_weight)/,
  Transform: /flamesmith::transform::/,
  Read: /flamesmith::read::/,
  Write: /flamesmith::write::/,
  Layout: /flamesmith::layout::/,
  Other: /^/,
};

export function stages() {
  printHeadings("CPU time", ...Object.keys(STAGES), "cat");
  const recording = join(scratch, "self.data");
  for (const name of ["small.folded", "wide.folded", "stacks.folded", "perf-script.txt"]) {
    const loop = `for _ in $(seq ${REPEATS}); do "$@" > /dev/null; done`;
    const perf = [
      "record",
      "-q",
      "-e",
      "cpu-clock",
      "-F",
      "1999",
      "--call-graph",
      "dwarf,32768",
      "-o",
      recording,
    ];
    execFileSync("perf", [...perf, "bash", "-c", loop, "bash", FLAMESMITH, workload(name)], {
      stdio: "ignore",
    });
    const folded = execFileSync(
      FLAMESMITH,
      ["-q", recording, "--thread=flamesmith", "--to=folded"],
      { encoding: "utf8", maxBuffer: 1 << 28 },
    );
    const times = Object.values(STAGES).map(() => 0);
    for (const line of folded.trim().split("\n")) {
      const stage = Object.values(STAGES).findIndex((pattern) => pattern.test(line));
      times[stage] += Number(line.slice(line.lastIndexOf(" "))) / 1e6 / REPEATS;
    }
    const cat = Array.from(
      { length: 5 },
      () => cost({ pipeline: [["cat", workload(name)]], output: "/dev/null" }).time,
    );
    printRow(name, ...[...times, median(cat)].map(milliseconds));
  }
  const picture = [
    "--static",
    "--theme=auto",
    "--width=900",
    "--minwidth=2",
    "--no-legend",
    "--title=flamesmith on perf-script.txt",
  ];
  const filters = [
    "--thread=flamesmith",
    "--root=none",
    "--from=^flamesmith::",
    "--hide=^(std::(sys|thread|rt)|core::ops)",
    "--depth=12",
  ];
  cost({ ...ours(recording, ...filters, ...picture), output: "target/flamesmith.svg" });
}
