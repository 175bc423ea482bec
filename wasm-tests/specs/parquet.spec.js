// Parquet files on the command line. DuckDB writes them, and reads them as the oracle.
import { readFileSync } from "node:fs";
import { DuckDBInstance } from "@duckdb/node-api";
import { expect, test } from "@playwright/test";
import { readFile } from "./cli.js";

/** The bytes of a query's rows as Parquet, and a function that asks DuckDB about that file. */
async function written(query, options = "COMPRESSION snappy") {
  const file = test.info().outputPath("t.parquet");
  const duck = await (await DuckDBInstance.create()).connect();
  await duck.run(`COPY (${query}) TO '${file}' (${options})`);
  const oracle = async (columns) => (await duck.runAndReadAll(`SELECT ${columns} FROM '${file}'`)).getRows();
  return { bytes: readFileSync(file), oracle };
}

for (const codec of ["snappy", "gzip", "zstd", "brotli", "lz4_raw", "uncompressed"]) {
  test(`Parquet with ${codec} keeps every value`, async () => {
    const rows = `SELECT i::INT AS i, 9007199254740993 + i AS l, nullif(i % 3, 0) / 4 AS d, '0' || i AS s, i % 2 = 0 AS b,
      (i * -1234567.891 - 0.001)::DECIMAL(30, 3) AS m, (i + 0.25)::DECIMAL(9, 2) AS small, DATE '1969-12-01' + i::INT AS day,
      TIMESTAMP '2013-01-01 00:00:00.123' + to_hours(i) AS t, [i, 1] AS list, 'NA' AS na FROM range(5000) r(i)`;
    const { bytes, oracle } = await written(rows, `COMPRESSION ${codec}, ROW_GROUP_SIZE 2048`);
    const wanted = await oracle(`i, l::VARCHAR, d, s, b, rtrim(rtrim(m::VARCHAR, '0'), '.'), small::VARCHAR,
      epoch_ms(day)::DOUBLE, epoch_ms(t)::DOUBLE, replace(list::VARCHAR, ' ', ''), na`);
    expect(readFile("t.parquet", bytes).rows).toEqual(wanted);
  });
}

test("the first and last years are times, and NaN is null with a note", async () => {
  const { bytes, oracle } = await written(`FROM (VALUES
    (TIMESTAMP '0001-01-01', DATE '0001-01-01', 'NaN'::DOUBLE),
    (TIMESTAMP '9999-12-31 23:59:59.999999', DATE '9999-12-31', 1.5)) v(t, d, x)`);
  const { rows, notes } = readFile("t.parquet", bytes);
  expect(rows).toEqual(
    await oracle("epoch_ms(date_trunc('millisecond', t))::DOUBLE, epoch_ms(d)::DOUBLE, nullif(x, 'NaN')"),
  );
  expect(notes.join()).toMatch(/NaN/);
});

test("a date has no time, also within a list", async () => {
  const { bytes } = await written("SELECT DATE '2024-01-31' AS day, [DATE '2024-01-31'] AS days");
  expect(readFile("t.parquet", bytes).rows).toEqual([[Date.UTC(2024, 0, 31), '["2024-01-31"]']]);
});

test("a column of an unusual type is text, with a note and every digit", async () => {
  const { bytes } = await written(`SELECT 1 AS n, INTERVAL 3 DAY AS span, TIME '12:34:56.789012' AS clock,
    DATE 'infinity' AS never, [12345678901234567890.123456789::DECIMAL(38, 9)] AS nested`);
  const { rows, notes } = readFile("t.parquet", bytes);
  expect(rows).toEqual([
    [1, expect.stringContaining("3"), "12:34:56.789012", "infinity", '["12345678901234567890.123456789"]'],
  ]);
  for (const column of ["span", "clock", "never"]) expect(notes.join()).toContain(`Column ${column}: Text`);
});

test("a damaged file is read or refused as damaged, by name", async () => {
  const { bytes } = await written("SELECT i, 'v' || i AS s FROM range(50) r(i)");
  const cuts = [bytes.subarray(0, 100), Buffer.concat([bytes.subarray(0, 100), bytes.subarray(-8)])];
  const blots = [10, 60, bytes.length - 200, bytes.length - 100, bytes.length - 20].map((at) =>
    Buffer.from(bytes).fill(0, at, at + 12),
  );
  const messages = [...cuts, ...blots].flatMap((damaged) => readFile("t.parquet", damaged).error?.message ?? []);
  expect(messages.length).toBeGreaterThan(3);
  for (const message of messages) expect(message).toMatch(/^t\.parquet .*damaged/);
});
