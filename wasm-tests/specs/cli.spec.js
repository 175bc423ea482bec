import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { cli, root, runScenario } from "./cli.js";

const t = { columns: [{ name: "v", type: "LONG" }], segments: [[[1], [2]]] };
const withSql = (sql) => runScenario({ version: 1, tables: { t }, sql });

test("the flights have the distinct pairs that DuckDB counts", () => {
  const pairs = (sample) =>
    runScenario({ version: 1, tables: { f: { sample } }, sql: "SELECT DISTINCT tailnum, dest FROM f", maxRows: 0 });
  expect(pairs("flights").report).toMatchObject({ rowCount: 44_465, distinct: { totalDocs: 336_776 } });
  expect(pairs("flights-january").report).toMatchObject({ rowCount: 13_818, distinct: { totalDocs: 27_004 } });
});

test("a scenario saved with a byte order mark and CRLF runs", () => {
  const text = JSON.stringify({ version: "1", tables: { t }, sql: "SELECT COUNT(*) FROM t" }, null, 1);
  expect(runScenario(`\uFEFF${text.replaceAll("\n", "\r\n")}`).report.rows).toEqual([[2]]);
});

test("what cannot be run exits 2 and names the cause", () => {
  const refusals = [
    [cli("run", "absent.json"), "absent.json"],
    [cli("walk"), "Usage"],
    [runScenario(`{"version": 1, "query": {"where": ${'{"not":'.repeat(50_000)}`), "levels of JSON"],
    [runScenario('{"version": 1,\n "sql": }'), "line 2"],
    [runScenario({ version: 1, tables: { t: { sample: "../cli" } }, sql: "SELECT * FROM t" }), "no sample ../cli"],
    [withSql(`SELECT v FROM t WHERE ${"(".repeat(65)}v = 1${")".repeat(65)}`), "64 levels"],
    [withSql(`SELECT v FROM t WHERE ${"NOT ".repeat(1_500)}v = 1`), "64 levels"],
    [withSql(`SELECT v${"+v".repeat(30_000)} FROM t`), "operators"],
    [withSql(`SELECT v${"+v".repeat(1_990)} FROM t`), "128 levels"],
    [withSql(`SELECT v FROM t -- ${"x".repeat(65_536)}`), "64 KiB"],
  ];
  for (const [{ status, report }, cause] of refusals) {
    expect(report.error.message).toContain(cause);
    expect(status).toBe(2);
  }
});

test("SQL at the limits runs", () => {
  const nested = Array.from({ length: 63 }, (_, level) => (level % 2 ? "(v = 9 OR " : "(v < 9 AND ")).join("");
  expect(withSql(`SELECT v FROM t WHERE ${nested}v = 1${")".repeat(63)}`).report.rows).toEqual([[1]]);
  expect(withSql(`SELECT v FROM t WHERE ${"v = 7 OR ".repeat(990)}v = 2`).report.rows).toEqual([[2]]);
  expect(withSql(`SELECT v FROM t WHERE v IN (${"-7, ".repeat(9_000)}2)`).report.rows).toEqual([[2]]);
});

test("a hexadecimal literal is bytes, and is not compared with text", () => {
  const columns = [
    { name: "b", type: "BYTES" },
    { name: "s", type: "STRING" },
  ];
  const tables = {
    t: {
      columns,
      segments: [
        [
          ["aa", "AA"],
          ["bb", "AA"],
        ],
      ],
    },
  };
  const where = (test) => runScenario({ version: 1, tables, sql: `SELECT b FROM t WHERE ${test}` });
  expect(where("b = X'AA' AND X'0a' = X'0A'").report.rows).toEqual([["aa"]]);
  expect(where("s = X'AA'").stderr).toContain("s is STRING and X'AA' is BYTES, so they cannot be compared");
});

test("every scenario in the docs runs", () => {
  const pages = ["README.md", ...readdirSync(join(root, "docs")).map((name) => `docs/${name}`)];
  const texts = pages.filter((name) => name.endsWith(".md")).map((name) => readFileSync(join(root, name), "utf8"));
  const scenarios = texts.flatMap((text) => [...text.matchAll(/```json\n(\{\s*"version".*?)```/gs)]);
  expect(scenarios.length).toBeGreaterThan(0);
  for (const [, scenario] of scenarios) expect(runScenario(scenario).stderr).toBe("");
});
