// How long the viewer in a terminal takes from a key to the last byte of its redraw.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { median } from "./processes.js";

const [UP, DOWN, RIGHT, ENTER, ESCAPE] = ["\x1b[A", "\x1b[B", "\x1b[C", "\r", "\x1b"];
/** Hiding the cursor ends every redraw. */
const END_OF_REDRAW = "\x1b[?25l";
const ROUND = [
  UP,
  UP,
  UP,
  RIGHT,
  ENTER,
  UP,
  RIGHT,
  ENTER,
  ESCAPE,
  ESCAPE,
  DOWN,
  DOWN,
  DOWN,
  "i",
  "i",
];

/**
 * The times for one profile, on a pseudo-terminal of 200 by 50 cells.
 * @param {string} flamesmith
 * @param {string} input
 */
export async function measureTerminal(flamesmith, input) {
  const line = 'stty cols 200 rows 50; exec "$FLAMESMITH" --tui -q "$INPUT"';
  const env = { ...process.env, FLAMESMITH: flamesmith, INPUT: input, COLORTERM: "truecolor" };
  const script = spawn("script", ["-qec", line, "/dev/null"], { env });
  /** @param {string} keys */
  const press = async (keys) => {
    const start = performance.now();
    script.stdin.write(keys);
    let seen = "";
    while (!seen.endsWith(END_OF_REDRAW)) {
      seen += (await once(script.stdout, "data"))[0];
    }
    return performance.now() - start;
  };
  await press("");
  const times = [];
  for (let round = 0; round < 10; round++) {
    for (const key of ROUND) times.push(await press(key));
  }
  for (const key of "/e") await press(key);
  const search = await press(ENTER);
  script.stdin.end("q");
  await once(script, "close");
  return [median(times), Math.max(...times), search];
}
