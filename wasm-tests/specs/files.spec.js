// Users' text files on the command line.
import { gzipSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import { readFile as read, runScenario } from "./cli.js";

const CLEAN = 'city,seen,price\nZürich,2013-01-23,1.5\n"Oslo, N",2013-02-14,1200.25\nLima,,\n';
const ROWS = [
  ["Zürich", Date.UTC(2013, 0, 23), 1.5],
  ["Oslo, N", Date.UTC(2013, 1, 14), 1200.25],
  ["Lima", null, null],
];
const dated = (one, other) => CLEAN.replace("2013-01-23", one).replace("2013-02-14", other);

const SAME = {
  "the clean file": CLEAN,
  gzip: gzipSync(CLEAN),
  "gzip of two members": Buffer.concat([gzipSync(CLEAN.slice(0, 40)), gzipSync(CLEAN.slice(40))]),
  "comments above the header": `# Prices, in euros\n# 2013\n${CLEAN}`,
  "a header that is a comment": `# Prices\n#${CLEAN}`,
  "an empty last header cell": CLEAN.replaceAll("\n", ",\n"),
  "PostgreSQL's times and nulls": dated("2013-01-23 00:00:00.000123+00", "2013-02-14 05:30:00+05:30").replace(
    "Lima,,",
    "Lima,\\N,\\N",
  ),
  "no last line break": CLEAN.trim(),
  "a Markdown fence": `\`\`\`csv\n${CLEAN}\`\`\`\n`,
  "carriage returns alone": CLEAN.replaceAll("\n", "\r"),
  "a title, a blank line and a row of separators": `Prices, 2013\n\n${CLEAN},,\n`,
  "a German spreadsheet": "city;seen;price\r\nZürich;23.01.2013;1,5\r\nOslo, N;14.02.2013;1.200,25\r\nLima;;\r\n",
  "a separator line": "sep=|\ncity|seen|price\nZürich|2013-01-23|1.5\nOslo, N|2013-02-14|1200.25\nLima||\n",
  "American dates": dated("1/23/2013", "2/14/2013"),
  "named months": dated("23 Jan 2013", "14 Feb 2013"),
  "times with offsets": dated("2013-01-23T01:00:00+01:00", "2013-02-14 00:00:00Z"),
  "grouped thousands": CLEAN.replace("1200.25", '"1,200.25"'),
  "words for nothing": CLEAN.replace("Lima,,", "Lima,NULL,N/A"),
};
for (const [form, contents] of Object.entries(SAME)) {
  test(`the same rows from ${form}`, () => expect(read("t.csv", contents)).toMatchObject({ rows: ROWS }));
}

test("dates that read either way stay text until the order is set", () => {
  const text = "seen\n01/02/2013\n";
  expect(read("t.csv", text)).toMatchObject({ rows: [["01/02/2013"]], notes: [expect.stringContaining("seen")] });
  expect(read("t.csv", text, { dates: "dayFirst" }).rows).toEqual([[Date.UTC(2013, 1, 1)]]);
  expect(read("t.csv", text, { dates: "monthFirst" }).rows).toEqual([[Date.UTC(2013, 0, 2)]]);
});

test("a space after every separator is no part of a cell, and one that only some cells have is", () => {
  expect(read("t.csv", 'n, zip, city\n1, 007, Oslo\n2, 008, \n3, 009,"a, b"\n').rows).toEqual([
    [1, "007", "Oslo"],
    [2, "008", null],
    [3, "009", "a, b"],
  ]);
  expect(read("t.csv", "n,city\n1, Oslo\n2,Lima\n").rows.flat()).toEqual([1, " Oslo", 2, "Lima"]);
});

test("a number in JSON keeps its decimal point when the mark is set to a comma", () => {
  for (const types of [{}, { x: "DOUBLE" }]) {
    expect(read("t.jsonl", '{"x":1.234}\n{"x":2.500}\n', { decimal: ",", types }).rows).toEqual([[1.234], [2.5]]);
  }
});

test("names that differ in case are one column, unless a row or a header has both", () => {
  const both = {
    columns: ["a", "A"],
    rows: [
      [1, null],
      [3, 2],
    ],
  };
  expect(read("t.jsonl", '{"a":1}\n{"A":2}\n').rows).toEqual([[1], [2]]);
  expect(read("t.jsonl", '{"a":1}\n{"A":2,"a":3}\n')).toMatchObject(both);
  const files = { "1.csv": "a\n1\n", "2.csv": "A,a\n2,3\n" };
  const scenario = { version: 1, tables: { t: { file: Object.keys(files) } }, sql: "SELECT * FROM t" };
  expect(runScenario(scenario, files).report).toMatchObject(both);
  expect(JSON.stringify(read("t.jsonl", '{"a":1}\n{"A":2,"A":3}\n'))).toContain("the key A twice");
});

test("JSON Lines in a Markdown fence are read, and keep their line numbers", () => {
  expect(read("t.jsonl", '```json\r\n{"a":1}\r\n```').rows).toEqual([[1]]);
  expect(JSON.stringify(read("t.jsonl", '```\n{"a":1}\n{"a":}\n```'))).toContain("line 3");
});

test("psql's rule and row count are no rows, and a partial reply from Pinot is named", () => {
  const printed = read("t.txt", " n | v \n---+---\n 1 | 5\n 2 | 7\n(2 rows)\n");
  expect(printed.rows.flat()).toEqual([1, 5, 2, 7]);
  expect(printed.notes.join()).toContain("lines 2, 5");
  const resultTable = { dataSchema: { columnNames: ["n"] }, rows: [[1]] };
  expect(read("t.json", JSON.stringify({ resultTable, partialResult: true })).notes.join()).toContain("partial");
  expect(read("t.json", JSON.stringify({ resultTable, exceptions: [] })).notes.join()).not.toContain("partial");
});

test("a row of totals is kept, with a note", () => {
  expect(read("t.csv", "city,n\nOslo,1\nLima,2\nTotal,3\n")).toMatchObject({
    rowCount: 3,
    notes: [expect.stringMatching(/4.*total/)],
  });
});

test("bytes that are not UTF-8 are refused at their line until the encoding is set", () => {
  const bytes = Buffer.from(CLEAN, "latin1");
  expect(read("t.csv", bytes).error.message).toMatch(/t\.csv.*line 2.*UTF-8.*encoding/is);
  expect(read("t.csv", bytes, { encoding: "windows-1252" }).rows).toEqual(ROWS);
});

test("the last of many rows decides a column's type", () => {
  const text = `n\n${"1\n".repeat(50_000)}`;
  const distinct = (last) => read("t.csv", text + last, {}, "SELECT DISTINCT n FROM t").rows.flat();
  expect([distinct("2"), distinct("2.5"), distinct("007")]).toEqual([
    [1, 2],
    [1, 2.5],
    ["1", "007"],
  ]);
});

test("a type that a cell does not fit is refused with that cell", () => {
  expect(read("t.csv", CLEAN, { types: { city: "INT" } }).error.message).toMatch(/line 2.*Zürich/is);
});

test("several files, or a column's values, are segments", () => {
  const files = { "a.csv": "k,v\na,1\nb,2\na,3\n", "b.jsonl": '{"v": 4, "K": "c"}\n' };
  const segments = (read) => {
    const scenario = { version: 1, tables: { t: { file: Object.keys(files), read } }, sql: "SELECT DISTINCT v FROM t" };
    const { report } = runScenario(scenario, files);
    expect(report.rows.flat().sort()).toEqual([1, 2, 3, 4]);
    return report.distinct.segmentsConsumed;
  };
  expect([segments({}), segments({ segmentBy: "k" })]).toEqual([2, 3]);
});

test("a guess that could be wrong keeps the text, and the other reading is a setting", () => {
  const GUESSES = [
    ["12%\n7.5%", [12, 7.5]],
    ['$3\n"$1,200.50"', [3, 1200.5]],
    ["12E3\n4E1", [12_000, 40]],
  ];
  for (const [cells, numbers] of GUESSES) {
    const kept = read("t.csv", `x\n${cells}\n`);
    expect(kept.rows.flat()).toEqual(cells.replaceAll('"', "").split("\n"));
    expect(kept.notes.join()).toContain("read.types");
    expect(read("t.csv", `x\n${cells}\n`, { types: { x: "DOUBLE" } }).rows.flat()).toEqual(numbers);
  }
});

test("each choice of the reader can be overruled", () => {
  const rows = (...file) => read(...file).rows;
  expect(rows("t.csv", "1,2\n3,4\n", { headerLine: 1 })).toEqual([[3, 4]]);
  expect(rows("t.csv", "a,b\nc,d\n", { headerLine: 0 })).toHaveLength(2);
  expect(rows("t.csv", 'n,s\n1,"a"\n', { quoting: "none" })).toEqual([[1, '"a"']]);
  expect(rows("t.csv", 'n,s\n1,"a\\"b"\n', { quoting: "backslash" })).toEqual([[1, 'a"b']]);
  expect(read("t.tsv", "a\tb\nr\t1\t2\n", { rowNames: false }).columns).toEqual(["a", "b", "column_3"]);
  const wrapped = '{"few": [{"a": 1}], "many": [{"a": 2}, {"a": 3}]}';
  expect(rows("t.json", wrapped)).toEqual([[2], [3]]);
  expect(rows("t.json", wrapped, { jsonRows: ".few" })).toEqual([[1]]);
  expect(read("t.json", wrapped, { jsonRows: "row" }).columns).toEqual(["few", "many"]);
});

test("what is damaged is refused with its place and cause", () => {
  const refusals = [
    [read("t.json", '[{"a":NaN}]'), "column 7, at NaN"],
    [read("t.json", '[{"a":1},\n]'), "trailing comma"],
    [read("t.json", '[\n// rows\n{"a":1}]'), "no comments"],
    [read("t.csv", "a,b\n1,\0\n"), "line 2: There is a NUL"],
    [read("t.csv.gz", gzipSync(CLEAN).subarray(0, 30)), "cut off"],
    [read("t.csv", 'a,b\n1,"2\n3,4\n'), "line 2"],
    [read("t.jsonl", '{"a": 1}\n{"a": }\n'), "line 2"],
    [read("t.parquet", CLEAN), "t.parquet"],
  ];
  for (const [report, cause] of refusals) expect(report.error?.message).toContain(cause);
});

test("a large file is read again if its end shows that backslashes escape its quotes", () => {
  const text = `id,path\n${'1,"a\\\\b"\n'.repeat(300_000)}2,"say \\"hi\\""\n`;
  const { rows } = read("t.csv", text, undefined, "SELECT path, COUNT(*) FROM t GROUP BY path ORDER BY 2 DESC");
  expect(rows).toEqual([
    ["a\\b", 300_000],
    ['say "hi"', 1],
  ]);
});
