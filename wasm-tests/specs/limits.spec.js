// Each limit of docs/scenario.md on files: what is at the limit loads, and what is past it is refused by name.
import { spawnSync } from "node:child_process";
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import { cli, inFolder, readFile, root, runScenario } from "./cli.js";

const MIB = 2 ** 20;
const COUNT = "SELECT COUNT(*) FROM t";
const counting = (file, rest) => ({ version: 1, tables: { t: { file } }, sql: COUNT, ...rest });
const outcome = ({ error, rows }) => error?.message ?? rows[0][0];
const count = (name, contents) => outcome(readFile(name, contents, {}, COUNT));

/** A CSV of exactly `bytes` bytes, in rows of 1 KiB. The header takes the place of the first. */
const csvOf = (bytes) => Buffer.alloc(bytes, `${"x".repeat(1_023)}\n`).fill("h", 0, 1_023);

test("columns", () => {
  const header = (columns) => Array.from({ length: columns }, (_, index) => `c${index}`).join();
  const table = (columns) => `${header(columns)}\n${Array(columns).fill(1)}\n`;
  expect(count("t.csv", table(1_000))).toBe(1);
  expect(count("t.csv", table(1_001))).toContain("1,001 is past the limit of 1,000 columns");
  expect(count("t.csv", table(80_000))).toContain("80,000 is past the limit of 1,000 columns");
});

test("rows", () => {
  expect(count("t.csv", `n\n${"1\n".repeat(10_000_000)}`)).toBe(10_000_000);
  expect(count("t.csv", `n\n${"1\n".repeat(10_000_001)}`)).toContain("10,000,000 rows");
});

test("cells", () => {
  test.slow();
  // Keys that only the first row has make a wide table of a small file.
  const wide = JSON.stringify(Object.fromEntries(Array.from({ length: 1_000 }, (_, index) => [`c${index}`, 1])));
  const lines = (rows) => `${wide}\n${'{"c0":1}\n'.repeat(rows - 1)}`;
  expect(count("t.jsonl", lines(150_000))).toBe(150_000);
  expect(count("t.jsonl", lines(150_001))).toContain("150,000,000 cells");
});

test("segments", () => {
  const listed = (times) => outcome(runScenario(counting(Array(times).fill("t.csv")), { "t.csv": "n\n1\n" }).report);
  expect(listed(10_000)).toBe(10_000);
  expect(listed(10_001)).toContain("10,000 segments");
});

test("the bytes of a file, and of a table's files", () => {
  test.slow();
  const files = { "full.csv": csvOf(256 * MIB), "one.csv": "h", "over.csv": "" };
  inFolder(files, (folder) => {
    // A file of zeros would be refused for its NULs if it were read.
    truncateSync(join(folder, "over.csv"), 256 * MIB + 1);
    const run = (...names) => {
      const paths = names.map((name) => join(folder, name));
      return outcome(runScenario(counting(paths)).report);
    };
    const gibibyte = Array(4).fill("full.csv");
    expect(run(...gibibyte)).toBe(4 * (256 * 1_024 - 1));
    expect(run(...gibibyte, "one.csv")).toContain("1,073,741,825 is past the limit");
    expect(run(...Array(20).fill("full.csv"))).toContain("5,368,709,120 is past the limit");
    expect(run("over.csv")).toMatch(/over\.csv.*256 MiB/);
  });
  expect(count("t.csv.gz", gzipSync(csvOf(256 * MIB + 1), { level: 1 }))).toMatch(/unpacked.*256 MiB/);
});

test("the files within a scenario", () => {
  const holding = (bytes) => counting("t.csv", { data: { "t.csv": csvOf(bytes).toString("base64") } });
  expect(outcome(runScenario(holding(64 * MIB)).report)).toBe(64 * 1_024 - 1);
  expect(outcome(runScenario(holding(64 * MIB + 1)).report)).toContain("64 MiB");
});

test("the digits of a decimal", () => {
  const inline = (value) => {
    const t = { columns: [{ name: "d", type: "BIG_DECIMAL" }], segments: [[[value]]] };
    return outcome(runScenario({ version: 1, tables: { t }, sql: "SELECT d FROM t" }).report);
  };
  const inFile = (value) => outcome(readFile("t.csv", `d\n${value}\n`, { types: { d: "BIG_DECIMAL" } }));
  const nines = (digits) => "9".repeat(digits);
  for (const read of [inline, inFile]) {
    for (const fits of [nines(1_000), `-${nines(500)}.${nines(500)}`]) expect(read(fits)).toBe(fits);
    for (const over of [nines(1_001), `${nines(501)}.${nines(500)}`, "1e1000"]) {
      expect(read(over)).toContain("1,000 digits");
    }
  }
});

test("running out of memory is a refusal that says so", () => {
  const unique = `id\n${Array.from({ length: 1_500_000 }, (_, row) => `value-number-${row}\n`).join("")}`;
  inFolder({ "t.csv": unique, "s.json": JSON.stringify(counting("t.csv")) }, (folder) => {
    const command = [join(root, "dist/cli.js"), "run", join(folder, "s.json")];
    const scarce = spawnSync(process.execPath, ["--wasm-max-mem-pages=800", ...command], { encoding: "utf8" });
    expect([scarce.status, scarce.stderr]).toEqual([2, expect.stringMatching(/t\.csv.*not enough memory/)]);
    expect(outcome(cli(...command.slice(1)).report)).toBe(1_500_000);
  });
});

test("SQL that is deep or multiplies itself runs or is refused at a limit, and never overflows the stack", () => {
  const tables = { t: { columns: [{ name: "k", type: "LONG" }], segments: [[[1]]] } };
  const nested = (open, close, times, inner = "k") => open.repeat(times) + inner + close.repeat(times);
  const each = (count, text) => Array.from({ length: count }, (_, level) => text(level + 1, level)).join("");
  const chained = (count, body) =>
    `WITH w0 AS (SELECT k FROM t)${each(count, (own, last) => `, w${own} AS (${body(`w${last}`)})`)} SELECT * FROM w${count}`;
  const shapes = [
    [120, 1_500, (size) => `SELECT k${" * k".repeat(size)} FROM t`],
    [120, 1_500, (size) => `SELECT k${"::INT".repeat(size)} FROM t`],
    [60, 500, (size) => `SELECT ${nested("CASE WHEN k = 1 THEN ", " END", size)} FROM t`],
    [60, 500, (size) => `SELECT ${nested("ABS(", ")", size)} FROM t`],
    [12, 40, (size) => `SELECT ${nested("NULLIF(", ", 2)", size)} FROM t`],
    [40, 500, (size) => nested("SELECT (", ") FROM t", size, "SELECT MAX(k) FROM t")],
    [55, 500, (size) => nested("SELECT k FROM (", ") GROUP BY k LIMIT 1", size, "SELECT k FROM t")],
    [60, 1_000, (size) => chained(size, (last) => `SELECT DISTINCT k * 1 AS k FROM ${last} ORDER BY 1 LIMIT 1`)],
    [40, 1_000, (size) => chained(size, (last) => `SELECT a.k FROM ${last} a, ${last} b`)],
    [12, 40, (size) => `SELECT k AS a0${each(size, (own, last) => `, a${last} * a${last} AS a${own}`)} FROM t`],
    [240, 600, (size) => `SELECT 1${", (SELECT k FROM t)".repeat(size)} FROM t`],
    [400, 1_500, (size) => `SELECT 1${" UNION SELECT 1".repeat(size)}`],
    [55, 1_500, (size) => `SELECT 1${" EXCEPT SELECT 2".repeat(size)}`],
    [1, 1e9, (size) => `SELECT LENGTH(REPEAT('a', ${size} * k)) FROM t`],
  ];
  for (const [within, past, sql] of shapes) {
    const outcome = (size) => runScenario({ version: 1, tables, sql: sql(size) }).report;
    expect(outcome(within), sql(2)).toMatchObject({ rowCount: 1 });
    expect(outcome(past).error?.message, sql(2)).toContain("past the limit of");
  }
});
