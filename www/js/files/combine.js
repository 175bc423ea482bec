// A table has one set of settings for all its files. These functions find the set that keeps every correction.

/** @import {OwnTable} from "./own-table.js" */
/** @import {Preview} from "./import.js" */

/** @type {Record<string, string>} What the dialog calls each setting. */
const LABELS = {
  dates: "order of dates",
  decimal: "decimal mark",
  separator: "separator",
  quoting: "quotes",
  rowNames: "unnamed column",
  jsonRows: "rows in the JSON",
  encoding: "encoding",
  headerLine: "header line",
  segmentBy: "column for segments",
};

/**
 * @param {OwnTable} table
 * @returns {Record<string, any>}
 */
export const correctionsOf = (table) => structuredClone(table.good?.read ?? {});

/**
 * What has been set for any of the tables. It throws where two of them are set differently.
 * @param {OwnTable[]} tables
 */
export function mergedCorrections(tables) {
  /**
   * @param {string} label
   * @param {(read: Record<string, any>) => unknown} settingIn
   */
  const agreed = (label, settingIn) => {
    const settings = tables.map((table) => ({ name: table.name, value: settingIn(correctionsOf(table)) }));
    const [first, ...others] = settings.filter(({ value }) => value !== undefined);
    const differing = others.find(({ value }) => value !== first?.value);
    if (differing) throw new Error(`${first?.name} and ${differing.name} differ in their ${label}.`);
    return first?.value;
  };
  // Text in another encoding is read without an error, so one that is left as it is counts as set.
  agreed("encoding", (read) => read.encoding ?? "utf-8");
  const read = Object.entries(LABELS).map(([key, label]) => [key, agreed(label, (read) => read[key])]);
  const retyped = tables.flatMap((table) => Object.keys(correctionsOf(table).types ?? {}));
  const typeOf = (/** @type {string} */ column) =>
    agreed(`type of ${column}`, ({ types = {} }) => Object.entries(types).find(([name]) => isSame(name, column))?.[1]);
  const types = retyped.filter((name, place) => retyped.findIndex((other) => isSame(other, name)) === place);
  if (types.length > 0) read.push(["types", Object.fromEntries(types.map((name) => [name, typeOf(name)]))]);
  return Object.fromEntries(read.filter(([, value]) => value !== undefined));
}

/**
 * @param {string} one
 * @param {string} other
 */
const isSame = (one, other) => one.toLowerCase() === other.toLowerCase();

/**
 * What other settings would change of a table, if anything. Text may become dates or numbers, and a number another kind.
 * @param {Preview} before
 * @param {Preview} after
 * @param {string[]} retyped The columns that were given a type.
 */
export function changeBetween(before, after, retyped) {
  if (before.rows !== after.rows || before.columns.length !== after.columns.length) return "its rows or columns";
  const changed = before.columns.find(({ name, ty }, column) => {
    if (ty !== after.columns[column]?.ty && ty === "STRING") return false;
    if (after.columns[column]?.ty === "STRING" && retyped.some((other) => isSame(other, name))) return false;
    return before.firstRows.some((row, place) => {
      const [was, is] = [row[column], after.firstRows[place]?.[column]];
      return was !== is && (ty === "STRING" || Number(was) !== Number(is)) && !is?.startsWith(`${was} 00:00`);
    });
  });
  return changed && `the values of ${changed.name}`;
}
