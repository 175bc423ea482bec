// Turns files into a table. The page's reader and the command line both run this.
import { Import } from "#wasm/cutoff-import.js";
import { isRefusal, refusal } from "../errors.js";
import { readPieces } from "./contents.js";

/** @import {Contents} from "./contents.js" */

/** @typedef {import("#wasm/cutoff-import.js").Preview} Preview */

/** @typedef {{ms: number, refusal: import("../errors.js").Refusal}} Deadline What holds if no news follows in time. */

/** @typedef {(share: number, deadline?: Deadline) => void} Progress */

/** @typedef {{table: Uint8Array<ArrayBuffer>, preview: Preview}} Imported */

/**
 * @param {string} request The JSON of `{paths, read, fingerprint}`.
 * @param {Contents[]} files One for each path.
 * @param {Progress} progress
 * @returns {Promise<Imported>}
 */
export async function importFiles(request, files, progress) {
  const { paths } = /** @type {import("#wasm/cutoff-import.js").FileRequest} */ (JSON.parse(request));
  const table = new Import(request, new Float64Array(files.map((file) => file.size)));
  try {
    await addAll(table, paths, files, progress).catch((thrown) => {
      if (isRefusal(thrown)) table.free();
      throw thrown;
    });
    return /** @type {Imported} */ (table.finish());
  } catch (thrown) {
    if (!isOutOfMemory(thrown)) throw thrown;
    const names = paths.length > 3 ? `These ${paths.length} files` : paths.join(", ");
    throw refusal(
      "limit",
      "file",
      `${names}: There is not enough memory to read this. Leave out some rows or columns.`,
    );
  }
}

/** @param {unknown} thrown */
const isOutOfMemory = (thrown) =>
  (thrown instanceof WebAssembly.RuntimeError && thrown.message.includes("unreachable")) ||
  (thrown instanceof RangeError && thrown.message.includes("allocation failed"));

/**
 * @param {Import} table
 * @param {string[]} paths
 * @param {Contents[]} files
 * @param {Progress} progress
 * @returns {Promise<void>}
 */
async function addAll(table, paths, files, progress) {
  for (const [index, file] of files.entries()) {
    const name = paths[index] ?? "";
    /** @type {Progress} */
    const within = (share, deadline) => progress((index + share) / files.length, deadline);
    table.beginFile(name, within);
    await readPieces(name, file, (piece) => table.push(piece));
    const ended = table.endFile();
    if (ended === "misread") return addAll(table, paths, files, progress);
    if (ended !== "read") await decode(table, name, ended, within);
  }
}

/**
 * @param {Import} table
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} parquet
 * @param {Progress} progress
 */
async function decode(table, name, parquet, progress) {
  const { addParquet } = await import("./parquet.js");
  await addParquet(table, name, parquet, progress).catch((thrown) => {
    // The library's own errors name its variables, and not what is wrong with the file.
    const damaged = refusal("data", "file", `${name} cannot be read: it is damaged or cut off, or is not Parquet.`);
    throw isRefusal(thrown) || thrown instanceof WebAssembly.RuntimeError ? thrown : damaged;
  });
}
