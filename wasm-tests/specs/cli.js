import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** Runs the built command line. */
export const command = (...words) =>
  spawnSync(process.execPath, [join(root, "dist/cli.js"), ...words], { encoding: "utf8", maxBuffer: 2 ** 28 });

/** The same, for a command that prints JSON. */
export function cli(...words) {
  const { status, stdout, stderr } = command(...words);
  return { status, stderr, report: JSON.parse(stdout) };
}

/** Calls `use` with a new folder that holds `files`, and removes it afterwards. */
export function inFolder(files, use) {
  const folder = mkdtempSync(join(tmpdir(), "cutoff-"));
  try {
    Object.entries(files).forEach(([name, contents]) => writeFileSync(join(folder, name), contents));
    return use(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Runs a scenario, given as an object or as the file's contents, through the built command line. */
export function runScenario(scenario, files = {}) {
  const text = typeof scenario === "string" ? scenario : JSON.stringify(scenario);
  return inFolder({ ...files, "scenario.json": text }, (folder) => cli("run", join(folder, "scenario.json")));
}

/** The report of a query on one file, which is the table `t`. */
export const readFile = (name, contents, read, sql = "SELECT * FROM t") =>
  runScenario({ version: 1, tables: { t: { file: name, read } }, sql }, { [name]: contents }).report;

/** The first example in a language on a page of the docs. */
export const example = (page, language) =>
  new RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, "s").exec(readFileSync(join(root, "docs", page), "utf8"))[1];
