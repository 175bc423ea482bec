// The Trimming page.
import { command, root } from "./cli.js";
import { expect, test } from "./lab.js";

test.beforeEach(({ lab }) => lab.press("Trimming"));

test("it opens on a wrong answer at Pinot's defaults, and its advice mends that", async ({ lab }) => {
  await expect(lab.sentence).toContainText("The answer is wrong");
  await expect(lab.stage).toContainText("groupsTrimmed: false");
  await lab.expectAccessible();
  await lab.press("Advice");
  const advice = await lab.card("Advice").textContent();
  const size = Number(/minServerGroupTrimSize = ([\d,]+) is exact/.exec(advice)[1].replace(",", ""));
  await lab.press("Use this size");
  await expect(lab.sentence).toContainText("The answer is right");
  await lab.press("Copy settings");
  await expect(lab.card("Copy settings")).toContainText(`SET useMultistageEngine = false;`);
  await expect(lab.card("Copy settings")).toContainText(`SET minServerGroupTrimSize = ${size};`);
  await lab.type("Server's trim size", String(size - 1));
  await expect(lab.sentence).toContainText("The answer is wrong");
});

test("a wrong row is traced to its cuts, and the exact designs are exact", async ({ lab }) => {
  await lab.pick("Data", "The winner that won on no server");
  await expect(lab.sentence).toContainText("6th on server 1 and 6th on server 2, so the broker never heard of it");
  await expect(lab.card("What the broker knows")).toContainText("no total can lack more than 27");

  await lab.pick("Data", "The planes that flew farthest");
  await lab.showAllDesigns();
  const result = (name) => lab.card("Compare designs").getByRole("row", { name });
  await expect(result("Elasticsearch")).toContainText("wrong");
  await expect(result("Flushing")).toContainText("exact");
  await expect(result("Three rounds")).toContainText("exact");
  await lab.choose("What servers do", "flush");
  await lab.press("Copy settings");
  await expect(lab.card("Copy settings")).toContainText("SET useMultistageEngine = true;");
});

test("rank <= target falls for a sum, and survives for a MAX", async ({ page, lab }) => {
  for (const [sample, outcome] of [
    ["A descending MAX is exact", "It survived"],
    ["The winner that won on no server", "Broken by"],
  ]) {
    await lab.pick("Data", sample);
    if (!(await lab.field("Send a group if").isVisible())) await lab.press("Your rule");
    await lab.type("Send a group if", "rank <= target");
    await lab.press("Try to break it");
    await expect(page.locator("main")).toContainText(outcome);
  }
});

test("a scenario that trims opens on this page, and names the cut that lost a row", async ({ lab }) => {
  const columns = [{ name: "who", type: "STRING" }];
  const segments = [[["secretA"], ["secretB"]], [["secretB"]]];
  const sql = "SELECT who, COUNT(*) FROM t GROUP BY who ORDER BY 2 DESC LIMIT 1";
  const options = { groupTrimming: "pinot", numGroupsLimit: 1 };
  await lab.open({ tables: { t: { columns, segments } }, sql, options, servers: 2 });
  await expect(lab.sentence).toContainText("past numGroupsLimit in a segment of server 1");
  await expect(lab.stage).toContainText("numGroupsLimitReached: true");
});

test("on a phone, a figure keeps no room for rows that its run does not have", () => {
  const figure = (name) => command("figure", `${root}/www/topics/groups/figures/${name}.json`, "--width", "358").stdout;
  const height = (name) => Number(/ height="([\d.]+)"/.exec(figure(name))[1]);
  // One has four rows of an answer, one has a single row, and one has no wrong row to trace either.
  expect(height("sixth")).toBeLessThan(height("regulars") - 60);
  expect(height("sixth-by-max")).toBeLessThan(height("sixth"));
});
