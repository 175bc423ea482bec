import { expect, test } from "./lab.js";

const DAY = 86_400_000;

test("events take a table through every tier", async ({ lab }) => {
  await lab.press("Statistics");
  await lab.pick("Data", "Realtime, still consuming");
  await expect(lab.stage).toContainText("ESTIMATED: the planner uses it");
  await lab.choose("Realtime segment", "Commit");
  await expect(lab.stage).toContainText("EXACT: the planner uses it");
  await lab.unfold("Broker events and faults");
  await lab.choose("What fails", "store reads");
  await expect(lab.stage).toContainText("UNKNOWN: treated as absent");
  await lab.choose("What fails", "nothing");
  await lab.choose("Broker", "Stop");
  await lab.choose("Realtime segment", "Refresh");
  await lab.choose("Broker", "Restart");
  await expect(lab.sentence).toContainText("1 written, 20 skipped, 0 dropped");
  await lab.pick("Data", "Upsert: each plane's last flight");
  await expect(lab.stage).toContainText("LOW: treated as absent");
  await lab.press("Poll servers");
  await expect(lab.stage).toContainText("ESTIMATED: the planner uses it");
  await lab.choose("Realtime segment", "Add");
  await expect(lab.sentence).toContainText("The poll is stale");
});

test("reading unknown as zero makes a good join order worse", async ({ lab }) => {
  await lab.press("Statistics");
  await lab.pick("Data", "Hybrid, one side unknown");
  await expect(lab.stage).toContainText("This run: makers → planes → flights → airlines");
  await lab.unfold("The two mistakes");
  await lab.choose("Unknown as zero", "on");
  await expect(lab.stage).toContainText("Without the mistake: unknown");
  await expect(lab.stage).toContainText("This run: flights → airlines → planes → makers");
});

test("the controller's other replies are read, and its error is shown as one", async ({ page, lab }) => {
  const paste = (name, reply) => lab.type(name, JSON.stringify(reply));
  const segment = (totalDocs) => ({ totalDocs, crc: 1, startTimeMillis: DAY, endTimeMillis: 2 * DAY });
  await lab.press("Statistics");
  await page.getByRole("button", { name: "Paste your own table" }).first().click();
  await expect(page.getByText('curl "$PINOT/segments/$TABLE/lineage?type=OFFLINE"')).toBeVisible();
  await paste("table config", { tableName: "t", tableType: "OFFLINE", segmentsConfig: { timeColumnName: "day" } });
  const format = "SIMPLE_DATE_FORMAT|yyyyMMdd|Asia/Kolkata";
  await paste("schema or time format", { schemaName: "t", dateTimeFieldSpecs: [{ name: "day", format }] });
  for (const [reply, cause] of [
    [{ code: 404, error: "Table t not found" }, 'the error 404, "Table t not found"'],
    [{ a: { segmentName: "a" } }, "totalDocs"],
  ]) {
    await paste("OFFLINE metadata", reply);
    await lab.press("Load this table");
    await expect(page.getByRole("alert")).toContainText(cause);
  }
  await paste("OFFLINE metadata", { a: segment(100), b: segment(100), merged: segment(190) });
  await lab.press("Load this table");
  await expect(lab.sentence).toContainText("t is 390 rows");
  await expect(lab.card("What is happening")).toContainText("may include replaced segments");
  const x = { segmentsFrom: ["a", "b"], segmentsTo: ["merged"], state: "COMPLETED" };
  await paste("OFFLINE lineage", { tableNameWithType: "t_OFFLINE", lineageEntries: { x } });
  await lab.press("Load this table");
  await expect(lab.sentence).toContainText("t is 190 rows, EXACT");
  await expect(lab.card("What is happening")).toContainText("leaves out 2 segments");
});

test("a password is not saved, and one that an earlier release saved goes", async ({ page, lab }) => {
  const config = JSON.stringify({ REALTIME: { tableName: "t_REALTIME", streamConfigs: { password: "hunter2" } } });
  const stored = () => page.evaluate(() => sessionStorage.getItem("cutoff-work"));
  await lab.press("Statistics");
  await page.getByRole("button", { name: "Paste your own table" }).first().click();
  await lab.type("table config", config);
  await lab.type("REALTIME metadata", JSON.stringify({ a: { totalDocs: 100 } }));
  await lab.press("Load this table");
  await expect(lab.sentence).toContainText("t is 100 rows, ESTIMATED");
  await expect(lab.stage).toContainText("Consuming? Maybe");
  await page.reload();
  await expect(lab.field("table config")).toHaveValue(/t_REALTIME/);
  expect(await stored()).not.toContain("hunter2");

  const earlier = JSON.parse(await stored());
  const work = JSON.parse(earlier.work);
  work.pages.at(-1).kept["table config"] = config;
  const address = page.url();
  await page.goto("index.html");
  const saved = JSON.stringify({ ...earlier, work: JSON.stringify(work) });
  await page.evaluate((saved) => sessionStorage.setItem("cutoff-work", saved), saved);
  await page.goto(address);
  await expect(lab.field("table config")).toHaveValue(config);
  await page.reload();
  await expect(lab.field("table config")).toHaveValue(/t_REALTIME/);
  expect(await stored()).not.toContain("hunter2");
});

test("10,000 pasted segments load, and the range moves over them", async ({ page, lab }) => {
  const segment = (day) => ({
    "segment.total.docs": "7",
    "segment.crc": `${day}`,
    "segment.start.time": `${day}`,
    "segment.end.time": `${day}`,
    "segment.time.unit": "DAYS",
  });
  const segments = Object.fromEntries(
    Array.from({ length: 10_000 }, (_, index) => [`s${index}`, segment(10_000 + index)]),
  );
  await lab.press("Statistics");
  await page.getByRole("button", { name: "Paste your own table" }).first().click();
  await lab.type("table config", '{"OFFLINE":\n {"tableName": "<b>t</b>_OFFLINE",}}');
  await lab.press("Load this table");
  await expect(page.getByRole("alert")).toContainText("trailing comma at line 2");
  await lab.type("table config", '{"OFFLINE": {"tableName": "<b>t</b>_OFFLINE"}}');
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "offline.json"));
    return transfer;
  }, JSON.stringify(segments));
  await lab.field("OFFLINE metadata").dispatchEvent("drop", { dataTransfer });
  await expect(lab.field("OFFLINE metadata")).not.toHaveValue("");
  await lab.press("Load this table");
  await expect(lab.sentence).toContainText("<b>t</b> is 70,000 rows, EXACT");
  await page.getByRole("slider", { name: "Drag the start of the range" }).fill(`${12_000 * DAY}`);
  await page.getByRole("slider", { name: "Drag the end of the range" }).fill(`${12_100 * DAY}`);
  await expect(lab.stage).toContainText("In the range: estimate 700.");
});
