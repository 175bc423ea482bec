// Turns files into a table. The page's reader and the command line both run this.
import { Import } from "#wasm/cutoff-import.js";
import { isRefusal, refusal, unreadable } from "../errors.js";

const MOST_BYTES = 256 * 2 ** 20;

/**
 * @typedef {object} Preview
 * @property {string} fingerprint
 * @property {number} rows
 * @property {number} segments
 * @property {{name: string, ty: string, nulls: number, distinct: number}[]} columns
 * @property {(string | undefined)[][]} firstRows
 * @property {string[]} notes
 * @property {boolean} asks Whether a note offers a setting.
 */

/** @typedef {{ms: number, refusal: import("../errors.js").Refusal}} Deadline What holds if no news follows in time. */

/** @typedef {(share: number, deadline?: Deadline) => void} Progress */

/** @typedef {{table: Uint8Array, preview: Preview}} Imported */

/**
 * @param {string} request The JSON of `{paths, read, fingerprint}`.
 * @param {Blob[]} blobs One for each path.
 * @param {Progress} progress
 * @returns {Promise<Imported>}
 */
export async function importFiles(request, blobs, progress) {
  const { paths } = /** @type {{paths: string[]}} */ (JSON.parse(request));
  blobs.forEach((blob, index) => checkSize(paths[index] ?? "", blob.size));
  const table = new Import(request);
  try {
    for (const [index, blob] of blobs.entries()) {
      /** @type {Progress} */
      const within = (share, deadline) => progress((index + share) / blobs.length, deadline);
      await add(table, paths[index] ?? "", blob, within);
    }
  } catch (thrown) {
    if (isRefusal(thrown)) table.free();
    throw thrown;
  }
  return table.finish();
}

/**
 * @param {Import} table
 * @param {string} name
 * @param {Blob} blob
 * @param {Progress} progress
 */
async function add(table, name, blob, progress) {
  const refuse = (/** @type {unknown} */ thrown) => {
    throw isRefusal(thrown) ? thrown : unreadable(name, thrown);
  };
  const bytes = await unpacked(name, blob).catch(refuse);
  const isParquet = /\.parquet$/i.test(name) || [0, -4].every((at) => startsWith(bytes.subarray(at), "PAR1"));
  if (!isParquet) return table.addText(name, bytes, progress);
  const { addParquet } = await import("./parquet.js");
  await addParquet(table, name, bytes, progress).catch(refuse);
}

/**
 * @param {string} name
 * @param {Blob} blob
 */
async function unpacked(name, blob) {
  const bytes = new Uint8Array(await blob.arrayBuffer());
  if (!startsWith(bytes, "\x1f\x8b")) return bytes;
  let size = 0;
  const limited = new TransformStream({
    transform(chunk, output) {
      checkSize(`${name}, unpacked,`, (size += chunk.length));
      output.enqueue(chunk);
    },
  });
  const stream = blob.stream().pipeThrough(new DecompressionStream("gzip")).pipeThrough(limited);
  const whole = await new Response(stream).arrayBuffer().catch(() => {
    checkSize(`${name}, unpacked,`, size);
    throw new Error("its gzip data is damaged or cut off.");
  });
  return new Uint8Array(whole);
}

/**
 * @param {Uint8Array} bytes
 * @param {string} magic
 */
function startsWith(bytes, magic) {
  return String.fromCharCode(...bytes.subarray(0, magic.length)) === magic;
}

/**
 * @param {string} name
 * @param {number} size
 */
export function checkSize(name, size) {
  if (size > MOST_BYTES) throw refusal("limit", "file", `${name} is larger than the limit of 256 MiB a file.`);
}
