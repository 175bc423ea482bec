// Profiles, workloads and counts, as an operator brings them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { example, root, runScenario } from "./cli.js";
import { expect, inLink, test } from "./lab.js";

const cases = JSON.parse(readFileSync(join(root, "wasm-tests/cases/profiles.json"), "utf8"));
const PROFILES = Object.assign({}, ...cases.map((known) => known.files));

async function paste(lab, text) {
  await lab.press("Bring your query");
  await lab.field("What you have").fill(text);
  await lab.dialog.getByRole("button", { name: "Open it" }).click();
}

test("a pasted profile is judged at the page's ratio, and by one's own rule", async ({ lab }) => {
  await paste(lab, PROFILES["postgres-wrong-key.txt"]);
  await expect(lab.sentence).toContainText("One join made 9,806,816 rows from 27,004");
  await lab.unfold("Would Impala's proposed guard have cancelled it?");
  await expect(lab.verdict).toContainText("this PostgreSQL query: 9,806,816 joined rows from 53,119 original");
  await lab.type("Floor", "0");
  await expect(lab.verdict).toContainText("would have cancelled");
  await expect(lab.verdict).toContainText(
    "The rows multiplied in join 1 (Merge Join with weather), which made 9,806,816 from a larger input of 27,004",
  );
  await expect(lab.card("The plan").getByRole("row", { name: "Merge Join" })).toContainText("Rows multiplied");
  await lab.expectAccessible();
  await lab.type("Ratio", "185");
  await expect(lab.verdict).toContainText("would have passed");
  await lab.press("Your rule");
  await lab.type("Cancel when", "largest_join > 9000000");
  await expect(lab.verdict).toContainText("Your rule would have cancelled");
});

test("a dropped profile is recognised on any page, and is in a link only with the tick", async ({
  page,
  lab,
  visit,
}) => {
  await lab.press("Windows");
  await lab.drop({ "profile.json.gz": gzipSync(PROFILES["impala.json"]) });
  await expect(lab.verdict).toContainText("this Impala query: 2,500,000 joined rows from 12,750 original");
  await expect(page.locator("main")).toContainText("A profile has only final counts");
  const bare = await lab.share();
  expect(inLink(bare)).not.toMatch(/orders|2500000/);
  await expect((await visit(bare)).page.getByRole("alert")).toContainText("The link does not carry this profile");

  await page.getByLabel("Include my rows, profiles and file names").check();
  await expect.poll(async () => inLink(await lab.link())).toContain("shop.orders");
  const whole = await lab.field("the link").inputValue();
  expect(inLink(whole)).not.toContain("worker1");
  await expect((await visit(whole)).verdict).toContainText("2,500,000 joined rows");
});

test("a plan that was not run is refused, and stays in the box", async ({ lab }) => {
  const plan = "Seq Scan on orders  (cost=0.00..2.00 rows=9 width=4)";
  await paste(lab, plan);
  await expect(lab.dialog).toContainText("Run EXPLAIN ANALYZE");
  await expect(lab.field("What you have")).toHaveValue(plan);
});

test("dropped profiles and statements become a workload that a ratio separates", async ({ page, lab }) => {
  await lab.press("Join guard");
  await lab.type("Floor", "0");
  await lab.drop({
    "runaway.txt": PROFILES["postgres-wrong-key.txt"],
    "nightly.sql": `-- With planes
      SELECT COUNT(*) FROM flights JOIN planes USING (tailnum);
      -- With planes
      SELECT COUNT(*) FROM flights JOIN planes ON flights.year = planes.year;`,
  });
  const tool = lab.card("Calibrate");
  await expect(tool).toContainText("These queries can be separated");
  await expect(tool.getByRole("row", { name: "With planes, no. 2" })).toBeVisible();
  await lab.expectAccessible();

  // The least ratio that it names is one that can be typed, and one millionth less is too little.
  const [, least] = /any ratio from ([\d.]+) up to 184\.6/.exec(await tool.textContent());
  await lab.type("Ratio", least);
  await expect(tool).toContainText("catches 1 of 1 runaway It cancels 0 of the 2");
  await lab.type("Ratio", (least - 1e-6).toFixed(6));
  await expect(tool).toContainText("It cancels 1 of the 2");

  await page.reload();
  await expect(tool.getByRole("row")).toHaveCount(4);
});

const summaryOf = (rows) => `Operator #Hosts #Inst Avg Time Max Time #Rows Est. #Rows Detail
02:HASH JOIN 1 1 1ms 1ms ${rows} 1 INNER JOIN
|--01:SCAN HDFS 1 1 1ms 1ms 400 1 shop.days
00:SCAN HDFS 1 1 1ms 1ms 20.00K 1 shop.sales`;
const ORDINARY = { "payroll-secret.txt": summaryOf("20.00K"), "weekly-secret.txt": summaryOf("25.00K") };

test("the manual's way to a limit for Impala ends in one that cancels the runaway", async ({ page, lab }) => {
  await paste(lab, summaryOf("1.50M"));
  await expect(lab.verdict).toContainText("The rows multiplied in join 1");
  await lab.drop(ORDINARY);
  const tool = lab.card("Calibrate");
  await expect(tool.getByRole("row", { name: "The Impala profile that you opened" })).toContainText("runaway");
  await expect(tool).toContainText("catches 0 of 1 runaway");
  await expect(tool).toContainText("JOIN_ROWS_PRODUCED_LIMIT from 25,000 to 1,499,999");
  await lab.press("Use rows limit 100,000");
  await expect(tool).toContainText("catches 1 of 1 runaway It cancels 0 of the 2");
  await lab.press("Copy settings");
  await expect(page.locator("main")).toContainText(/JOIN_ROWS_PRODUCED_LIMIT ?= ?100000/);
});

test("there is no advice without both kinds of query, and none on the ratio under a rule", async ({ lab }) => {
  await lab.drop(ORDINARY);
  const tool = lab.card("Calibrate");
  await expect(tool).toContainText("No query is marked as a runaway");
  await expect(tool.getByRole("button", { name: /^Use / })).toHaveCount(0);
  await tool.getByRole("button", { name: "sane", exact: true }).last().click();
  await lab.press("Your rule");
  await lab.type("Cancel when", "joined > 1000000");
  await expect(tool).toContainText("Your rule catches 0 of 1 runaway");
  await expect(tool.getByRole("button", { name: /^Use ratio/ })).toHaveCount(0);
});

test("a link has no file names, and its recipient can drop all its files at once", async ({ lab, visit }) => {
  const runaway = { "slow.txt": summaryOf("1.50M") };
  const rest = { ...ORDINARY, "nightly-secret.sql": "SELECT COUNT(*) FROM flights JOIN planes USING (tailnum)" };
  await lab.drop(runaway);
  await expect(lab.sentence).toContainText("Impala");
  await lab.drop(rest);
  await expect(lab.card("Calibrate").getByRole("row")).toHaveCount(5);
  const link = await lab.share();
  expect(inLink(link)).not.toContain("secret");
  const other = await visit(link);
  await other.drop({ ...runaway, ...rest });
  await expect(other.verdict).toContainText("1,500,000 joined rows");
  await expect(other.card("Calibrate")).toContainText("of 1 runaway It cancels 0 of the 3");
});

test("what is no profile and no table is told what it is", async ({ lab }) => {
  await paste(lab, '- Plan: \n    Node Type: "Seq Scan"\n    Actual Rows: 3');
  await expect(lab.dialog).toContainText("a plan of PostgreSQL's in YAML");
  await lab.field("What you have").fill('{"OFFLINE": {"tableName": "t", "segmentsConfig": {"replication": "1"}}}');
  await lab.dialog.getByRole("button", { name: "Open it" }).click();
  await expect(lab.dialog).toContainText("the config of a Pinot table");
});

test("the flights workload says what the command line does", async ({ lab }) => {
  test.slow();
  const scenario = JSON.parse(readFileSync(join(root, "www/workloads/flights.json"), "utf8"));
  const { queries, separable } = runScenario(scenario).report.workload;
  const cancelled = (label) => queries.filter((own, at) => own.cancelled && scenario.workload[at].label === label);
  await lab.press("Join guard");
  await lab.press("Calibrate");
  await lab.card("Calibrate").getByRole("button", { name: "Try the flights workload" }).click();
  const score = `Ratio 100 at floor 0 catches ${cancelled("runaway").length} of 12 runaways`;
  await expect(lab.card("Calibrate")).toContainText(`${score} It cancels ${cancelled("sane").length} of the 12`, {
    timeout: 60_000,
  });
  const manual = readFileSync(join(root, "docs/production.md"), "utf8");
  expect(manual).toContain(`catches ${cancelled("runaway").length} of the 12 mistakes`);
  await expect(lab.card("Calibrate")).toContainText(separable ? "can be separated" : "No ratio separates");
});

test("a described table takes its size from metadata, and is advised on", async ({ lab }) => {
  await lab.press("Bring your query");
  await lab.press("Describe a Pinot table");
  await expect(lab.stage).toContainText("5,000,000,000");
  await expect(lab.sentence).toContainText(/modelled/i);
  await lab.expectAccessible();
  await lab.unfold("How to get these from Pinot");
  const segment = (place) => [`s${place}`, { "segment.total.docs": "3000000" }];
  await lab.type("Segment metadata", JSON.stringify(Object.fromEntries([0, 1, 2, 3].map(segment))));
  await expect(lab.field("Rows")).toHaveValue("12,000,000");
  await expect(lab.field("Segments")).toHaveValue("4");
  await lab.type("Values in a segment", "4000000");
  await expect(lab.card("Settings").getByRole("alert")).toContainText(
    "cannot have more values than its rows, 3,000,000",
  );
});

test("the manual's steps for a Pinot table end in advice for the cautious end", async ({ page, lab }) => {
  await lab.press("Bring your query");
  await lab.press("Describe a Pinot table");
  const counts = { Rows: "336776", Segments: "365", "Distinct values": "3844", "Values in a segment": "833.27" };
  for (const [name, count] of Object.entries({ ...counts, LIMIT: "3460" })) await lab.type(name, count);
  await lab.unfold("Servers, workers and queue");
  await lab.type("Servers", "1");
  await expect(lab.sentence).toContainText("ends after 5 to 319 of 365 segments");
  await lab.press("Advice");
  await lab.type("Memory budget, KiB", "100000");
  await lab.press("Search the settings");
  await expect(lab.card("Advice")).toContainText(/Fewest docs within your limits.* to 336,776 docs scanned/);
  await lab.choose("Is the column raw, or the query filtered?", "no");
  await expect(lab.card("What is happening")).toContainText("reads each segment's dictionary and scans no docs");
  await lab.press("Search the settings");
  await expect(lab.card("Advice")).toContainText(/Fewest segments within your limits.* to 365 segments read/);
  await lab.press("Use these settings");
  await lab.press("Copy settings");
  await expect(page.getByRole("group", { name: "Pinot: broker properties" })).toContainText("flush.threshold=");
});

test("the manual's steps for a Flink stream show that the ticket's job is behind", async ({ lab }) => {
  await lab.press("Bring your query");
  await lab.press("Describe a Flink stream");
  await lab.type("Rows a second", "277.8");
  await lab.type("One subtask's numRecordsInPerSecond", "2");
  const tool = lab.card("Your stream's size");
  await expect(tool).toContainText("Your job is falling behind Each subtask must take 5.56 rows a second");
  await expect(tool).toContainText("SET 'table.exec.unbounded-over.version' = '2';");
});

test("a described stream is calculated as it is typed, and is shared", async ({ lab, visit }) => {
  await lab.press("Bring your query");
  await lab.press("Describe a Flink stream");
  await lab.type("Rows a second", "5000");
  const timers = (it) => it.card("Your stream's size").getByRole("row", { name: "Timers a second" });
  await expect(timers(lab).getByRole("cell").last()).toHaveText("5,000");
  await lab.expectAccessible();
  const other = await visit(await lab.share());
  await expect(timers(other).getByRole("cell").last()).toHaveText("5,000");
});

test("the manual's described table gives the manual's counts", () => {
  const { modelled, distinct } = runScenario(example("production.md", "json")).report;
  expect([modelled, distinct.numDocsScanned, distinct.segmentsRange]).toEqual([true, 175_000_000, [100, 840]]);
});
