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
  await expect(lab.sentence).toContainText("this PostgreSQL query: 9,806,816 joined rows from 53,119 original");
  await lab.type("Floor", "0");
  await expect(lab.sentence).toContainText("would have cancelled");
  await expect(lab.sentence).toContainText(
    "The rows multiplied in join 1 (Merge Join with weather): 363 out for each row in",
  );
  await expect(lab.node("Merge Join")).toBeVisible();
  await lab.expectAccessible();
  await lab.type("Ratio", "185");
  await expect(lab.sentence).toContainText("would have passed");
  await lab.press("Your rule");
  await lab.type("Cancel when", "largest_join > 9000000");
  await expect(lab.sentence).toContainText("Your rule would have cancelled");
});

test("a dropped profile is recognised on any page, and is in a link only with the tick", async ({
  page,
  lab,
  visit,
}) => {
  await lab.press("Windows");
  await lab.drop({ "profile.json.gz": gzipSync(PROFILES["impala.json"]) });
  await expect(lab.sentence).toContainText("this Impala query: 2,500,000 joined rows from 12,750 original");
  await expect(page.locator("main")).toContainText("A profile has only final counts");
  const bare = await lab.share();
  expect(inLink(bare)).not.toMatch(/orders|2500000/);
  await expect((await visit(bare)).page.getByRole("alert")).toContainText("The link does not carry this profile");

  await page.getByLabel("Include my rows and profiles").check();
  await expect.poll(async () => inLink(await lab.field("the link").inputValue())).toContain("shop.orders");
  const whole = await lab.field("the link").inputValue();
  expect(inLink(whole)).not.toContain("worker1");
  await expect((await visit(whole)).sentence).toContainText("2,500,000 joined rows");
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
  await expect(lab.card("Calibrate")).toContainText(separable ? "can be separated" : "No ratio separates");
});

test("a described table takes its size from metadata, and is advised on", async ({ page, lab }) => {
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
  await expect(page.getByRole("alert")).toContainText("cannot have more values than its rows, 3,000,000");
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
  expect([modelled, distinct.numDocsScanned]).toEqual([true, 175_000_000]);
});
