// Seeded random queries over random tables, with DuckDB as the oracle.
// CUTOFF_QUERIES and CUTOFF_SEED make a longer run, or another.
import { DuckDBInstance } from "@duckdb/node-api";
import { expect, test } from "@playwright/test";
import { run } from "../../dist/index.js";
import { spellingFor } from "./random-dialects.js";
import { COLUMNS, TABLES, literalOf } from "./random-expressions.js";
import { Generator } from "./random-sql.js";

const QUERIES = Number(process.env.CUTOFF_QUERIES ?? 2_000);
const SEED = Number(process.env.CUTOFF_SEED ?? 2013);
const QUERIES_PER_TABLES = 20;

async function createTables(duck, generator) {
  const columns = Object.entries(COLUMNS);
  const tables = {};
  for (const name of TABLES) {
    const segments = generator.segments();
    tables[name] = { columns: columns.map(([name, { type }]) => ({ name, type })), segments };
    await duck.run(`CREATE OR REPLACE TABLE ${name} (${columns.map(([name, { duck }]) => `${name} ${duck}`)})`);
    const rows = segments.flat().map((row) => `(${row.map(literalOf)})`);
    if (rows.length > 0) await duck.run(`INSERT INTO ${name} VALUES ${rows}`);
  }
  return tables;
}

/** Each row as one text, in which both engines spell a value alike. */
function spelt(rows, kinds) {
  const cell = (value, place) => {
    if (value === null || kinds[place] === "text" || kinds[place] === "flag") return value;
    return ["time", "date"].includes(kinds[place]) && typeof value === "string"
      ? Date.parse(`${value}Z`)
      : Number(value);
  };
  return rows.map((row) => JSON.stringify(row.map(cell)));
}

function agrees({ compare, limit }, got, expected) {
  if (compare !== "any")
    return String(compare === "bag" ? got.sort() : got) === String(compare === "bag" ? expected.sort() : expected);
  return (
    new Set(got).size === got.length &&
    got.length === Math.min(limit, expected.length) &&
    got.every((row) => expected.includes(row))
  );
}

/** DuckDB's optimizer has faults of its own: under some right joins it returns more rows than the LIMIT. */
async function rowsWithoutOptimizer(duck, sql) {
  await duck.run("PRAGMA disable_optimizer");
  const answer = await duck.runAndReadAll(sql);
  await duck.run("PRAGMA enable_optimizer");
  return answer.getRowsJson();
}

function* nodesOf(plan) {
  yield plan.kind;
  for (const child of plan.children) yield* nodesOf(child);
}

test("a word that DuckDB takes as a column's name is one here too", async () => {
  const duck = await (await DuckDBInstance.create(":memory:")).connect();
  const keywords = (await duck.runAndReadAll("SELECT keyword_name FROM duckdb_keywords()")).getRowsJson().flat();
  const othersKeywords = "top sort minus cluster distribute connect output open prewhere settings safe_cast status";
  const refused = [];
  for (const word of [...keywords, ...othersKeywords.split(" ")]) {
    const sql = `SELECT ${word}, ${word} - 1, ${word} "Alias", ${word} FROM (SELECT 7 AS "${word}") t
      WHERE ${word} > 0 AND ${word} IN (7) GROUP BY ${word} ORDER BY ${word} DESC`;
    const answer = await duck.runAndReadAll(sql).catch(() => undefined);
    if (String(answer?.getRowsJson()) !== "7,6,7,7") continue;
    const report = await run({ version: 1, sql }).catch(() => undefined);
    if (String(report?.rows) !== "7,6,7,7") refused.push(word);
  }
  expect(refused).toEqual([]);
});

test("random queries of the whole language give DuckDB's rows", async () => {
  test.setTimeout(120_000 + 50 * QUERIES);
  const connect = async () => (await DuckDBInstance.create(":memory:", { threads: "1" })).connect();
  let duck;
  let tables;
  let generator;
  const differences = [];
  const counts = { refusedByDuckDB: 0, misoptimised: 0, pastALimit: 0, withRows: 0, earlyExits: 0, skippingScans: 0 };
  const kinds = new Set();
  for (let number = 0; number < QUERIES; number++) {
    if (number % QUERIES_PER_TABLES === 0) {
      generator = new Generator(SEED + number);
      duck ??= await connect();
      tables = await createTables(duck, generator);
    }
    const statement = generator.statement();
    const scenario = { version: 1, tables, sql: spellingFor("cutoff", statement.sql), ...generator.settings() };
    const asked = spellingFor("duck", statement.whole ?? statement.sql);
    const answer = await duck.runAndReadAll(asked).catch(() => undefined);
    if (!answer) {
      counts.refusedByDuckDB++;
      // An internal error leaves its database unusable.
      await duck.run("SELECT 1").catch(async () => (tables = await createTables((duck = await connect()), generator)));
      continue;
    }
    const expected = spelt(answer.getRowsJson(), statement.kinds);
    const report = await run(scenario).catch((error) => ({ error: error.message }));
    if (report.error?.includes("is past the limit of")) {
      counts.pastALimit++;
      continue;
    }
    const got = report.error ?? spelt(report.rows, statement.kinds);
    if (report.error || !agrees(statement, got, expected)) {
      if (!report.error && agrees(statement, got, spelt(await rowsWithoutOptimizer(duck, asked), statement.kinds))) {
        counts.misoptimised++;
        continue;
      }
      differences.push(JSON.stringify({ number, got, expected, scenario }));
      if (process.env.CUTOFF_QUERIES) console.log(differences.at(-1));
      continue;
    }
    counts.withRows += Number(expected.length > 1);
    counts.earlyExits += Number(
      report.distinct?.mode === "exact" &&
        report.distinct.numDocsScanned < report.distinct.totalDocs &&
        report.distinct.flushes > 1,
    );
    counts.skippingScans += Number(report.scans?.some((scan) => scan.segmentsSkipped > 0) ?? false);
    for (const kind of nodesOf(report.plan)) kinds.add(kind);
  }
  await test.info().attach("differences", { body: differences.join("\n") });
  if (process.env.CUTOFF_QUERIES)
    console.log(JSON.stringify({ queries: QUERIES, differences: differences.length, ...counts }));
  expect(differences.slice(0, 3)).toEqual([]);
  expect(counts.refusedByDuckDB + counts.misoptimised + counts.pastALimit).toBeLessThan(QUERIES / 100);
  expect(counts.withRows, "too few queries returned rows to prove much").toBeGreaterThan(QUERIES / 4);
  expect(Math.min(counts.earlyExits, counts.skippingScans)).toBeGreaterThan(QUERIES / 500);
  const operators =
    "distinct filter group join limit oneRow partition project recall result scan sort store union values window";
  expect([...kinds].sort().join(" ")).toBe(operators);
});
