// Cutoff against the recorded replies of a real Pinot. ../pinot/record.js makes those.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "@playwright/test";
import { questions, tables } from "../pinot/questions.js";
import { root, runScenario } from "./cli.js";

const recorded = JSON.parse(readFileSync(join(root, "wasm-tests/pinot/replies.json"), "utf8"));
const asked = (...kinds) =>
  questions.map((own, place) => ({ ...own, reply: recorded[place].reply })).filter(({ kind }) => kinds.includes(kind));
const columns = ["k", "v"].map((name) => ({ name, type: "LONG" }));
const values = new Set(tables.large.flat().map(([, value]) => value));

async function reportOf({ table, servers, sql }, options) {
  const { run } = await import(pathToFileURL(join(root, "dist/index.js")).href);
  return run({ version: 1, tables: { t: { columns, segments: tables[table] } }, servers, sql, options });
}

test("the replies are to these questions", () => {
  expect(recorded.map(({ sql, servers }) => [sql, servers])).toEqual(
    questions.map(({ sql, servers }) => [sql, servers]),
  );
});

test("trimming gives Pinot's rows and flags, also where they are wrong", async () => {
  const rounded = (rows) => rows.map((row) => row.map((cell) => Number(Number(cell).toPrecision(12))));
  let wrong = 0;
  for (const question of asked("rows", "flags")) {
    const { rows, group, status } = await reportOf(question, { groupTrimming: "pinot" });
    const facts = (rows, { groupsTrimmed, numGroupsLimitReached }) =>
      JSON.stringify([question.kind === "rows" && rounded(rows), groupsTrimmed, numGroupsLimitReached]);
    expect
      .soft(facts(rows, group), `${question.servers}: ${question.sql}`)
      .toBe(facts(question.reply.rows, question.reply));
    wrong += Number(status === "wrong");
  }
  expect(wrong).toBeGreaterThan(30);
});

test("with Pinot's defaults, a server's last cut makes a sum too small and sets no flag", () => {
  const { reply } = asked("rows").find(({ table }) => table === "large");
  expect(reply).toEqual({ rows: [[-1, 10_000_000]], groupsTrimmed: false, numGroupsLimitReached: false });
});

test("a blocking DISTINCT scans as many docs as in Pinot", async () => {
  for (const question of asked("docs")) {
    expect.soft((await reportOf(question)).distinct.numDocsScanned, question.sql).toBe(question.reply.numDocsScanned);
  }
});

test("the manual's query for counts gives the table's counts", () => {
  const [[rows, segments, distinct, inSegment]] = asked("counts")[0].reply.rows;
  const [first, second] = tables.large.map((own) => new Set(own.map(([, value]) => value)).size);
  expect([rows, segments, inSegment]).toEqual([50_002, 2, (first + second) / 2]);
  expect(Math.abs(distinct / values.size - 1)).toBeLessThan(0.02);
});

test("the reply to the manual's query for sketches is a table with about as many values", () => {
  const scenario = { version: 1, tables: { t: { sketches: { file: "reply.json" } } }, sql: "SELECT DISTINCT v FROM t" };
  const { report } = runScenario(scenario, { "reply.json": JSON.stringify(asked("sketches")[0].reply) });
  expect(report.distinct.totalDocs).toBe(50_002);
  expect(Math.abs(report.rowCount / values.size - 1)).toBeLessThan(0.07);
});

test("a trimmed reply is read as a profile", () => {
  const { report } = runScenario({ version: 1, profile: { text: JSON.stringify(asked("whole")[0].reply) } });
  expect([report.profile.system, report.profile.original]).toEqual(["pinot", 480]);
});
