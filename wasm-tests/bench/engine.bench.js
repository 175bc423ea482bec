// Cutoff against DuckDB-Wasm. It prints figures for docs/benchmarks.md, and asserts only that the answers agree.
import { cpSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { build } from "esbuild";
import sirv from "sirv";
import { root } from "../specs/cli.js";
import { loadUniqueFiles } from "./peak-memory.js";
import { compared, median, quantile, rounded } from "./figures.js";
import { GROWTH } from "./growth.js";
import { DECIMALS, queriesIn } from "./tpch/queries.js";

const DUCKDB = join(root, "node_modules/@duckdb/duckdb-wasm/dist");
const folder = join(root, "target/bench");
let server, url;

test.beforeAll(async () => {
  mkdirSync(folder, { recursive: true });
  const assets = join(
    root,
    "dist",
    readdirSync(join(root, "dist")).find((name) => name.startsWith("assets-")),
  );
  const files = [
    [assets, "cutoff-main_bg.wasm"],
    [assets, "cutoff-import_bg.wasm"],
    [assets, "cutoff-parser_bg.wasm"],
    [DUCKDB, "duckdb-eh.wasm"],
    [DUCKDB, "duckdb-browser-eh.worker.js"],
    [join(root, "target/nycflights13"), "flights.csv"],
  ];
  files.forEach(([from, name]) => cpSync(join(from, name), join(folder, name)));
  await build({
    entryPoints: { race: join(root, "wasm-tests/bench/race.js"), duckdb: join(DUCKDB, "duckdb-browser.mjs") },
    alias: { "duckdb-blocking": join(DUCKDB, "duckdb-browser-blocking.mjs") },
    outdir: folder,
    bundle: true,
    format: "esm",
    external: ["fs", "path", "crypto", "child_process"],
  });
  writeFileSync(join(folder, "index.html"), "<!doctype html><title>Benchmark</title>");
  server = createServer(sirv(folder, { dev: true }));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  url = `http://127.0.0.1:${server.address().port}/`;
});
test.afterAll(() => server.close());

/** Loads both engines afresh, and returns what calls a task of race.js. */
async function start(page) {
  await page.goto(url);
  return (...call) => page.evaluate(async ([name, ...rest]) => (await import("./race.js")).tasks[name](...rest), call);
}

function agreed({ times, answers }, target) {
  expect(answers[0]).toEqual(answers[1]);
  expect(answers[0]).not.toHaveLength(0);
  return compared(times, target);
}

/** A large result is folded into one row by both engines, so that neither is timed on writing rows out. */
const folded = (scenario, ...folds) => ({
  ...scenario,
  sql: `SELECT ${["COUNT(*)", ...folds].join(", ")} FROM (${scenario.sql})`,
});

const distinct = (columns) => ({
  tables: { facts: 1_000_000 },
  sql: `SELECT DISTINCT ${columns} FROM facts`,
  options: { streamingDistinctFlushThreshold: 50_000 },
});
const joined = (ratio) => ({
  tables: { facts: 1_000_000, lookup: 100_000 },
  sql: "SELECT COUNT(*) AS n FROM facts JOIN lookup USING (id)",
  options: { max_joined_original_ratio: ratio, min_rows_to_enforce_joined_original_ratio: 0 },
});
const LIMITED = {
  tables: { facts: 5_000 },
  sql: "SELECT DISTINCT id FROM facts LIMIT 10000",
  options: { streamingDistinctFlushThreshold: 1_000, maxStreamingPendingBlocks: 1 },
};
const RUNNING = {
  tables: { events: 100_000 },
  sql: `SELECT MIN(v) OVER w AS lo, MAX(v) OVER w AS hi FROM events
    WINDOW w AS (PARTITION BY k ORDER BY t ROWS UNBOUNDED PRECEDING)`,
  watermarks: { delay: 0, everyRows: 1_000 },
};

const grouped = (key) => ({
  tables: { sales: 1_000_000 },
  sql: `SELECT ${key}, COUNT(*) AS n, SUM(amount) AS total FROM sales GROUP BY ${key}`,
});
const TOP = {
  tables: { sales: 1_000_000 },
  sql: "SELECT customer, amount FROM sales ORDER BY amount DESC, customer LIMIT 10",
};

for (const { scale, rounds, target } of [
  { scale: 0.1, rounds: 5, target: 2 },
  { scale: 0.5, rounds: 3, target: 1.5 },
]) {
  test(`TPC-H at scale ${scale}`, async ({ page }) => {
    const task = await start(page);
    for (const [name, decimals] of Object.entries(DECIMALS)) await task("loadBoth", `tpch/${scale}`, name, decimals);
    const tables = Object.fromEntries(Object.keys(DECIMALS).map((name) => [name, 100_000]));
    const rows = {};
    for (const [index, sql] of queriesIn(join(folder, "tpch"), scale).entries()) {
      rows[`query ${index + 1}`] = agreed(await task("query", { tables, sql }, rounds), 0.9);
    }
    const all = Object.values(rows);
    const mean = (field) => Math.exp(all.reduce((sum, row) => sum + Math.log(row[field]), 0) / all.length);
    console.table({ ...rows, "geometric mean": compared([mean("Cutoff, ms"), mean("DuckDB-Wasm, ms")], target) });
  });
}

test("queries", async ({ page }) => {
  const task = await start(page);
  const rows = {};
  for (const name of ["facts", "sales", "lookup", "events"]) agreed(await task("load", name, 0));
  for (const [work, scenario, target] of [
    ["GROUP BY, 10 groups", grouped("kind"), 2],
    ["GROUP BY, 100k groups", folded(grouped("customer"), "SUM(customer * n)", "SUM(total)"), 1.2],
    ["top 10", TOP, 3],
    ["DISTINCT, sparse integers", folded(distinct("id"), "SUM(id)"), 2.5],
    ["DISTINCT, two columns", folded(distinct("id, part"), "SUM(id)", "SUM(part)"), 2],
    ["DISTINCT, strings", folded(distinct("name"), "SUM(LENGTH(name))"), 3],
    // With no ORDER BY, each engine may choose its own rows.
    ["DISTINCT, LIMIT 10,000", folded(LIMITED), 20],
    ["hash join", joined(100), 2],
    ["running MIN and MAX", folded(RUNNING, "SUM(lo)", "SUM(hi)"), 2.5],
  ]) {
    rows[work] = agreed(await task("query", scenario, 9), target);
  }
  console.table(rows);
  // Of 200 values, the 86th and the 115th enclose the true median with 95% confidence.
  const ratios = await task("ratios", [joined(100), joined(0)], 200);
  const [least, cost, most] = [0.43, 0.5, 0.575].map((share) => rounded(100 * (quantile(ratios, share) - 1)));
  console.table({ "the guard's cost, % (target: under 2)": { cost, "95% interval": `${least} to ${most}` } });
});

test("growth", async ({ page }) => {
  const task = await start(page);
  const rows = {};
  for (const [work, { rows: size, sql, answer }] of Object.entries(GROWTH)) {
    const times = [];
    for (const count of [size, 10 * size]) {
      const tables = { t: { generate: { sequence: { rows: count, perSegment: 10_000, head: 0 } } } };
      const measured = await task("alone", { tables, sql: sql(count) }, 5);
      expect(measured.rows, work).toEqual([[answer(count)]]);
      times.push(measured.ms);
    }
    const [small, large] = times.map(rounded);
    rows[work] = { size, ms: small, "at ten times, ms": large, growth: rounded(times[1] / times[0]) };
  }
  console.table(rows);
});

test("loading", async ({ page }) => {
  const rows = { "the flights CSV": agreed(await (await start(page))("load", "flights", 15), 1) };
  // A large file is loaded once, so each round has a new page, in which neither engine has taken its memory yet.
  for (const [name, target] of [["facts", 1.2], ["sales"], ["events"]]) {
    const rounds = [];
    while (rounds.length < 5) rounds.push(agreed(await (await start(page))("load", name, 0)));
    const medianOf = (field) => median(rounds.map((round) => round[field]));
    rows[name] = compared([medianOf("Cutoff, ms"), medianOf("DuckDB-Wasm, ms")], target);
  }
  console.table(rows);
  const costs = {};
  for (const name of ["narrow", "narrowTenfold"]) {
    const { ms, bytes } = await (await start(page))("importCost", name);
    costs[name] = { ms: rounded(ms), "the importer's memory, MB": rounded(bytes / 1e6) };
  }
  console.table(costs);
});

test("loading's peak memory", () => {
  const peaks = {};
  for (const files of [1, 3]) {
    const { seconds, fileBytes, peakBytes } = loadUniqueFiles(folder, files);
    peaks[`${files} x 2.4M rows of unique values`] = {
      seconds: rounded(seconds),
      "files, MB": rounded(fileBytes / 1e6),
      "peak, MB": rounded(peakBytes / 1e6),
      "times their size (target: 3)": rounded(peakBytes / fileBytes),
    };
  }
  console.table(peaks);
});

test("memory", async ({ page }) => {
  const [first, last] = (await (await start(page))("memory", "integers", 500)).map((bytes) => bytes / 1e6);
  console.table({ "raw, MB": 80, "after one run, MB": rounded(first), "after 500 more, MB": rounded(last) });
});

test("cold start", async ({ browser, baseURL }) => {
  const ours = () =>
    new Promise(function poll(resolve) {
      const said = document.getElementById("cutoff")?.shadowRoot?.querySelector(".sentence")?.textContent.trim();
      return said ? resolve(performance.now()) : setTimeout(poll, 1, resolve);
    });
  const theirs = async () => {
    const { AsyncDuckDB, VoidLogger } = await import("./duckdb.js");
    const database = new AsyncDuckDB(new VoidLogger(), new Worker("duckdb-browser-eh.worker.js"));
    await database.instantiate(new URL("duckdb-eh.wasm", location).href);
    await (await database.connect()).query("SELECT 42");
    return performance.now();
  };
  const rows = {};
  // A new window keeps both cores busy for about half a second, even with nothing in it.
  for (const [when, pause] of Object.entries({ "in a window at rest": 1_500, "while the window opens": 0 })) {
    const times = [[], []];
    for (let round = 0; round < 7; round++) {
      for (const [index, [address, first]] of [
        [`${baseURL}playground.html`, ours],
        [url, theirs],
      ].entries()) {
        const page = await browser.newPage();
        await page.waitForTimeout(pause);
        await page.goto(address, { waitUntil: "commit" });
        times[index].push(await page.evaluate(first));
        await page.close();
      }
    }
    rows[`cold start to first result, ${when}`] = compared(times.map(median), 4);
  }
  console.table(rows);
});
