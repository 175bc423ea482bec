import { runScenario } from "./cli.js";
import { expect, test } from "./lab.js";

test("the ticket's two queries run as written", () => {
  const tables = { T: { generate: { stream: { rows: 50, keys: 3, rowsPerMinute: 600, disorder: 300 } } } };
  for (const frame of ["ROWS", "RANGE"]) {
    const over = `OVER (PARTITION BY b ORDER BY rowtime ${frame} BETWEEN UNBOUNDED preceding AND CURRENT ROW)`;
    const sql = `SELECT rowtime, b, c, min(c) ${over}, max(c) ${over} FROM T`;
    const { report } = runScenario({ version: 1, tables, sql });
    expect([report.columns, report.rowCount]).toEqual([["rowtime", "b", "c", "MIN(c)", "MAX(c)"], 50]);
  }
});

test("a step through a watermark fires timers in both versions", async ({ page, lab }) => {
  await lab.press("Windows");
  await page.getByRole("slider", { name: "Step" }).fill("15");
  await expect(lab.sentence).toContainText("A row of d arrives with rowtime 21, and is buffered");
  await expect(lab.stage.locator("g circle.good.fill")).toHaveCount(4);
  await lab.press("Step forward (Right arrow)");
  await expect(lab.sentence).toContainText("The watermark moves to 9 and releases 2 rows");
  await expect(lab.sentence).toContainText("Version 1 fires 4 timers, 2 for nothing. Version 2 fires 2 timers.");
  await expect(lab.stage.locator("g circle.good.fill")).toHaveCount(8);
  await expect(lab.stage).toContainText("Outputs agree: 4 emitted");
  await lab.stage.getByRole("button", { name: "Key b" }).first().click();
  await expect(lab.stage).toContainText("Key b: accumulator MIN(v) = 8, SUM(v) = 8; buffer 14 × 2");
});

test("the delay that the page names keeps the late row, and one less does not", async ({ lab }) => {
  await lab.press("Windows");
  await expect(lab.sentence).toContainText("a delay of 19 ms would have kept it");
  await lab.type("Delay, ms", "18");
  await expect(lab.sentence).toContainText("1 late row was dropped");
  await lab.type("Delay, ms", "19");
  await expect(lab.sentence).toContainText("No row was late");
});

test("a sweep of the interval shows where version 2 stops winning", async ({ lab }) => {
  await lab.press("Windows");
  await lab.press("Pin as A");
  await lab.press("Sweep a setting");
  await lab.press("Run the sweep");
  const point = (name) => lab.card("Sweep a setting").getByRole("button", { name });
  await expect(point("Interval, rows 1: timers fired 14. Version 2")).toBeVisible();
  await expect(point("Interval, rows 30: timers fired 15. Version 2")).toBeVisible();
  await point("Interval, rows 30: timers fired 4. Version 1").press("Enter");
  await lab.press("Compare A/B");
  await expect(lab.card("Compare A/B").getByRole("row", { name: /^timers fired \d/ })).toContainText("144−10");
});
