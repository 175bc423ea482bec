// The rows in core/tests/sql are DuckDB's. This checks that, and with BLESS=1 it writes them.

import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { DuckDBInstance } from "@duckdb/node-api";
import { expect, test } from "@playwright/test";

const FOLDER = new URL("../../core/tests/sql/", import.meta.url);
const read = (name) => readFileSync(new URL(name, FOLDER), "utf8");

for (const name of readdirSync(FOLDER).filter((name) => name.endsWith(".slt"))) {
  test(`DuckDB gives the rows in ${name}`, async () => {
    const duckdb = await (await DuckDBInstance.create(":memory:")).connect();
    for (const statement of read("tables.slt.part").split("statement ok\n").slice(1)) await duckdb.run(statement);
    const records = [];
    for (const record of read(name).trimEnd().split("\n\n")) {
      const [head, sql] = record.match(/^(?:#.*\n)*query\n([^]*)\n----/) ?? [];
      const rows = sql ? (await duckdb.runAndReadAll(sql)).getRowsJS() : [];
      records.push([head ?? record, ...rows.map((row) => row.map(String).join(" "))].join("\n"));
    }
    const text = `${records.join("\n\n")}\n`;
    if (process.env.BLESS) writeFileSync(new URL(name, FOLDER), text);
    expect(read(name)).toBe(text);
  });
}
