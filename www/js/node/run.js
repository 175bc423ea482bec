// Runs scenarios in Node.js, on the same WebAssembly as the page.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { gunzipSync } from "node:zlib";
import { Engine, initSync } from "#wasm/cutoff-main.js";
import * as importer from "#wasm/cutoff-import.js";
import { prepare } from "../prepare.js";
import { profileFileOf } from "../files/texts.js";
import { readProfile, readTable } from "./files.js";
import { ASSETS } from "./site.js";

/** @param {string} name */
const asset = (name) => readFileSync(resolve(ASSETS, name));

/** @param {"main" | "import"} name */
const compile = (name) => new WebAssembly.Module(asset(`cutoff-${name}_bg.wasm`));

/** @type {unknown} */
let started;
/** @type {unknown} */
let parser;

/**
 * The report of a scenario, as JSON. Bad input is thrown as a refusal.
 * @param {string} scenario
 * @param {string} folder What its files' paths are relative to.
 */
export async function report(scenario, folder) {
  started ??= initSync({ module: compile("main") });
  const engine = new Engine();
  try {
    const notes = await prepare(engine, 0, scenario, {
      sample: async (name) => gunzipSync(asset(`samples/${name}.table`)),
      async sql(text) {
        const file = profileFileOf(text);
        if (file) return readProfile(folder, file);
        parser ??= importer.initSync({ module: compile("import") });
        return importer.parseSql(text);
      },
      files: (request, data) => readTable(folder, request, new Map(data)),
    });
    return engine.report(0, notes);
  } finally {
    engine.free();
  }
}
