// Runs in the browser: Cutoff and DuckDB-Wasm on one thread, on the same rows, in turn.
import { createDuckDB, VoidLogger, BROWSER_RUNTIME } from "duckdb-blocking";
import initEngine, { Engine } from "#wasm/cutoff-main.js";
import initImport from "#wasm/cutoff-import.js";
import initParser, { parseSql } from "#wasm/cutoff-parser.js";
import { importFiles } from "../../www/js/files/import.js";
import { prepare } from "../../www/js/prepare.js";
import { median } from "./figures.js";
import { TABLES } from "./tables.js";

/** More than any result here has, so that Cutoff lists every row, as DuckDB does. */
const MOST_ROWS = 2 ** 14;
/** Task::Watch with that many rows, as web/lab/src/job.rs encodes it: seven bits to a byte. */
const WATCH = new Uint8Array([0, 0x80, 0x80, MOST_ROWS >> 14, 0, 0, 0, 0]);
/** The same with the 20 rows that a page lists. */
const WATCH_AS_PAGE = new Uint8Array([0, 20, 0, 0, 0, 0]);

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

const watch = (scenario, copy, task) => open(scenario, copy).then(() => watchOpened(task));

function watchOpened(task = WATCH) {
  engine.start(0, task);
  while (!engine.advance(0));
  engine.reply(0);
}

/** Cutoff refuses a file of over 256 MiB, so a larger one is cut in two between lines. No cell here has a line break. */
async function withinLimit(blob) {
  if (blob.size <= 256 * 2 ** 20) return [blob];
  const lineEnd = async (from) => from + (await blob.slice(from, from + 1_000).text()).indexOf("\n") + 1;
  const [headerEnd, middle] = [await lineEnd(0), await lineEnd(blob.size >> 1)];
  return [blob.slice(0, middle), new Blob([blob.slice(0, headerEnd), blob.slice(middle)])];
}

async function loadOurs(name, blob, decimals = []) {
  const read = { types: Object.fromEntries(decimals.map((column) => [column, "BIG_DECIMAL"])) };
  const files = await withinLimit(blob);
  const paths = files.map((_, place) => `${name}-${place}`);
  const { table } = await importFiles(JSON.stringify({ paths, read }), files, () => {});
  tables.set(name, { table, notes: [] });
}

async function loadTheirs(name, blob, decimals = []) {
  const types = decimals.length > 0 ? `, types = {${decimals.map((column) => `'${column}': 'DECIMAL(15, 2)'`)}}` : "";
  database.registerFileBuffer("t.csv", new Uint8Array(await blob.arrayBuffer()));
  duck.query(`CREATE OR REPLACE TABLE ${name} AS FROM read_csv('t.csv', nullstr = 'NA'${types})`);
  database.dropFile("t.csv");
}

const oracle = (sql) => [...duck.query(sql).get(0).toArray()].map(Number);

/** A cell of one of DuckDB's types as text, alike for both engines. Only a DOUBLE is rounded, to nine digits. */
function spelt(cell, type) {
  if (cell === null) return null;
  if (type === "DOUBLE") return Number(cell).toPrecision(9);
  return type.startsWith("DECIMAL") ? String(cell).replace(/\.0*$|(\.\d*[1-9])0+$/, "$1") : String(cell);
}

/** Every row of each engine's result. They are sorted, since ORDER BY leaves the order of ties open. */
async function resultsOf(scenario) {
  await open({ ...scenario, maxRows: MOST_ROWS });
  const types = Array.from(duck.query(`DESCRIBE ${scenario.sql}`), (column) => column.column_type);
  const texts = types.map((type, place) => `${type === "DATE" ? "epoch_ms" : ""}(#${place + 1})::VARCHAR AS c${place}`);
  const theirs = Array.from(duck.query(`SELECT ${texts} FROM (${scenario.sql})`), (row) => row.toArray());
  const line = (row) => JSON.stringify(row.map((cell, place) => spelt(cell, types[place])));
  return [JSON.parse(engine.report(0, [])).rows, theirs].map((rows) => rows.map(line).sort());
}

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

  /** Both engines run the same text, and return all its rows. */
  async query(scenario, rounds) {
    const times = await race(
      rounds,
      () => watch(scenario),
      () => duck.query(scenario.sql),
    );
    return { times, answers: await resultsOf(scenario) };
  },

  /** Cutoff by itself, on tables that the scenario generates. */
  async alone(scenario, rounds) {
    const openIt = () => prepare(engine, 0, JSON.stringify({ version: 1, ...scenario }), supplier);
    const [ms] = await race(rounds, () => openIt().then(() => watchOpened()));
    await openIt();
    return { ms, rows: JSON.parse(engine.report(0, [])).rows };
  },

  async loadBoth(folder, name, decimals) {
    const blob = await csvOf(`${folder}/${name}`);
    await loadOurs(name, blob, decimals);
    await loadTheirs(name, blob, decimals);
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
      await watch(
        { tables: { [name]: 5_000 }, sql, options: { streamingDistinctFlushThreshold: 1_000 } },
        0,
        WATCH_AS_PAGE,
      );
      sizes.push(memory.buffer.byteLength);
    }
    return [sizes[0], sizes.at(-1)];
  },
};
