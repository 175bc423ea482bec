#!/usr/bin/env node
// The command line. It runs the same WebAssembly as the page.
import { readFile } from "node:fs/promises";
import { gunzipSync } from "node:zlib";
import { Engine, initSync } from "#wasm/cutoff-engine.js";
import * as importer from "#wasm/cutoff-import.js";
import { isRefusal, messageOf, refusal } from "./errors.js";
import { prepare } from "./prepare.js";

const USAGE = "Usage: node cli.js run FILE\nRuns the scenario in FILE and prints its report as JSON.";

/** @param {string} name */
const asset = (name) => readFile(new URL(name, import.meta.url));

/** @type {import("./prepare.js").Supplier} */
const supplier = {
  sample: async (name) => gunzipSync(await asset(`samples/${name}.table`)),
  async importer() {
    importer.initSync({ module: await asset("cutoff-import_bg.wasm") });
    return importer;
  },
};

/** @param {string} file */
async function readScenario(file) {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await readFile(file));
  } catch (thrown) {
    throw refusal("data", "file", `${file} cannot be read: ${messageOf(thrown)}`);
  }
}

/** @param {string[]} words */
async function main(words) {
  const [command, file] = words;
  if (command === "--help") return USAGE;
  if (command !== "run" || file === undefined || words.length > 2) throw refusal("syntax", "arguments", USAGE);
  const scenario = await readScenario(file);
  initSync({ module: await asset("cutoff-engine_bg.wasm") });
  const engine = new Engine();
  await prepare(engine, 0, scenario, supplier);
  return engine.report(0);
}

try {
  console.log(await main(process.argv.slice(2)));
} catch (thrown) {
  const { message, field, position } = isRefusal(thrown)
    ? thrown
    : refusal("internal", "", `The engine failed: ${messageOf(thrown)}`);
  console.log(JSON.stringify({ error: { message, field, position } }));
  console.error(message);
  process.exitCode = isRefusal(thrown) ? 2 : 1;
}
