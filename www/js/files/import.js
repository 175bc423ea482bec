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
    for (const [index, file] of files.entries()) {
      /** @type {Progress} */
      const within = (share, deadline) => progress((index + share) / files.length, deadline);
      await add(table, paths[index] ?? "", file, within).catch((thrown) => {
        if (isRefusal(thrown)) table.free();
        throw thrown;
      });
    }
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
 * @param {string} name
 * @param {Contents} file
 * @param {Progress} progress
 */
async function add(table, name, file, progress) {
  await readPieces(name, file, (piece) => table.push(piece, file.size));
  const parquet = /** @type {Uint8Array<ArrayBuffer> | undefined} */ (table.read(name, progress));
  if (!parquet) return;
  const { addParquet } = await import("./parquet.js");
  await addParquet(table, name, parquet, progress).catch((thrown) => {
    // The library's own errors name its variables, and not what is wrong with the file.
    const damaged = refusal("data", "file", `${name} cannot be read: it is damaged or cut off, or is not Parquet.`);
    throw isRefusal(thrown) || thrown instanceof WebAssembly.RuntimeError ? thrown : damaged;
  });
}
