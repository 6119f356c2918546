// A flight recording of at least 100 MB, made by running the shop with tiny allocation buffers.

import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";

const BYTES = 100e6;

/**
 * Records until the file at `path` is large enough. Chunks stand alone, so recordings can be joined.
 * @param {string} path
 * @param {string} scratch
 */
export function flightRecording(path, scratch) {
  const shop = resolve("golden/shop");
  const sources = readdirSync(shop, { recursive: true, encoding: "utf8" }).filter((file) =>
    file.endsWith(".java"),
  );
  execFileSync("javac", ["-d", scratch, ...sources], { cwd: shop });
  const recorder = `-XX:StartFlightRecording=settings=${join(shop, "shop.jfc")},filename=part.jfr`;
  while (!existsSync(path) || statSync(path).size < BYTES) {
    const flags = ["-XX:TLABSize=2k", "-XX:-ResizeTLAB", recorder];
    execFileSync("java", [...flags, "example.shop.Shop", "8"], { cwd: scratch });
    appendFileSync(path, readFileSync(join(scratch, "part.jfr")));
  }
  return path;
}
