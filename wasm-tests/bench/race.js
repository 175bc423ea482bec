// Runs in the browser: Cutoff and DuckDB-Wasm on one thread, on the same rows, in turn.
import { createDuckDB, VoidLogger, BROWSER_RUNTIME } from "duckdb-blocking";
import initEngine, { Engine } from "#wasm/cutoff-main.js";
import initImport from "#wasm/cutoff-import.js";
import initParser, { parseSql } from "#wasm/cutoff-parser.js";
import { importFiles } from "../../www/js/files/import.js";
import { prepare } from "../../www/js/prepare.js";
import { median } from "./figures.js";
import { TABLES } from "./tables.js";

/** Task::Watch with the page's 20 rows, as core/src/job.rs encodes it. */
const WATCH = new Uint8Array([0, 20, 0, 0, 0, 0]);

const { memory } = await initEngine({ module_or_path: "cutoff-main_bg.wasm" });
const importer = await initImport({ module_or_path: "cutoff-import_bg.wasm" });
await initParser({ module_or_path: "cutoff-parser_bg.wasm" });
const bundle = { mainModule: "duckdb-eh.wasm" };
const database = await createDuckDB({ mvp: bundle, eh: bundle }, new VoidLogger(), BROWSER_RUNTIME);
await database.instantiate();
const [engine, duck, tables] = [new Engine(), database.connect(), new Map()];

async function timed(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** The median milliseconds of each action. They take turns, after one round that is not counted. */
async function race(rounds, ...actions) {
  const times = actions.map(() => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [index, action] of actions.entries()) times[index].push(await timed(action));
  }
  return times.map((all) => median(all.slice(1)));
}

const csvOf = async (name) => (name in TABLES ? TABLES[name]() : (await fetch(`${name}.csv`)).blob());
const supplier = {
  sql: async (text) => parseSql(text),
  files: async (key) => tables.get(JSON.parse(key).paths[0].split("/")[0]),
};

async function open({ tables: sizes, ...rest }, copy = 0) {
  const tables = Object.entries(sizes).map(([name, rowsPerSegment]) => [
    name,
    { file: `${name}/${copy}`, rowsPerSegment },
  ]);
  await prepare(engine, 0, JSON.stringify({ version: 1, tables: Object.fromEntries(tables), ...rest }), supplier);
}

const watch = (scenario, copy) => open(scenario, copy).then(watchOpened);

function watchOpened() {
  engine.start(0, WATCH);
  while (!engine.advance(0));
  engine.reply(0);
}

async function loadOurs(name, blob, decimals = []) {
  const read = { types: Object.fromEntries(decimals.map((column) => [column, "BIG_DECIMAL"])) };
  const { table } = await importFiles(JSON.stringify({ paths: [name], read }), [blob], () => {});
  tables.set(name, { table, notes: [] });
}

async function loadTheirs(name, blob, decimals = []) {
  const types = decimals.length > 0 ? `, types = {${decimals.map((column) => `'${column}': 'DECIMAL(15, 2)'`)}}` : "";
  database.registerFileBuffer("t.csv", new Uint8Array(await blob.arrayBuffer()));
  duck.query(`CREATE OR REPLACE TABLE ${name} AS FROM read_csv('t.csv', nullstr = 'NA'${types})`);
  database.dropFile("t.csv");
}

const oracle = (sql) => [...duck.query(sql).get(0).toArray()].map(Number);

export const tasks = {
  /** Milliseconds from CSV to a table that has answered COUNT(*). A new path each time defeats the engine's cache. */
  async load(name, rounds) {
    const [blob, sql] = [await csvOf(name), `SELECT COUNT(*) FROM ${name}`];
    let round = 0;
    const ours = () => loadOurs(name, blob).then(() => watch({ tables: { [name]: 10_000 }, sql }, round++));
    const theirs = () => loadTheirs(name, blob).then(() => oracle(sql));
    const times = rounds ? await race(rounds, ours, theirs) : [await timed(ours), await timed(theirs)];
    return { times, answers: [JSON.parse(engine.report(0, [])).rows[0], oracle(sql)] };
  },

  /** The answers are the row count and the sum of each of `summed`, which DuckDB folds so that no rows leave it. */
  async query(scenario, summed, rounds) {
    const sql = `SELECT ${["COUNT(*)", ...summed.map((name) => `SUM(${name} % 1000)::BIGINT`)]} FROM (${scenario.sql})`;
    const times = await race(
      rounds,
      () => watch(scenario),
      () => oracle(sql),
    );
    await open({ ...scenario, maxRows: summed.length > 0 ? 10_000_000 : 0 });
    const { rows, rowCount, columns } = JSON.parse(engine.report(0, []));
    const sum = (name) => rows.reduce((sum, row) => sum + (row[columns.indexOf(name)] % 1000), 0);
    return { times, answers: [[rowCount, ...summed.map(sum)], oracle(sql)] };
  },

  /** Cutoff by itself, on tables that the scenario generates. */
  async alone(scenario, rounds) {
    const openIt = () => prepare(engine, 0, JSON.stringify({ version: 1, ...scenario }), supplier);
    const [ms] = await race(rounds, () => openIt().then(watchOpened));
    await openIt();
    return { ms, rows: JSON.parse(engine.report(0, [])).rows };
  },

  async loadBoth(name, decimals) {
    const blob = await csvOf(name);
    await loadOurs(name, blob, decimals);
    await loadTheirs(name, blob, decimals);
  },

  /** For a query whose few rows both engines return. The answers are the row count and the sum of each numeric column. */
  async wholeQuery(scenario, rounds) {
    const times = await race(
      rounds,
      () => watch(scenario),
      () => duck.query(scenario.sql),
    );
    await open(scenario);
    const { rows, rowCount } = JSON.parse(engine.report(0, []));
    const described = duck.query(`DESCRIBE ${scenario.sql}`).toArray();
    const numeric = [...described.keys()].filter((place) => /INT|DECIMAL|DOUBLE/.test(described[place].column_type));
    const sums = numeric.map((place) => `SUM(#${place + 1})::DOUBLE`);
    const sum = (place) => rows.reduce((sum, row) => sum + Number(row[place]), 0);
    const answers = [[rowCount, ...numeric.map(sum)], oracle(`SELECT ${["COUNT(*)", ...sums]} FROM (${scenario.sql})`)];
    return { times, answers: answers.map((numbers) => numbers.map((number) => Number(number.toPrecision(9)))) };
  },

  /** For each round, the first scenario's time over the second's. Which runs first alternates. */
  async ratios(scenarios, rounds) {
    const ratios = [];
    for (let round = 0; round < rounds; round++) {
      const times = [];
      for (const index of [round % 2, 1 - (round % 2)]) times[index] = await timed(() => watch(scenarios[index]));
      ratios.push(times[0] / times[1]);
    }
    return ratios;
  },

  async importCost(name) {
    const [blob, before] = [await csvOf(name), importer.memory.buffer.byteLength];
    return { ms: await timed(() => loadOurs(name, blob)), bytes: importer.memory.buffer.byteLength - before };
  },

  /** The size of the engine's memory after the first run and after the last. */
  async memory(name, reruns) {
    await loadOurs(name, await csvOf(name));
    const sizes = [];
    for (let run = 0; run <= reruns; run++) {
      const sql = `SELECT DISTINCT a, b, c, d FROM ${name} LIMIT ${10_000 - run}`;
      await watch({ tables: { [name]: 5_000 }, sql, options: { streamingDistinctFlushThreshold: 1_000 } });
      sizes.push(memory.buffer.byteLength);
    }
    return [sizes[0], sizes.at(-1)];
  },
};
