// A first query on the user's table that suits the open page. A table that cannot suit it opens on the Query page.
import { sqlName } from "#wasm/cutoff-main.js";

/** @import {OwnTable} from "./own-table.js" */

/** @param {OwnTable} table */
const columnsOf = (table) => table.good?.preview.columns ?? [];

/**
 * The column with the most values that still repeat.
 * @param {OwnTable} table
 */
function keyOf(table) {
  const columns = columnsOf(table).toSorted((one, other) => other.distinct - one.distinct);
  const repeating = columns.filter(({ distinct }) => 2 * distinct <= (table.good?.preview.rows ?? 0));
  return repeating.find(({ ty }) => ty === "STRING") ?? repeating[0] ?? columns.at(-1);
}

/**
 * The first column of times, or else of dates, that has no nulls.
 * @param {OwnTable} table
 */
function timeOf(table) {
  const whole = columnsOf(table).filter(({ nulls }) => nulls === 0);
  return whole.find(({ ty }) => ty === "TIMESTAMP") ?? whole.find(({ ty }) => ty === "DATE");
}

/** @typedef {(table: OwnTable, others: OwnTable[]) => ({sql: string, other?: OwnTable} & Record<string, unknown>) | undefined} Starter */

/** @type {Record<string, Starter>} */
const STARTERS = {
  distinct(table) {
    const key = keyOf(table);
    const limit = Math.ceil((key?.distinct ?? 0) / 2) || 1;
    const options = { streamingDistinctFlushThreshold: Math.ceil(limit / 4), maxStreamingPendingBlocks: 1 };
    return key && { sql: `SELECT DISTINCT ${sqlName(key.name)} FROM ${sqlName(table.name)} LIMIT ${limit}`, options };
  },
  join(table, others) {
    const shared = (/** @type {OwnTable} */ other) =>
      columnsOf(other)
        .filter((column) => columnsOf(table).some(({ name, ty }) => name === column.name && ty === column.ty))
        .sort((one, next) => next.distinct - one.distinct)[0];
    const other = others.find(shared);
    const key = other ? shared(other) : keyOf(table);
    const right = other ? sqlName(other.name) : `${sqlName(table.name)} AS ${sqlName(`${table.name}_again`)}`;
    const sql = key && `SELECT COUNT(*) FROM ${sqlName(table.name)} JOIN ${right} USING (${sqlName(key.name)})`;
    return sql ? { sql, other, options: { min_rows_to_enforce_joined_original_ratio: 0 } } : undefined;
  },
  windows(table) {
    const time = timeOf(table) ?? columnsOf(table).find(({ ty, nulls }) => ["INT", "LONG"].includes(ty) && nulls === 0);
    const key = keyOf(table);
    if (!time || !key) return undefined;
    const [by, order] = [sqlName(key.name), sqlName(time.name)];
    const [lead, partition] = key === time ? ["", ""] : [`${by}, `, `PARTITION BY ${by} `];
    const sql = `SELECT ${lead}${order}, COUNT(*) OVER (${partition}ORDER BY ${order}) FROM ${sqlName(table.name)}`;
    return { sql, watermarks: { delay: 0, everyRows: 1 } };
  },
  statistics(table) {
    const time = timeOf(table);
    if (!time) return undefined;
    const config = { OFFLINE: { segmentsConfig: { timeColumnName: time.name } } };
    const catalog = { [table.name]: { config, layout: { offline: table.segments() } } };
    return { sql: `SELECT COUNT(*) FROM ${sqlName(table.name)}`, catalog };
  },
};

/**
 * @param {string} page
 * @param {OwnTable} table
 * @param {OwnTable[]} all
 */
export function starter(page, table, all) {
  const suited = STARTERS[page]?.(
    table,
    all.filter((other) => other !== table),
  );
  const { other, ...rest } = suited ?? { sql: `SELECT * FROM ${sqlName(table.name)}`, other: undefined };
  const tables = Object.fromEntries([table, other ?? table].map((own) => [own.name, own.source()]));
  return { version: 1, tables, ...rest, view: { page: suited ? page : "query" } };
}
