// The first rows of one of the user's tables, and the settings that it is read with.
import { html, nothing } from "lit-html";
import { bareSelect, field, select } from "./dialog.js";

/** @import {OwnTable} from "../files/own-table.js" */

/**
 * What a change to a table's settings leads to.
 * @typedef {object} Editing
 * @property {import("./dialog.js").Dialog} dialog
 * @property {() => Promise<void>} reload Reads its files again.
 * @property {() => void} publish Tells the page, where no new reading is needed.
 * @property {(name: string) => void} rename
 */

const TYPES = ["INT", "LONG", "FLOAT", "DOUBLE", "BIG_DECIMAL", "BOOLEAN", "DATE", "TIMESTAMP", "STRING", "BYTES"];
const ENCODINGS = ["windows-1252", "iso-8859-2", "windows-1251", "macintosh", "utf-16le", "shift_jis", "gbk"];
const SEPARATORS = [
  [",", "Comma"],
  [";", "Semicolon"],
  ["\t", "Tab"],
  ["|", "Pipe"],
];
const QUOTINGS = [
  ["doubled", 'Doubled: ""'],
  ["backslash", 'Backslash: \\"'],
  ["none", "Quotes are text"],
];
const ROW_NAMES = [
  ["true", "The first"],
  ["false", "The last"],
];
/** Other columns may come of changing these. */
const RESHAPING = ["separator", "headerLine", "encoding", "quoting", "rowNames", "jsonRows"];

/** @param {number} count */
const grouped = (count) => count.toLocaleString("en");

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

/**
 * @param {string} text
 * @param {number} least
 */
function wholeNumber(text, least) {
  if (text === "") return undefined;
  const number = /^(\d+|\d{1,3}([, _]\d{3})+)$/.test(text) ? Number(text.replace(/\D/g, "")) : NaN;
  if (number >= least && number <= 10_000_000) return number;
  throw new Error(`${text} is not a whole number from ${least} to 10,000,000.`);
}

/**
 * @param {OwnTable} table
 * @param {import("../files/import.js").Preview} preview
 * @param {Editing} editing
 */
export function previewView(table, { columns, firstRows }, { reload }) {
  const types = TYPES.map((type) => [type, type]);
  const column = (/** @type {typeof columns[number]} */ { name, ty, nulls, distinct }) => {
    const retype = (/** @type {string} */ type) => {
      table.read.types = { ...table.read.types, [name]: type };
      return reload();
    };
    const chosen = Object.hasOwn(table.read.types ?? {}, name) ? table.read.types[name] : ty;
    return html`<td>
      ${bareSelect(`Type of ${name}`, types, chosen, retype)}
      <p class="note">${grouped(distinct)} distinct<br />${counted(nulls, "null")}</p>
    </td>`;
  };
  const cell = (/** @type {string | null} */ text) => html`<td>${text?.slice(0, 80) ?? html`<i>null</i>`}</td>`;
  return html`<div class="scroll" tabindex="0" role="group" aria-label=${`First rows of ${table.name}`}>
    <table class="text preview">
      <thead>
        <tr>
          ${columns.map(({ name }) => html`<th>${name}</th>`)}
        </tr>
        <tr>
          ${columns.map(column)}
        </tr>
      </thead>
      <tbody>
        ${firstRows.map(
          (row) =>
            html`<tr>
              ${row.map(cell)}
            </tr>`,
        )}
      </tbody>
    </table>
  </div>`;
}

/**
 * Reads a table whose columns may have changed. What was set for a column holds whenever the table has that column.
 * @param {OwnTable} table
 * @param {Editing["reload"]} reload
 */
async function reshape(table, reload) {
  const { read } = table;
  const { segmentBy } = read;
  table.idleTypes = { ...table.idleTypes, ...read.types };
  read.types = read.segmentBy = undefined;
  await reload();
  const has = (/** @type {string} */ column) =>
    !table.problem && table.good?.preview.columns.some(({ name }) => name === column);
  const types = Object.entries(table.idleTypes).filter(([column]) => has(column));
  if (types.length > 0) read.types = Object.fromEntries(types);
  if (has(segmentBy)) read.segmentBy = segmentBy;
  if (read.types || read.segmentBy) await reload();
}

/**
 * @param {OwnTable} table
 * @param {Editing} editing
 */
export function settingsView(table, { dialog, reload, publish, rename }) {
  const { read } = table;
  /**
   * @param {string} key
   * @param {(text: string) => unknown} [parse]
   */
  const set = (key, parse = (text) => text || undefined) =>
    dialog.act((/** @type {string} */ text) => {
      read[key] = parse(text);
      if (key === "segmentBy") table.rowsPerSegment = undefined;
      return RESHAPING.includes(key) ? reshape(table, reload) : reload();
    });
  const choice = (/** @type {string} */ label, /** @type {string} */ key, /** @type {string[][]} */ options) =>
    select(label, options, read[key] ?? "", set(key));
  const found = table.good?.preview.found ?? {};
  /**
   * A choice whose first option leaves it to the reader, and says what that chose.
   * @param {string} label
   * @param {keyof typeof found} key
   * @param {string[][]} options
   * @param {(text: string) => unknown} [parse]
   */
  const guessed = (label, key, options, parse) => {
    const guess =
      key in read && read[key] !== undefined ? undefined : options.find(([value]) => value === String(found[key]));
    return select(
      label,
      [["", guess ? `Found: ${guess[1]}` : "As found"], ...options],
      String(read[key] ?? ""),
      set(key, parse),
    );
  };
  const hint = (/** @type {keyof typeof found} */ key) =>
    found[key] === undefined ? "As found" : `Found: ${found[key]}`;
  const resize = dialog.act((/** @type {string} */ text) => {
    table.rowsPerSegment = wholeNumber(text, 1);
    if (!read.segmentBy) return publish();
    read.segmentBy = undefined;
    return reload();
  });
  const columns = table.good?.preview.columns.map(({ name }) => [name, `Each ${name}`]) ?? [];
  return html`<div class="fields small">
      ${field("Table name", table.name, "", dialog.act(rename))}
      ${choice("A segment for", "segmentBy", [["", "Each file"], ...columns])}
      ${field("Or rows per segment", String(table.rowsPerSegment ?? ""), "", resize)}
    </div>
    <details ?open=${Boolean(table.problem || table.good?.preview.asks || Object.keys(read).length)}>
      <summary>How the text is read</summary>
      <div class="fields small">
        ${guessed("Dates", "dates", [
          ["dayFirst", "Day first"],
          ["monthFirst", "Month first"],
        ])}
        ${guessed("Decimal mark", "decimal", [
          [".", "Point: 1.5"],
          [",", "Comma: 1,5"],
        ])}
        ${guessed("Separator", "separator", SEPARATORS)} ${guessed("Quotes", "quoting", QUOTINGS)}
        ${found.rowNames === undefined && read.rowNames === undefined ? nothing : guessed("The unnamed column", "rowNames", ROW_NAMES, (text) => (text ? text === "true" : undefined))}
        ${found.jsonRows === undefined && read.jsonRows === undefined ? nothing : field("Rows in the JSON", read.jsonRows ?? "", hint("jsonRows"), set("jsonRows"))}
        ${choice("Encoding", "encoding", [["", "UTF-8"], ...ENCODINGS.map((label) => [label, label])])}
        ${field(
          "Header line (0 for none)",
          String(read.headerLine ?? ""),
          hint("headerLine"),
          set("headerLine", (text) => wholeNumber(text, 0)),
        )}
      </div>
    </details>`;
}
