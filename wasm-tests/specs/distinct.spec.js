import { expect, test } from "./lab.js";

test("on January's flights the tracker stops after 16 segments and a row counter returns 7,069 rows", async ({
  lab,
}) => {
  await lab.pick("Data", "NYC flights, all of 2013");
  await lab.pick("Data", "NYC flights, January 2013");
  await lab.unfold("Servers, workers and queue");
  await lab.unfold("Columns, order and exit rule");
  for (const [name, text] of Object.entries({ LIMIT: "3", "Flush threshold": "7", Workers: "4", "Queue slots": "9" })) {
    await lab.type(name, text);
  }
  await expect(lab.stage).not.toContainText("14,930");
  for (const [name, text] of Object.entries({
    LIMIT: "8000",
    "Flush threshold": "1,000",
    Workers: "1",
    "Queue slots": "1",
  })) {
    await lab.type(name, text);
  }
  await expect(lab.sentence).toContainText("after 16 of 31 segments, with the full 8,000 rows");
  await expect(lab.stage).toContainText("14,930 of 27,004 docs scanned");
  await lab.showAllDesigns();
  await expect(lab.card("Compare designs").getByRole("row", { name: "Row counter" })).toContainText("931 short");

  await lab.choose("Exit rule", "row counter");
  await expect(lab.sentence).toContainText("7,069 rows, 931 short");
  await expect(lab.stage).toContainText("7,069 rows, short");
  expect(lab.requests.filter((url) => /cutoff-(import|sql)/.test(url))).toEqual([]);
});

test("a bad setting is explained beside its control and the last run stays", async ({ page, lab }) => {
  await lab.type("Flush threshold", "-5");
  const control = page.locator(".control", { has: lab.field("Flush threshold") });
  await expect(control.getByRole("alert")).toContainText('from 0 to 2,147,483,647, not "-5"');
  await expect(lab.sentence).toContainText("after 16 of 31 segments");
  await page.getByRole("slider", { name: "Flush threshold slider" }).press("ArrowRight");
  await expect(lab.field("Flush threshold")).toHaveValue("1,200");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("the badge names the mode and the gate that chose it", async ({ page, lab }) => {
  const badge = page.locator(".controls .badge").first();
  await lab.type("Exact bound", "1000");
  await expect(badge).toContainText("Full scan");
  await lab.choose("Std. deviations", "2");
  await expect(badge).toContainText("a sketch of 512 entries decides");
  await lab.unfold("Columns, order and exit rule");
  await lab.choose("ORDER BY", "descending");
  await lab.choose("Columns", "tailnum");
  await expect(badge).toContainText("With ORDER BY");
  await lab.unfold("Result: 94 rows");
  await expect(page.getByRole("group", { name: "Result rows" }).getByRole("cell").first()).toHaveText("XNA");
  await lab.press("Last");
  await expect(page.getByRole("group", { name: "Result rows" }).getByRole("cell").last()).toHaveText("ALB");
});

test("more standard deviations move the estimated exit later", async ({ lab }) => {
  await lab.pick("Data", "Estimated mode, on a sketch");
  await expect(lab.card("Inside the sketch")).toContainText(/hashes below θ = 0\.0/);
  const merged = [];
  for (const deviations of ["1", "2", "3"]) {
    await lab.choose("Std. deviations", deviations);
    merged.push(Number((await lab.stage.textContent()).match(/scanned.*?(\d{1,3}) merged/)[1]));
  }
  expect(merged[0]).toBeLessThan(merged[1]);
  expect(merged[1]).toBeLessThan(merged[2]);
});

test("the stage stays small with 10,000 segments on 64 servers", async ({ lab }) => {
  await lab.pick("Data", "Generated values");
  await lab.unfold("The generated data");
  await lab.unfold("Servers, workers and queue");
  await lab.type("Segments", "10000");
  await lab.type("Servers", "64");
  await expect(lab.sentence).toContainText("10,000 segments");
  expect(await lab.stage.locator("svg *").count()).toBeLessThan(1_000);
  await lab.stage.getByRole("button", { name: "Server 17:" }).click();
  await expect(lab.stage).toContainText("show server 17");
});

test("the order and column buttons write out a star", async ({ page, lab }) => {
  await lab.press("Edit SQL");
  await lab.type("SQL", "SELECT DISTINCT * FROM flights LIMIT 5");
  await lab.unfold("Columns, order and exit rule");
  await lab.choose("ORDER BY", "ascending");
  await lab.choose("Columns", "dest");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await expect(lab.field("SQL")).toContainText(/tailnum.*ORDER BY.*tailnum/);
  await expect(lab.field("SQL")).not.toContainText("dest");
});

test("the stage says what Pinot's default queue would read, and Pinot's own options are accepted", async ({ lab }) => {
  await expect(lab.stage).toContainText("1 queue slot. With Pinot's default of 100, it would scan 27,004 docs");
  await lab.press("Edit SQL");
  await lab.type("SQL", "SET timeoutMs=5000; SELECT DISTINCT tailnum, dest FROM flights LIMIT 10");
  await expect(lab.card("What is happening")).toContainText("change nothing here: timeoutMs");
  await expect(lab.stage).toContainText("842");
  await lab.press("Copy settings");
  await expect(lab.card("Copy settings")).toContainText("SET useMultistageEngine = true; SET timeoutMs = 5000;");
  await lab.type("SQL", "SET timeoutMz=5000; SELECT DISTINCT dest FROM flights");
  await expect(lab.card("Settings").first()).toContainText("There is no option timeoutMz. The nearest is timeoutMs.");
});
