// The Join order page, and true costs against DuckDB's counts.
import { DuckDBInstance } from "@duckdb/node-api";
import fc from "fast-check";
import { command, root, runScenario } from "./cli.js";
import { expect, test } from "./lab.js";

test("each sample names the assumption that misleads the planner", async ({ lab }) => {
  await lab.press("Join order");
  await lab.expectAccessible();
  for (const [sample, words] of [
    ["A key that is frequent", "It assumed even values"],
    ["A table with no count", "no count that can be trusted"],
    ["An estimate that is good enough", "The planner's order is the best one"],
    ["Two filters that go together", "It assumed independent columns"],
  ]) {
    await lab.pick("Data", sample);
    await expect(lab.sentence).toContainText(words);
  }
  for (const knows of ["a sample", "the truth"]) {
    await lab.choose("The planner knows", knows);
    await expect(lab.sentence).toContainText("The planner's order is the best one");
  }
  await lab.press("flights → planes → weather", lab.stage);
  await expect(lab.sentence).toContainText("The order that you selected joins 15 times as many rows");
  await lab.press("Run the planner's order");
  await expect(lab.sentence).toContainText("The planner's order");
});

test("the Statistics page leads to the orders of its query", async ({ lab }) => {
  await lab.press("Statistics");
  await lab.press("See every order");
  await expect(lab.stage).toContainText("Where the estimate came from");
});

const cell = fc.option(fc.nat(4), { freq: 8 });
const table = fc.record({
  rows: fc.array(fc.tuple(cell, cell), { minLength: 1, maxLength: 12, size: "max" }),
  parent: fc.nat(),
  comparison: fc.constantFrom("=", "=", "<"),
  filter: fc.constantFrom("", "", "a > 0", "b <> 2"),
});

test("the cost of each reported order is the sum of DuckDB's counts", async () => {
  const duck = await (await DuckDBInstance.create()).connect();
  const columns = ["a", "b"].map((name) => ({ name, type: "INT" }));
  const queries = fc.sample(fc.array(table, { minLength: 3, maxLength: 6 }), { numRuns: 20, seed: 32 });
  for (const [number, own] of queries.entries()) {
    const names = own.map((_, place) => `t${place}`);
    const links = own.map((it, place) => place && `t${place}.a ${it.comparison} t${it.parent % place}.b`);
    const filters = own.flatMap((it, place) => (it.filter ? [`t${place}.${it.filter}`] : []));
    const where = (conditions) => `WHERE ${["TRUE", ...conditions].join(" AND ")}`;
    const joins = names.map((name, place) => (place ? `JOIN ${name} ON ${links[place]}` : name));
    const from =
      number % 2 ? `${joins.join(" ")} ${where(filters)}` : `${names} ${where([...links.slice(1), ...filters])}`;
    for (const [place, { rows }] of own.entries()) {
      await duck.run(`CREATE OR REPLACE TABLE t${place} (a INT, b INT)`);
      await duck.run(`INSERT INTO t${place} VALUES ${rows.map(([a, b]) => `(${a}, ${b})`)}`);
    }
    const count = async (tables) => {
      const isWithin = (condition) => condition.match(/t\d/g).every((name) => tables.includes(name));
      const sql = `SELECT COUNT(*) FROM ${tables} ${where([...links.slice(1), ...filters].filter(isWithin))}`;
      return Number((await duck.runAndReadAll(sql)).getRows()[0][0]);
    };

    const tables = Object.fromEntries(own.map(({ rows }, place) => [names[place], { columns, segments: [rows] }]));
    const options = { useJoinReorder: true, plannerKnows: ["rows", "distinct", "sample", "truth"][number % 4] };
    const { report } = runScenario({
      version: 1,
      tables,
      sql: `SELECT COUNT(*) FROM ${from}`,
      options,
      joinOrders: true,
    });
    const { written, chosen, best, worst } = report.joinOrders;
    for (const { order, rows } of [written, chosen, best, worst]) {
      let cost = 0;
      for (let length = 2; length <= order.length; length++) cost += await count(order.slice(0, length));
      expect(rows, `${order} of ${from}`).toBe(cost);
    }
    expect([report.rows[0][0], report.join.joined], from).toEqual([await count(names), chosen.rows]);
  }
});

test("a figure of designs draws the chosen and the best order's rows on one scale", () => {
  const still = command("figure", `${root}/www/topics/orders/figures/fog.json`, "--parts", "designs").stdout;
  const bars = [...still.matchAll(/<rect class="fill [^>]* width="([\d.]+)"/g)];
  // Every bar is of 2,509 rows or of 168.
  expect(new Set(bars.map(([, width]) => width)).size).toBe(2);
  expect(Number(bars.at(-1)[1])).toBeLessThan(Number(bars[0][1]) / 10);
});
