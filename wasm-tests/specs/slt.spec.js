// The rows in core/tests/sql are DuckDB's. This checks that, and with BLESS=1 it writes them.
// A comment that starts with "DuckDB:" gives the query to ask in place of one that only Pinot or Flink can read.

import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { DuckDBInstance } from "@duckdb/node-api";
import { expect, test } from "@playwright/test";

const FOLDER = new URL("../../core/tests/sql/", import.meta.url);
const read = (name) => readFileSync(new URL(name, FOLDER), "utf8");

/** As a report has it, where a time is its milliseconds. */
const spelt = (cell) => (cell === "" ? "(empty)" : String(cell instanceof Date ? cell.getTime() : cell));

for (const name of readdirSync(FOLDER).filter((name) => name.endsWith(".slt"))) {
  test(`DuckDB gives the rows in ${name}`, async () => {
    const duckdb = await (await DuckDBInstance.create(":memory:")).connect();
    for (const statement of read("tables.slt.part").split("statement ok\n").slice(1)) await duckdb.run(statement);
    const records = [];
    for (const record of read(name).trimEnd().split("\n\n")) {
      if (record.startsWith("statement ok\n")) await duckdb.run(record.replace("statement ok\n", ""));
      const [head, sql] = record.match(/^(?:#.*\n)*query\n([^]*)\n----/) ?? [];
      const [, asked = sql] = record.match(/^# DuckDB: (.*)/m) ?? [];
      const rows = asked ? (await duckdb.runAndReadAll(asked)).getRowsJS() : [];
      records.push([head ?? record, ...rows.map((row) => row.map(spelt).join(" "))].join("\n"));
    }
    const text = `${records.join("\n\n")}\n`;
    if (process.env.BLESS) writeFileSync(new URL(name, FOLDER), text);
    expect(read(name)).toBe(text);
  });
}
