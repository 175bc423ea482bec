import { runScenario } from "./cli.js";
import { expect, test } from "./lab.js";

const tables = { flights: { sample: "flights" }, weather: { sample: "weather" }, planes: { sample: "planes" } };
const count = (join, ratio) => {
  const options = { max_joined_original_ratio: ratio, min_rows_to_enforce_joined_original_ratio: 0 };
  return runScenario({ version: 1, tables, options, sql: `SELECT COUNT(*) FROM flights JOIN ${join}` }).report;
};

test("the full year gives DuckDB's four join counts, and ratio 100 cancels only the wrong weather key", () => {
  for (const [join, rows, status] of [
    ["weather USING (origin, time_hour)", 335_220, "complete"],
    ["weather USING (origin, hour)", 122_296_875, "aborted"],
    ["planes USING (tailnum)", 284_170, "complete"],
    ["planes USING (year)", 30_983_392, "complete"],
  ]) {
    expect(count(join, 0).rows).toEqual([[rows]]);
    expect(count(join, 100).status).toBe(status);
  }
});

test("moving the ratio crosses the verdict, and so does the right key", async ({ page, lab }) => {
  await lab.press("Join guard");
  await expect(lab.sentence).toContainText("The guard cancelled the query");
  await expect(lab.card("Work done and avoided")).toContainText("Cancelling avoided");
  const slider = page.getByRole("slider", { name: "Ratio slider" });
  for (const [ratio, verdict] of [
    ["120", "Cancelled"],
    ["150", "Cancelled"],
    ["200", "Complete"],
  ]) {
    await slider.press("ArrowRight");
    await expect(lab.field("Ratio")).toHaveValue(ratio);
    await lab.settled();
    await expect(lab.stage).toContainText(verdict);
  }
  await lab.type("Ratio", "1");
  await expect(lab.stage).toContainText("Cancelled");
  await lab.choose("Join on", "time_hour");
  await expect(lab.sentence).toContainText("No row matched more than one build row");
});

test("late reports overshoot, and enforced uniqueness names the key", async ({ lab }) => {
  await lab.press("Join guard");
  await lab.unfold("Reports and servers");
  await lab.type("Report interval", "5000");
  await lab.type("Servers", "3");
  await expect(lab.card("Work done and avoided")).toContainText(/late reports[1-9][\d,]{6}/);
  await expect(lab.card("Counters by server").getByRole("row")).toHaveCount(5);
  await lab.pick("Data", "Weakness: ratio 1 allows a duplicate");
  await lab.unfold("Other limits");
  await lab.choose("No duplicates", "enforce");
  await expect(lab.sentence).toContainText("the key (1) matches 2 rows");
});

test("calibration finds settings that separate the marked queries, or says that none do", async ({ lab }) => {
  await lab.press("Join guard");
  await lab.press("Calibrate");
  await lab.pick("Data", "Planes on year: it slips under");
  await lab.press("Mark it runaway");
  const tool = lab.card("Calibrate");
  await expect(tool.getByRole("row", { name: "on year" })).toContainText("91.101365");
  await expect(tool).toContainText("No query is marked as sane");
  await lab.pick("Data", "Weather, on the right key");
  await lab.press("Mark this query sane");
  await lab.pick("Data", "Planes on year: it slips under");
  await tool.getByRole("button", { name: /^Use ratio/ }).click();
  await expect(lab.sentence).toContainText("The guard cancelled");
  await expect(tool).toContainText("catches 1 of 1 runaway");
  await lab.pick("Data", "Five tenfold joins, summed");
  await lab.press("Mark this query sane");
  await expect(tool).toContainText("No ratio separates these queries");
});

test("sweep and A/B work on joins, and only what Impala ships is exported", async ({ lab }) => {
  await lab.press("Join guard");
  await lab.press("Pin as A");
  await lab.press("Sweep a setting");
  await lab.press("Run the sweep");
  await lab
    .card("Sweep a setting")
    .getByRole("button", { name: /^Ratio 3,?000:/ })
    .press("Enter");
  await expect(lab.stage).toContainText("Complete");
  await lab.press("Compare A/B");
  await expect(lab.card("Compare A/B").getByRole("row", { name: "cancellations" })).toContainText("10−1");
  await lab.press("Copy settings");
  await expect(lab.card("Copy settings").locator("pre")).toHaveText("SET JOIN_ROWS_PRODUCED_LIMIT=0;");
});
