// What the columns of a Parquet file become, and how their values are written as text.
//
// The library rounds decimals and times, and refuses some types. Those columns lose their annotation here, so that it
// hands over their stored values.

/** @import {SchemaElement, SchemaTree} from "hyparquet" */

/** @typedef {(value: any) => unknown} Writer Gives a value that is not null the form that JSON should have. */

const DIGITS = { MILLIS: 3, MICROS: 6, NANOS: 9 };
/** @satisfies {Record<string, import("#wasm/cutoff-import.js").Type>} */
const PHYSICAL = { BOOLEAN: "BOOLEAN", INT32: "INT", INT64: "LONG", FLOAT: "FLOAT", DOUBLE: "DOUBLE" };
/** The years 1 to 9999, in epoch milliseconds. */
const [FIRST_MS, LAST_MS] = [-62_135_596_800_000n, 253_402_300_799_999n];
/** What DuckDB and PostgreSQL's exporters store for an infinite date or time. */
const [INFINITE_DAYS, INFINITE_TICKS] = [2 ** 31 - 1, 2n ** 63n - 1n];

/** A time as ISO text with all its digits. */
export class Moment {
  /**
   * @param {bigint} ticks
   * @param {keyof typeof DIGITS} unit
   */
  constructor(ticks, unit, isInfinite = ticks >= INFINITE_TICKS || ticks <= -INFINITE_TICKS) {
    const per = 10n ** BigInt(DIGITS[unit] - 3);
    const rest = ((ticks % per) + per) % per;
    const ms = (ticks - rest) / per;
    /** Whether a DATE or a TIMESTAMP can hold it. */
    this.fits = !isInfinite && ms >= FIRST_MS && ms <= LAST_MS;
    const iso = new Date(Number(ms)).toJSON()?.replace("Z", `${rest ? String(rest + per).slice(1) : ""}Z`);
    this.text = isInfinite ? `${ticks < 0 ? "-" : ""}infinity` : (iso ?? `${ms} ms`);
  }

  toJSON() {
    return this.text;
  }
}

/** A date as ISO text, with no time. */
class Day extends Moment {
  /** @param {number} days Since 1970. */
  constructor(days) {
    super(BigInt(days) * 86_400_000n, "MILLIS", Math.abs(days) >= INFINITE_DAYS);
    this.text = this.text.replace("T00:00:00.000Z", "");
  }
}

export const parsers = {
  timestampFromMilliseconds: (/** @type {bigint} */ ticks) => new Moment(ticks, "MILLIS"),
  timestampFromMicroseconds: (/** @type {bigint} */ ticks) => new Moment(ticks, "MICROS"),
  timestampFromNanoseconds: (/** @type {bigint} */ ticks) =>
    // INT96 gives more nanoseconds than 64 bits hold for the years 1 and 9999.
    new Moment(ticks, "NANOS", ticks === INFINITE_TICKS || ticks === -INFINITE_TICKS),
  dateFromDays: (/** @type {number} */ days) => new Day(days),
};

/** @param {SchemaElement} element */
const annotationOf = ({ logical_type, converted_type }) => String(logical_type?.type ?? converted_type ?? "");

/** @param {SchemaElement} element */
const isInterval = ({ converted_type }) => converted_type === "INTERVAL";

/**
 * Why a column that is neither text nor nested is read as text, if it is.
 * @param {SchemaTree} column
 */
export function reasonForText({ element }) {
  const annotation = annotationOf(element);
  if (/^TIME(_|$)/.test(annotation)) return "it holds times of day";
  if (isInterval(element)) return "it holds intervals, which are written as ISO 8601 durations";
  return /^(BSON|GEOMETRY|GEOGRAPHY|VARIANT)$/.test(annotation) ? `it holds ${annotation} values` : undefined;
}

/**
 * @param {SchemaTree} column
 * @returns {import("#wasm/cutoff-import.js").Type}
 */
export function typeOf(column) {
  const { element, children } = column;
  const [{ type, logical_type }, annotation] = [element, annotationOf(element)];
  if (children.length > 0 || element.repetition_type === "REPEATED" || reasonForText(column)) return "STRING";
  if (annotation === "DECIMAL") return "BIG_DECIMAL";
  if (annotation === "DATE") return "DATE";
  if (type === "INT96" || annotation.startsWith("TIMESTAMP")) return "TIMESTAMP";
  if (annotation === "FLOAT16") return "FLOAT";
  const unsigned = annotation.startsWith("UINT") || (logical_type?.type === "INTEGER" && !logical_type.isSigned);
  if (unsigned) return type === "INT64" ? "BIG_DECIMAL" : "LONG";
  if (type && type in PHYSICAL) return PHYSICAL[/** @type {keyof typeof PHYSICAL} */ (type)];
  return annotation ? "STRING" : "BYTES";
}

/** @param {Uint8Array} bytes */
const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/**
 * @param {number | bigint} whole
 * @param {number} scale
 */
function withPoint(whole, scale) {
  const digits = String(whole < 0 ? -whole : whole).padStart(scale + 1, "0");
  const point = digits.length - scale;
  return `${whole < 0 ? "-" : ""}${digits.slice(0, point)}${scale ? "." : ""}${digits.slice(point)}`;
}

/** @param {string} decimal */
const trimmed = (decimal) => decimal.replace(/\.?0*$/, "");

/**
 * @param {number | bigint} ticks Since midnight.
 * @param {keyof typeof DIGITS} unit
 */
function timeOfDay(ticks, unit) {
  const [seconds = "", fraction] = withPoint(ticks, DIGITS[unit]).split(".");
  const parts = [Number(seconds) / 3600, (Number(seconds) / 60) % 60, Number(seconds) % 60];
  return parts.map((part) => String(Math.floor(part)).padStart(2, "0")).join(":") + trimmed(`.${fraction}`);
}

/** @param {Uint8Array} bytes Months, days and milliseconds. */
function duration(bytes) {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const [months, days, ms = 0] = [0, 4, 8].map((at) => view.getUint32(at, true));
  return `P${months}M${days}DT${ms / 1000}S`;
}

/**
 * @param {SchemaElement} element
 * @returns {Writer | undefined} Nothing if the library's value will do.
 */
function ownWriter(element) {
  const [annotation, { logical_type }] = [annotationOf(element), element];
  if (annotation === "DECIMAL") {
    const scale = logical_type?.type === "DECIMAL" ? logical_type.scale : (element.scale ?? 0);
    return (value) =>
      withPoint(
        value instanceof Uint8Array ? BigInt.asIntN(8 * value.length, BigInt(`0x0${hex(value)}`)) : value,
        scale,
      );
  }
  if (/^TIME(_|$)/.test(annotation)) {
    const unit = logical_type?.type === "TIME" ? logical_type.unit : annotation === "TIME_MILLIS" ? "MILLIS" : "MICROS";
    return (ticks) => timeOfDay(ticks, unit);
  }
  if (isInterval(element)) return duration;
  // Parsing stored JSON would round its numbers.
  if (annotation === "JSON") return (bytes) => new TextDecoder().decode(bytes);
  return /^(BSON|GEOMETRY|GEOGRAPHY)$/.test(annotation) ? hex : undefined;
}

/**
 * The writer of a column's values. It follows lists, maps and structs down to their leaves, as the library nests them.
 * @param {SchemaTree} column
 * @returns {Writer}
 */
export function writerOf({ element, children }) {
  const [wrapper] = children;
  /** @type {Writer} */
  let write = (value) => value;
  if (!wrapper) {
    const own = ownWriter(element);
    if (own) element.converted_type = element.logical_type = undefined;
    write = own ?? write;
  } else if (element.converted_type === "LIST") {
    write = writerOf(wrapper.children.length === 1 ? (wrapper.children[0] ?? wrapper) : wrapper);
  } else if (annotationOf(element) !== "VARIANT") {
    const isMap = element.converted_type === "MAP";
    const members = isMap ? wrapper.children.slice(1) : children;
    const writers = new Map(members.map((member) => [isMap ? "" : member.element.name, writerOf(member)]));
    const member = (/** @type {[string, unknown]} */ [key, value]) => [
      key,
      (writers.get(isMap ? "" : key) ?? String)(value),
    ];
    write = (object) => Object.fromEntries(Object.entries(object).map(member));
  }
  /** @type {Writer} */
  const each = (value) =>
    Array.isArray(value) ? value.map(each) : value === null || value === undefined ? null : write(value);
  return each;
}

/** @param {unknown} value As a writer gave it. */
export function textOf(value) {
  if (value === null) return null;
  if (typeof value !== "object") return String(value);
  if (value instanceof Moment) return value.text;
  if (value instanceof Uint8Array) return hex(value);
  return JSON.stringify(value, (_, inner) => {
    if (typeof inner === "bigint") return Number.isSafeInteger(Number(inner)) ? Number(inner) : String(inner);
    if (typeof inner === "number" && !Number.isFinite(inner)) return String(inner);
    return inner instanceof Uint8Array ? hex(inner) : inner;
  });
}
