import { expect, test } from "./lab.js";
import { runScenario } from "./cli.js";

test("an experiment runs, agrees with the command line, and replays a short trial", async ({ lab }) => {
  await lab.press("Measure the risk");
  for (const [name, text] of Object.entries({ "Trial LIMIT": "4001", "Nominal entries": "256", Trials: "3000" })) {
    await lab.type(name, text);
  }
  await lab.press("Run the trials");
  const risk = { limit: 4001, flushThreshold: 1000, nominalEntries: 256, stdDev: 2, trials: 3000 };
  const { short } = runScenario({ version: 1, risk }).report.risk;
  const tool = lab.card("Measure the risk");
  await expect(tool.getByRole("row", { name: "about 2.2%" })).toContainText(`${short} of 3,000`);

  await tool
    .getByRole("button", { name: /^Trial \d+: 1 short/ })
    .first()
    .click();
  await expect(lab.sentence).toContainText("stopped the scan too soon: 4,000 rows, 1 short");
  await expect(lab.sentence).toBeInViewport();
  await expect(lab.card("Inside the sketch")).toContainText("true count 4,000");
});

test("an experiment can be cancelled, and the page works meanwhile", async ({ lab }) => {
  await lab.press("Measure the risk");
  await lab.press("Run the trials");
  const tool = lab.card("Measure the risk");
  await expect(tool.getByRole("row", { name: "about 2.2%" })).toContainText(/\d of [1-9]/);
  await lab.type("LIMIT", "5000");
  await expect(lab.sentence).toContainText("with the full 5,000 rows");
  await lab.press("Cancel", tool);
  await expect(tool).toContainText("Cancelled at");
  await expect(tool).not.toContainText("of 20,000");
});

test("a claim is tested in one click, and reported where it fails", async ({ page, lab }) => {
  await lab.press("Test the claims");
  const claim = page.getByRole("group", { name: "More nominal entries do not reduce it" });
  await lab.press("Test this claim", claim);
  await expect(claim).toContainText("lower at entries 4,096", { timeout: 90_000 });
  await expect(claim.getByRole("row", { name: "entries 4,096" })).toContainText("nothing discarded");
});

test("the real operator is tried on the table, and the readout is calculated", async ({ page, lab }) => {
  await lab.type("Exact bound", "64");
  await lab.choose("Std. deviations", "1");
  const readout = page.getByRole("group", { name: "Risk", exact: true });
  await expect(readout).toContainText(/calculated.*wherever flushes fall14%.*own flushes\d/);
  await lab.press("Measure the risk");
  await lab.press("Run on this table");
  const table = page.getByRole("group", { name: "Risk on this table" });
  await expect(table.getByRole("row", { name: "3 servers" })).toContainText("0 of 300below 1.26%");
  await expect(table.getByRole("row", { name: /^1 server/ })).toContainText(/[1-9]\d of 300/);
});

test("a sweep's point loads its run", async ({ lab }) => {
  await lab.press("Sweep a setting");
  await lab.press("Run the sweep");
  await lab
    .card("Sweep a setting")
    .getByRole("button", { name: /^LIMIT 8,000: docs scanned 11,280.*row counter/ })
    .press("Enter");
  await expect(lab.sentence).toContainText("7,069 rows, 931 short");
});

test("a pinned run is compared with the next", async ({ lab }) => {
  await lab.press("Pin as A");
  await lab.type("Flush threshold", "0");
  const tool = lab.card("Compare A/B");
  await expect(tool.getByRole("row", { name: "Flush threshold" }).getByRole("cell")).toHaveText([/./, "1,000", "0"]);
  await expect(tool.getByRole("row", { name: "docs scanned" })).toContainText("14,93014,003−927");
  await lab.press("Swap");
  await expect(lab.field("Flush threshold")).toHaveValue("1,000");
});

test("advice takes the amount that it asks for as a budget, and its memory axis has numbers", async ({ page, lab }) => {
  await lab.pick("Data", "A table described by its counts");
  await lab.press("Advice");
  await lab.type("Memory budget, KiB", "1 B");
  await lab.press("Search the settings");
  const [least] = (await page.getByText("The least memory is this").textContent()).match(/[\d.,]+\s\wiB/);
  await lab.type("Memory budget, KiB", least);
  await expect(page.getByRole("button", { name: "Use these settings" })).toBeVisible();
  const chart = page.getByRole("group", { name: /^Chart of .* against peak \wiB/ });
  expect(await chart.locator("text.mid").count()).toBeGreaterThanOrEqual(2);
});

test("a form's objection stands at its field, with no path of the scenario's JSON", async ({ page, lab }) => {
  await lab.pick("Data", "A table described by its counts");
  await lab.type("Values in a segment", "9,000,000,000");
  await expect(lab.card("Settings").getByRole("alert")).toContainText("A segment cannot have more values");
  await expect(page.locator("main")).not.toContainText("perSegment");
});

test("advice fits the budget, and its settings are copied under Pinot's names", async ({ page, lab }) => {
  await lab.press("Advice");
  await lab.type("Memory budget, KiB", "250");
  await lab.press("Search the settings");
  await expect(lab.card("Advice").getByRole("button", { name: "Search the settings" })).toBeVisible();
  await expect(lab.card("Advice").locator(".badge")).toContainText(/stdDev 3.* chance is .*% at worst/);
  await lab.press("Use these settings");
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await lab.press("Copy settings");
  await lab.press("Copy", page.getByRole("group", { name: "Pinot: before the query" }));
  await expect(lab.card("Copy settings")).toContainText("Copied.");
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(copied).toContain("SET streamingDistinctEstimatedExitStdDev = 3;");
  const sql = `${copied} SELECT DISTINCT tailnum, dest FROM flights LIMIT 8000`;
  const { report } = runScenario({ version: 1, tables: { flights: { sample: "flights-january" } }, sql });
  expect(report.distinct.peakBytes).toBeLessThanOrEqual(250 * 1024);
});

test("the tools start afresh when the SQL outgrows the page whose counters they had chosen", async ({ lab }) => {
  await lab.press("Sweep a setting");
  await lab.pick("Counter", "peak bytes");
  await lab.press("Run the sweep");
  await lab.press("Pin as A");
  await lab.pick("Timeline of", "flushes");
  await lab.press("Edit SQL");
  await lab.type("SQL", "SELECT carrier FROM flights LIMIT 5");
  await expect(lab.sentence).toContainText("The query returned 5 rows");
  await expect(lab.card("Compare A/B").getByRole("row", { name: "result rows" })).toContainText("8,0005");
});

test("a sweep rings the settings that are on the page, also those left at their defaults", async ({ lab }) => {
  await lab.press("Sweep a setting");
  await lab.press("Run the sweep");
  const ringed = lab.card("Sweep a setting").getByRole("button", { pressed: true });
  await expect(ringed).toHaveAccessibleName(/^LIMIT 8,000: docs scanned 14,930.*tracker/);
});

test("a sweep offers only the settings of mechanisms that the query uses", async ({ page, lab }) => {
  await lab.press("Query");
  await lab.press("A plain query, to edit");
  await lab.press("Sweep a setting");
  const offered = page.getByRole("combobox", { name: "Setting", exact: true });
  await expect(offered).toContainText("Ratio");
  await expect(offered).not.toContainText("Flush threshold");
});

test("a sweep and trials outlive a reload, and the review note has them with only the changed settings", async ({
  page,
  lab,
}) => {
  await lab.type("Flush threshold", "700");
  await lab.press("Measure the risk");
  for (const [name, text] of Object.entries({ "Trial LIMIT": "4001", "Nominal entries": "256", Trials: "200" })) {
    await lab.type(name, text);
  }
  await lab.press("Run the trials");
  await expect(page.getByRole("button", { name: "Run the trials" })).toBeVisible();
  await lab.press("Sweep a setting");
  await lab.press("Run the sweep");
  const csv = String(await lab.download("Download the sweep as CSV"));
  await page.reload();
  expect(String(await lab.download("Download the sweep as CSV"))).toBe(csv);
  await lab.share();
  const note = await lab.field("the review note").inputValue();
  expect(note).toContain("| Changed setting | Value |\n|---|--:|\n| streamingDistinctFlushThreshold | 700 |\n\n");
  expect(note).toContain("A sweep of LIMIT");
  expect(note).toMatch(/Trials of LIMIT 4,001[^]*\| 2 \| \d+ of 200 \|/);
});

test("a review note has the counterexample that was found", async ({ lab }) => {
  await lab.press("Your rule");
  await lab.type("Stop when", "rows_emitted >= target");
  await lab.press("Try to break it");
  await expect(lab.card("What is happening")).toContainText("Broken by");
  await lab.share();
  await expect(lab.field("the review note")).toHaveValue(/A counterexample: .* The input is /);
});
