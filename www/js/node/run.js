// Runs scenarios in Node.js, on the same WebAssembly as the page.
import { openAsBlob, readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { gunzipSync } from "node:zlib";
import { Engine, initSync } from "#wasm/cutoff-engine.js";
import * as importer from "#wasm/cutoff-import.js";
import { messageOf, refusal } from "../errors.js";
import { importFiles } from "../files/import.js";
import { decodedFile } from "../files/store.js";
import { prepare } from "../prepare.js";
import { ASSETS } from "./site.js";

/** @param {string} name */
const asset = (name) => readFileSync(resolve(ASSETS, name));

/** @type {Set<string>} */
const started = new Set();

/**
 * @param {string} name
 * @param {(options: {module: Buffer<ArrayBuffer>}) => unknown} init
 */
function start(name, init) {
  if (!started.has(name)) init({ module: asset(`cutoff-${name}_bg.wasm`) });
  started.add(name);
}

/**
 * @param {string} folder
 * @param {string} path
 */
async function open(folder, path) {
  try {
    if (!statSync(resolve(folder, path)).isFile()) throw new Error("it is not a file.");
    return await openAsBlob(resolve(folder, path));
  } catch (thrown) {
    throw refusal("data", "file", `${path} cannot be read: ${messageOf(thrown)}`);
  }
}

/**
 * The report of a scenario, as JSON. Bad input is thrown as a refusal.
 * @param {string} scenario
 * @param {string} folder What its files' paths are relative to.
 */
export async function report(scenario, folder) {
  start("engine", initSync);
  const engine = new Engine();
  try {
    const notes = await prepare(engine, 0, scenario, {
      sample: async (name) => gunzipSync(asset(`samples/${name}.table`)),
      async sql(text) {
        start("import", importer.initSync);
        return importer.parseSql(text);
      },
      async files(request, data) {
        start("import", importer.initSync);
        const held = new Map(data);
        const find = (/** @type {string} */ path) => {
          const base64 = held.get(path);
          return base64 === undefined ? open(folder, path) : decodedFile(path, base64);
        };
        const blobs = await Promise.all(JSON.parse(request).paths.map(find));
        const { table, preview } = await importFiles(request, blobs, () => {});
        return { table, notes: preview.notes };
      },
    });
    return engine.report(0, notes);
  } finally {
    engine.free();
  }
}
