// Each operator's picture, the planner's passes, and homework in SQL.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { command, root } from "./cli.js";
import { expect, test } from "./lab.js";

const topic = (path) => join(root, "www/topics/query", path);
const shipped = (path) => JSON.parse(readFileSync(topic(path), "utf8"));
const { tables } = shipped("figures/cafe.json");

test("every node of many kinds of plan opens a stage that names and explains it", async ({ lab }) => {
  for (const sql of [
    "SELECT kind, SUM(cups) + 1 FROM orders LEFT JOIN menu USING (item) GROUP BY kind HAVING COUNT(*) > 1 ORDER BY 2 LIMIT 2",
    "SELECT day, item IN (SELECT item FROM menu) FROM orders WHERE NOT EXISTS (SELECT 1 FROM menu WHERE kind = orders.item)",
    "WITH m AS (SELECT MAX(cups) AS most FROM orders) SELECT cups FROM orders, m, m AS n WHERE cups = m.most UNION ALL SELECT 1",
    "SELECT RANK() OVER (PARTITION BY day ORDER BY cups) FROM orders WHERE item IN (SELECT * FROM (VALUES ('mint'), ('cola'))) ORDER BY 1",
  ]) {
    await lab.open({ tables, sql, view: { page: "query" } });
    for (const node of await lab.node("(?!Result)").all()) {
      await node.click();
      await expect(lab.stage.locator("p.note").first(), sql).toHaveText(/\w+ \w+ \w+.*\.$/);
      if (await lab.stage.getByRole("button", { name: "Show single rows" }).isVisible())
        await lab.press("Show single rows");
      await expect(lab.stage.getByRole("group", { name: "Single rows" })).toBeVisible();
      await expect(lab.stage).not.toContainText("cancelled in here");
    }
  }
});

test("a figure draws the operator that it names, with its rows", () => {
  const still = (...flags) => command("figure", topic("figures/cafe.json"), ...flags);
  expect(still("--node", "join").stdout).toMatch(/Hash table.*no match/s);
  expect(still("--node", "group").stdout).toContain("SUM 5");
  expect(still("--node", "scan").stdout).toContain("skipped");
  expect(still("--parts", "plan").stdout).toContain("Scan menu");
  expect(still("--node", "window").stderr).toContain('no node "window"');
});

test("Embed draws the operator that is selected", async ({ page, lab }) => {
  await lab.press("Query");
  await lab.node("Scan flights").click();
  await lab.press("Share");
  await lab.press("Embed in a page");
  await page.getByRole("combobox", { name: "Show" }).selectOption({ label: "A compact figure" });
  await expect(lab.dialog.locator(".compact .stages")).toContainText("Skipped");
  await expect(lab.field("the snippet")).toHaveValue(/alt="“Scan flights” took 8,778 rows/);
});

test("switching a pass off keeps the rows, and says what it costs", async ({ lab }) => {
  await lab.press("Query");
  const rows = await lab.rows.textContent();
  await lab.press("The planner's passes");
  await expect(lab.card("The planner's passes").locator("mark").last()).toContainText("Scan flights where");
  await lab.press("Switch it off");
  await expect(lab.card("The planner's passes")).toContainText("The operators now handle");
  await expect(lab.sentence).not.toContainText("skipped");
  await expect(lab.rows).toHaveText(rows);
});

test("a query that only fits the lesson's data earns nothing", async ({ lab }) => {
  await lab.open(shipped("exercise.json"));
  await lab.press("Next");
  const lesson = lab.card("Lesson");
  await lab.type("SQL", "SELECT carrier, COUNT(*) FROM flights WHERE day BETWEEN 22 AND 31 GROUP BY carrier");
  await expect(lesson).toContainText("It fits the lesson's data, but not all data");
  await lab.type("SQL", "SELECT carrier, COUNT(*) FROM flights WHERE day > 21 GROUP BY carrier");
  await expect(lesson).toContainText("Goal met");
});

test("a runtime filter is told of in view for its join and its scan, with the report's count", async ({ lab }) => {
  const { scans } = JSON.parse(command("run", topic("samples/runtime-filter.json")).stdout);
  const removed = scans[0].rowsRuntimeFiltered.toLocaleString("en");
  expect(scans[0].rowsRuntimeFiltered).toBeGreaterThan(15_000);
  await lab.open({ ...shipped("samples/runtime-filter.json"), view: { page: "query" } });
  const plan = lab.card("The plan");
  await lab.node("Join").click();
  await expect(plan).toContainText(`sends its keys to “Scan flights” as a runtime filter. It removed ${removed} of`);
  await expect(plan.getByText("pauses while it removes few")).toBeInViewport({ ratio: 1 });
  await lab.node("Scan flights").click();
  await expect(plan).toContainText(`It removed ${removed} of`);
  await lab.node("Scan planes").click();
  await expect(plan).not.toContainText("runtime filter");
});
