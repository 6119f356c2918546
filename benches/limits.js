// Inputs that go past each limit, most of them without end, under a cap of 2 GB on memory.

import { spawnSync } from "node:child_process";
import { FLAMESMITH, megabytes, milliseconds, printHeadings, printRow } from "./bench.js";

/** @param {string} text */
const forever = (text) => `yes '${text}' | tr -d '\\n'`;

/** What is too large, a command that prints it, and flags. */
const CASES = [
  ["A line", forever("a"), "--format=folded"],
  ["A string in JSON", `printf '[{"ph":"X","name":"'; ${forever("a")}`, ""],
  ["A file read whole", "echo 'Function Stack,CPU Time:Self'; yes main,1", ""],
  ["Nesting", `printf '{"head":'; ${forever('{"callFrame":{},"selfSize":1,"children":[')}`, ""],
  ["Depth, in one line", `${forever("a;")} | head -c 200M; echo a 1`, "--format=folded"],
  ["Depth, in many lines", "echo 'a 1 1.000000: 1 cycles:'; yes '\t1 f (/a)'", ""],
  ["Distinct frames", "seq -f 'main;f%.0f 1' inf", ""],
  ["Bytes of names", `seq -f '${"f".repeat(2000)}%.0f 1' inf`, ""],
  ["Distinct stacks", "seq inf | sed 's/.../&;/g; s/$/f 1/'", ""],
  ["Merged frames", `seq -f 'f%.0f${";a".repeat(500)} 1' inf`, ""],
  ["Reversed frames", `seq -f '${"a;".repeat(1000)}f%.0f 1' 100000`, "--reverse"],
  ["A PNG", `${forever("a;")} | head -c 200000; echo a 1`, "--to=png --format=folded"],
];

export function limits() {
  printHeadings("Past a limit", "Refused after", "Memory", "Message");
  for (const [name, input, flags] of CASES) {
    const capped = `ulimit -v 2000000; /usr/bin/time -f 'cost %e %M' ${FLAMESMITH} ${flags}`;
    const script = `(${input}) | (${capped}) > /dev/null`;
    const { status, stderr } = spawnSync("bash", ["-c", script], { encoding: "utf8" });
    const [, seconds, kibibytes] = stderr.match(/^cost (\S+) (\d+)$/m) ?? [];
    if (status !== 1) process.exitCode = 1;
    printRow(
      name,
      milliseconds(Number(seconds) * 1000),
      megabytes(Number(kibibytes) * 1024),
      stderr.split("\n")[0],
    );
  }
}
