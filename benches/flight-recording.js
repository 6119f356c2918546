// A flight recording of at least 100 MB, made by running the shop with tiny allocation buffers.

import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";

const BYTES = 100e6;
const SHOP = resolve("golden/shop");

/** @param {string} scratch */
export function compileShop(scratch) {
  const sources = readdirSync(SHOP, { recursive: true, encoding: "utf8" }).filter((file) =>
    file.endsWith(".java"),
  );
  execFileSync("javac", ["-d", scratch, ...sources], { cwd: SHOP });
}

/**
 * Records for longer and longer, until the file at `path` is large enough.
 * @param {string} path
 * @param {string} scratch
 */
export function flightRecording(path, scratch) {
  compileShop(scratch);
  const recorder = `-XX:StartFlightRecording=settings=${join(SHOP, "shop.jfc")},filename=${resolve(path)}`;
  const flags = ["-XX:TLABSize=2k", "-XX:-ResizeTLAB", recorder];
  for (let seconds = 10; !existsSync(path) || statSync(path).size < BYTES; ) {
    execFileSync("java", [...flags, "example.shop.Shop", String(seconds)], { cwd: scratch });
    seconds = Math.ceil((1.05 * seconds * BYTES) / statSync(path).size);
  }
  return path;
}
