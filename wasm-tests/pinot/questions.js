// The tables and queries that are put both to a real Pinot and to Cutoff.
import { readFileSync } from "node:fs";
import fc from "fast-check";

/**
 * Values are large and random, so that no two groups tie. Pinot breaks ties by chance.
 * @param {{segments: number, rows: number, keys: number, values?: number}} size
 * @returns {number[][][]}
 */
function tableOf({ segments, rows, keys, values = 1_000_000 }) {
  const row = fc.noBias(fc.tuple(fc.nat(keys - 1), fc.nat(values - 1)));
  return Array.from({ length: segments }, (_, seed) => fc.sample(row, { seed: seed + keys, numRuns: rows }));
}

/** @type {Record<string, number[][][]>} */
export const tables = {
  small: tableOf({ segments: 8, rows: 60, keys: 40 }),
  // Each of two servers holds more groups than it sends by default.
  large: tableOf({ segments: 2, rows: 25_000, keys: 9_000, values: 30_000 }),
};
// The key -1 is last on the first server, so its part there is lost, and it still comes first.
tables.large?.forEach((rows, segment) => rows.push([-1, segment === 0 ? 1 : 10_000_000]));

const QUERIES = [
  "SELECT k, SUM(v) FROM t GROUP BY k ORDER BY SUM(v) DESC LIMIT 1",
  "SELECT k, SUM(v) FROM t GROUP BY k ORDER BY SUM(v) DESC LIMIT 2",
  "SELECT k, SUM(v) FROM t GROUP BY k ORDER BY SUM(v) LIMIT 2",
  "SELECT k, MAX(v) FROM t GROUP BY k ORDER BY MAX(v) DESC LIMIT 2",
  "SELECT k, AVG(v) FROM t GROUP BY k ORDER BY AVG(v) DESC LIMIT 2",
  "SELECT k, SUM(v) FROM t GROUP BY k ORDER BY k LIMIT 2",
  "SELECT k, SUM(v) FROM t GROUP BY k HAVING SUM(v) > 7000000 ORDER BY k LIMIT 2",
  "SELECT k, SUM(v) FROM t GROUP BY k HAVING SUM(v) < 5000000 ORDER BY SUM(v) DESC LIMIT 2",
];
const OPTIONS = [
  {},
  { minServerGroupTrimSize: 1 },
  { minServerGroupTrimSize: 15 },
  { minServerGroupTrimSize: -1 },
  { minSegmentGroupTrimSize: 1 },
  { minBrokerGroupTrimSize: 1 },
  { numGroupsLimit: 12 },
];
/** With these a table is cut while it merges, so the rows depend on the order of Pinot's hash tables. The flags do not. */
const BY_CHANCE = [{ minServerGroupTrimSize: 1, groupTrimThreshold: 1 }];

/**
 * @param {string} query
 * @param {Record<string, unknown>} options
 */
const withOptions = (query, options) =>
  Object.entries({ maxExecutionThreads: 1, ...options }).reduceRight(
    (sql, [name, value]) => `SET ${name} = ${value}; ${sql}`,
    query,
  );

/** @param {number} place Among the manual's queries for an operator to paste. */
function fromManual(place) {
  const manual = readFileSync(new URL("../../docs/production.md", import.meta.url), "utf8");
  const sql = [...manual.matchAll(/```sql\n(.*?)```/gs)][place]?.[1] ?? "";
  return sql.replaceAll("myColumn", "v").replaceAll("myTable", "t").replace(/\s+/g, " ").trim();
}

/** Each has a `kind`, which says what is compared. */
export const questions = [
  ...[...OPTIONS, ...BY_CHANCE].flatMap((options) =>
    [1, 2, 4].flatMap((servers) =>
      QUERIES.map((query) => ({
        kind: BY_CHANCE.some((own) => own === options) ? "flags" : "rows",
        table: "small",
        servers,
        sql: withOptions(query, options),
      })),
    ),
  ),
  { kind: "rows", table: "large", servers: 2, sql: withOptions(QUERIES[0] ?? "", {}) },
  {
    kind: "rows",
    table: "small",
    servers: 2,
    sql: withOptions("SELECT k, SUM(v) FROM t GROUP BY k LIMIT 1", { accurateGroupByWithoutOrderBy: true }),
  },
  ...[5, 9_000, 12_000, 20_000, 30_000].map((limit) => ({
    kind: "docs",
    table: "large",
    servers: 2,
    sql: withOptions(`SELECT DISTINCT v FROM t LIMIT ${limit}`, {}),
  })),
  { kind: "sketches", table: "large", servers: 2, sql: fromManual(0) },
  { kind: "counts", table: "large", servers: 2, sql: fromManual(1) },
  { kind: "whole", table: "small", servers: 2, sql: withOptions(QUERIES[0] ?? "", { minSegmentGroupTrimSize: 1 }) },
];
