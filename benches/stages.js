// Where the time goes, by flamesmith's own reading of a perf recording of itself.

import { execFileSync } from "node:child_process";
import { basename, join } from "node:path";
import {
  FLAMESMITH,
  milliseconds,
  ours,
  printHeadings,
  printRow,
  scratch,
  workload,
} from "./bench.js";
import { cost } from "./processes.js";
import { framePointers, manyChunks, stackCopies, traceEvents } from "./recorded.js";

const REPEATS = 3;

/** A stack belongs to the first stage of which it has a frame. Only the first uses every core. */
const STAGES = {
  Parse: /parallel::stage::work/,
  Fetch: /parallel::stage::fetch/,
  Wait: /parallel::Board.*(yield_now|Condvar|sched_yield)/,
  Merge: /absorb|join_shard|flamesmith::(tree|summary)::(?!CallTree::own_weight)/,
  Transform: /flamesmith::transform::/,
  Collect: /flamesmith::(read|binary)::/,
  Draw: /flamesmith::(write|label|layout)::/,
  Other: /^/,
};

export function stages() {
  printHeadings("CPU time", ...Object.keys(STAGES), "Serial share");
  const recording = join(scratch, "self.data");
  const recordings = [manyChunks(), framePointers(), stackCopies(), traceEvents()];
  for (const path of [
    ...recordings,
    ...["wide.folded", "stacks.folded", "perf-script.txt"].map(workload),
  ]) {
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
    execFileSync("perf", [...perf, "bash", "-c", loop, "bash", FLAMESMITH, path], {
      stdio: "ignore",
    });
    const folded = execFileSync(
      FLAMESMITH,
      ["-q", recording, "--thread=flamesmith", "--to=folded"],
      { encoding: "utf8", maxBuffer: 1 << 28 },
    );
    const times = Object.values(STAGES).map(() => 0);
    for (const line of folded.trim().split("\n")) {
      // Reading a whole input is a piece of work too, but there is only one.
      const inner = line.replace(/(read_sum|read_all).*?parallel::stage::work/, "");
      const stage = Object.values(STAGES).findIndex((pattern) => pattern.test(inner));
      times[stage] += Number(line.slice(line.lastIndexOf(" "))) / 1e6 / REPEATS;
    }
    const [parse, , wait] = times;
    const busy = times.reduce((sum, time) => sum + time) - wait;
    printRow(
      basename(path),
      ...times.map(milliseconds),
      `${(100 - (100 * parse) / busy).toFixed(0)}%`,
    );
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
