// What the site fetches before its first result.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { root } from "./cli.js";
import { expect, test } from "./lab.js";

/** It keeps the download from growing unnoticed. The target is 1,000 KB; see docs/benchmarks.md. */
const BUDGET_BYTES = 1_800_000;

test("the code that is fetched before the first result is within its budget", async ({ lab, baseURL }) => {
  await expect(lab.sentence).toContainText("16 of 31 segments");
  const paths = new Set(lab.requests.map((url) => url.slice(baseURL.length)));
  const code = [...paths].filter((path) => !path.endsWith(".table"));
  expect(code.filter((path) => path.endsWith(".wasm"))).toHaveLength(1);
  const sizes = code.map((path) => gzipSync(readFileSync(join(root, "dist", path)), { level: 9 }).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(BUDGET_BYTES);
});
