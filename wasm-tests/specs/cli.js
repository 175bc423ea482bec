import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

export function cli(...words) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [join(root, "dist/cli.js"), ...words], {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  return { status, stderr, report: JSON.parse(stdout) };
}

/** Runs a scenario, given as an object or as the file's contents, through the built command line. */
export function runScenario(scenario) {
  const folder = mkdtempSync(join(tmpdir(), "cutoff-"));
  try {
    const file = join(folder, "scenario.json");
    writeFileSync(file, typeof scenario === "string" ? scenario : JSON.stringify(scenario));
    return cli("run", file);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
