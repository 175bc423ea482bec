// The most memory that the command line holds while it loads large files in which nearly every value is different.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { appendFileSync, existsSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { root } from "../specs/cli.js";

const ROWS = 2_400_000;
const ROWS_PER_WRITE = 100_000;
/** Has the process print its peak resident size, in KiB, as it ends. */
const REPORT_PEAK = `data:text/javascript,import {isMainThread} from "node:worker_threads";
  if (isMainThread) process.on("exit", () => console.log(String(process.resourceUsage().maxRSS)))`;

function line(id) {
  const hex = createHash("md5").update(String(id)).digest("hex");
  const time = new Date(1.6e12 + id * 1_009).toISOString();
  return `${id},${hex},u${hex.slice(0, 8)}@example.org,${parseInt(hex.slice(8, 14), 16) / 100},${time}\n`;
}

function writeFile(path, firstId) {
  writeFileSync(path, "id,token,email,amount,time\n");
  for (let start = firstId; start < firstId + ROWS; start += ROWS_PER_WRITE) {
    appendFileSync(path, Array.from({ length: ROWS_PER_WRITE }, (_, offset) => line(start + offset)).join(""));
  }
}

export function loadUniqueFiles(folder, count) {
  const paths = Array.from({ length: count }, (_, index) => join(folder, `unique-${index}.csv`));
  paths.forEach((path, index) => existsSync(path) || writeFile(path, index * ROWS));
  const scenario = join(folder, "unique.json");
  writeFileSync(
    scenario,
    JSON.stringify({ version: 1, tables: { t: { file: paths } }, sql: "SELECT COUNT(*) FROM t" }),
  );

  const start = performance.now();
  const command = ["--import", REPORT_PEAK, join(root, "dist/cli.js"), "run", scenario];
  const printed = execFileSync(process.execPath, command, { encoding: "utf8" }).trim().split("\n");
  const seconds = (performance.now() - start) / 1_000;
  const peakBytes = 1_024 * Number(printed.pop());
  expect(JSON.parse(printed.join("")).rows).toEqual([[count * ROWS]]);
  return { seconds, peakBytes, fileBytes: paths.reduce((sum, path) => sum + statSync(path).size, 0) };
}
