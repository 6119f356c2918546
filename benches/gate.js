// How often `--record --max-growth 10%` fails a program, at the usual seven runs a side.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { FLAMESMITH, printHeadings, printRow, scratch } from "./bench.js";

/** It does a fixed amount of work, so that its time varies as the machine's speed does. */
const PROGRAM = `#include <stdlib.h>
#include <unistd.h>
volatile double sum;
int main(int count, char **words) {
    for (long step = atol(words[1]) * 700000; step > 0; step--) sum += step;
    usleep(atol(words[2]) * 1000);
}`;

/** @type {[string, string[], number][]} */
const CASES = [
  ["15% more work", ["115", "0"], 10],
  ["A sleep of 50 ms", ["100", "50"], 10],
  ["No change", ["100", "0"], 20],
];

export function gate() {
  const [app, trial] = [join(scratch, "app"), join(scratch, "trial")];
  writeFileSync(`${app}.c`, PROGRAM);
  execFileSync("cc", ["-O1", "-g", `${app}.c`, "-o", app]);
  const flags = ["--record", "--max-growth=10%", `--baseline-command=${app} 100 0`];
  printHeadings("The gate", "Trials", "Failed");
  for (const [name, words, trials] of CASES) {
    const codes = Array.from({ length: trials }, () => {
      mkdirSync(trial);
      const { status } = spawnSync(FLAMESMITH, [...flags, `-o${trial}/a.md`, "--", app, ...words]);
      rmSync(trial, { recursive: true });
      if (status !== 0 && status !== 3) throw new Error(`the gate has exited with ${status}`);
      return status;
    });
    printRow(name, trials, codes.filter((code) => code === 3).length);
  }
}
