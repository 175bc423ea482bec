// Hands a Parquet file's rows to the importer as text, so that no value passes through a JavaScript number unasked.
import { parquetMetadata, parquetRead, parquetSchema } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { refusal } from "../errors.js";

/** @import {SchemaElement, SchemaTree} from "hyparquet" */

const MOST_ROWS = 10_000_000;
const BATCH_ROWS = 20_000;
const PER_MILLISECOND = { MILLIS: 1n, MICROS: 1000n, NANOS: 1000_000n };
const PHYSICAL = { BOOLEAN: "BOOLEAN", INT32: "INT", INT64: "LONG", FLOAT: "FLOAT", DOUBLE: "DOUBLE" };

/** A time as ISO text with all its digits. */
class Moment {
  /**
   * @param {bigint} ticks
   * @param {keyof typeof PER_MILLISECOND} unit
   */
  constructor(ticks, unit) {
    const per = PER_MILLISECOND[unit];
    const rest = ((ticks % per) + per) % per;
    const finer = rest ? String(rest + per).slice(1) : "";
    this.text = new Date(Number((ticks - rest) / per)).toISOString().replace("Z", `${finer}Z`);
    this.isFine = rest !== 0n;
  }

  toJSON() {
    return this.text;
  }
}

const parsers = {
  timestampFromMilliseconds: (/** @type {bigint} */ ticks) => new Moment(ticks, "MILLIS"),
  timestampFromMicroseconds: (/** @type {bigint} */ ticks) => new Moment(ticks, "MICROS"),
  timestampFromNanoseconds: (/** @type {bigint} */ ticks) => new Moment(ticks, "NANOS"),
  dateFromDays: (/** @type {number} */ days) => new Moment(BigInt(days) * 86_400_000n, "MILLIS"),
};

/** @param {SchemaElement} element */
const isDecimal = (element) => element.converted_type === "DECIMAL" || element.logical_type?.type === "DECIMAL";

/** @param {SchemaElement} element */
const isTime = ({ type, converted_type, logical_type }) =>
  type === "INT96" || /^(DATE|TIMESTAMP)/.test(logical_type?.type ?? converted_type ?? "");

/** @param {SchemaTree} column */
function typeOf({ element, children }) {
  const { type, converted_type, logical_type } = element;
  if (children.length > 0 || element.repetition_type === "REPEATED") return "STRING";
  if (isDecimal(element)) return "BIG_DECIMAL";
  if (isTime(element)) return "TIMESTAMP";
  if (logical_type?.type === "FLOAT16") return "FLOAT";
  const unsigned = converted_type?.startsWith("UINT") || (logical_type?.type === "INTEGER" && !logical_type.isSigned);
  if (unsigned) return type === "INT64" ? "BIG_DECIMAL" : "LONG";
  if (type && type in PHYSICAL) return PHYSICAL[/** @type {keyof typeof PHYSICAL} */ (type)];
  return converted_type || logical_type ? "STRING" : "BYTES";
}

/** @param {Uint8Array} bytes */
const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/**
 * Makes the library leave a decimal column's digits alone, and returns what writes them exactly.
 * @param {SchemaElement} element
 */
function decimalWriter(element) {
  const scale = element.logical_type?.type === "DECIMAL" ? element.logical_type.scale : (element.scale ?? 0);
  element.converted_type = element.logical_type = undefined;
  return (/** @type {number | bigint | Uint8Array} */ value) => {
    const whole = value instanceof Uint8Array ? BigInt.asIntN(8 * value.length, BigInt(`0x0${hex(value)}`)) : value;
    const digits = String(whole < 0 ? -whole : whole).padStart(scale + 1, "0");
    const point = digits.length - scale;
    return `${whole < 0 ? "-" : ""}${digits.slice(0, point)}${scale ? "." : ""}${digits.slice(point)}`;
  };
}

/** @param {unknown} value */
function textOf(value) {
  if (typeof value !== "object") return String(value);
  if (value instanceof Moment) return value.text;
  if (value instanceof Uint8Array) return hex(value);
  return JSON.stringify(value, (_, inner) => {
    if (typeof inner === "bigint") return Number.isSafeInteger(Number(inner)) ? Number(inner) : String(inner);
    return inner instanceof Uint8Array ? hex(inner) : inner;
  });
}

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
  const columns = parquetSchema(metadata).children;
  const specs = columns.map((column) => ({ name: column.element.name, type: typeOf(column) }));
  table.addTyped(name, bytes, JSON.stringify(specs));
  const writers = columns.map(({ element }) => (isDecimal(element) ? decimalWriter(element) : textOf));
  /** @type {Set<number>} */
  const fine = new Set();

  /** @param {any[]} row */
  const texts = (row) =>
    writers.map((write, index) => {
      if (row[index]?.isFine) fine.add(index);
      return row[index] === null || row[index] === undefined ? null : write(row[index]);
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
      table.addRows(JSON.stringify(rows.slice(from, from + BATCH_ROWS).map(texts)));
      progress((rowStart + from) / total);
    }
    rowStart = rowEnd;
  }
  progress(1);
  fine.forEach((index) => table.keepAsText(index));
}
