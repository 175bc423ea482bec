// Hands a Parquet file's rows to the importer as text, so that no value passes through a JavaScript number unasked.
import { parquetMetadata, parquetRead, parquetSchema } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { refusal } from "../errors.js";

import { Moment, parsers, reasonForText, textOf, typeOf, writerOf } from "./parquet-values.js";

const MOST_ROWS = 10_000_000;
const BATCH_ROWS = 20_000;

/**
 * @param {import("#wasm/cutoff-import.js").Import} table
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @param {import("./import.js").Progress} progress
 */
export async function addParquet(table, name, bytes, progress) {
  const file = bytes.buffer;
  // The library can loop for ever on a damaged file, so each call to it has a deadline, far beyond what it needs.
  const stalled = refusal("data", "file", `${name} cannot be read: decoding it does not end, so it must be damaged.`);
  const deadline = (/** @type {number} */ cells) => ({
    ms: 5_000 + (bytes.length + 30 * cells) / 1_000,
    refusal: stalled,
  });
  progress(0, deadline(0));
  const metadata = parquetMetadata(file, { geoparquet: false });
  const total = Number(metadata.num_rows);
  if (total > MOST_ROWS) throw refusal("limit", "file", `${name} has more than the limit of 10,000,000 rows a table.`);
  const codecs = metadata.row_groups.flatMap((group) => group.columns.map((chunk) => chunk.meta_data?.codec));
  if (codecs.includes("LZO"))
    throw refusal("unsupported", "file", `${name} is packed with LZO, which Cutoff cannot read.`);
  const columns = parquetSchema(metadata).children;
  const specs = columns.map((column) => ({ name: column.element.name, type: typeOf(column) }));
  table.addTyped(specs);
  /** Why each column is text, where that is worth a note. */
  const reasons = columns.map(reasonForText);
  const writers = columns.map(writerOf);

  /** @param {unknown[]} row */
  const texts = (row) =>
    writers.map((write, index) => {
      const value = write(row[index]);
      if (value instanceof Moment && !value.fits)
        reasons[index] ??= `${value.text} is not a time of the years 1 to 9999`;
      return textOf(value);
    });

  let rowStart = 0;
  for (const group of metadata.row_groups) {
    const rowEnd = rowStart + Number(group.num_rows);
    /** @type {any[][]} */
    let rows = [];
    const onComplete = (/** @type {any[][]} */ all) => void (rows = all);
    progress(rowStart / (total || 1), deadline(Math.min(rowEnd - rowStart, total) * columns.length));
    await parquetRead({ file, metadata, compressors, parsers, utf8: false, rowStart, rowEnd, onComplete });
    for (let from = 0; from < rows.length; from += BATCH_ROWS) {
      table.addRows(
        JSON.stringify(rows.slice(from, from + BATCH_ROWS).map(texts)),
        (rowStart + from + BATCH_ROWS) / total,
      );
      progress((rowStart + from) / total);
    }
    rowStart = rowEnd;
  }
  progress(1);
  reasons.forEach((reason, index) => reason && table.keepAsText(index, reason));
}
