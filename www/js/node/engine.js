// The page's WebAssembly with `Headless` left in, started in Node.js, and where it gets what it lacks.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { gunzipSync } from "node:zlib";
import { Engine, initSync } from "#wasm/cutoff-main.js";
import { initSync as initParser, parseSql } from "#wasm/cutoff-parser.js";
import { profileFileOf } from "../files/texts.js";
import { readProfile, readTable } from "./files.js";
import { ASSETS } from "./site.js";

/** @param {string} name */
export const asset = (name) => readFileSync(resolve(ASSETS, name));

/** @param {string} name */
const sample = (name) => gunzipSync(asset(`samples/${name}.table`));

/** @param {string} name */
const compile = (name) => new WebAssembly.Module(asset(name));

/** @type {unknown} */
let started;
/** @type {unknown} */
let parser;

/** The caller frees it. */
export function newEngine() {
  const isFirst = !started;
  started ??= initSync({ module: compile("../cli.wasm") });
  const engine = new Engine();
  if (isFirst) engine.supplyTimeZones(sample("time-zones"));
  return engine;
}

/** @param {string} text One of a scenario's texts. */
export function parse(text) {
  parser ??= initParser({ module: compile("cutoff-parser_bg.wasm") });
  return parseSql(text);
}

/**
 * @param {string} folder What a scenario's paths are relative to.
 * @returns {import("../prepare.js").Supplier}
 */
export const supplierIn = (folder) => ({
  sample: async (name) => sample(name),
  async sql(text) {
    const file = profileFileOf(text);
    return file ? readProfile(folder, file) : parse(text);
  },
  files: (request, data) => readTable(folder, request, new Map(data)),
});
