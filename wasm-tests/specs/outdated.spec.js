// Whatever is derived from a scenario is marked as out of date, and cannot be used, once the page has moved on.
import { expect, fileOf, inLink, test } from "./lab.js";

const SMALL = "SELECT DISTINCT dest FROM flights LIMIT 80";
const OTHER = "SELECT DISTINCT origin, carrier FROM flights LIMIT 30";
const OPTIONS = "SET streamingDistinctFlushThreshold = 8; SET streamingDistinctMaxTrackedCardinality = 4;\n";
const estimated = (sql) => `${OPTIONS}SET streamingDistinctEstimatedExitStdDev = 1;\n${sql}`;
const usable = (tool) => tool.locator(".derived:not(:disabled) :is(button, [role=button], td)");

/** The button that starts each tool whose results depend on the page's scenario. */
const STARTS = {
  "Measure the risk": "Run on this table",
  Advice: "Search the settings",
  "Sweep a setting": "Run the sweep",
};
/** These show the page's own run, or do not depend on it. */
const LIVE = ["Test the claims", "Compare A/B", "Copy settings"];

test("every tool is known to follow the page or to go out of date", async ({ lab }) => {
  await lab.settled();
  await expect(lab.tools).toHaveCount(Object.keys(STARTS).length + LIVE.length);
});

for (const [title, start] of Object.entries(STARTS)) {
  test(`${title} goes out of date with the SQL, and runs again`, async ({ lab }) => {
    await lab.press("Edit SQL");
    await lab.type("SQL", estimated(SMALL));
    await lab.press(title);
    const tool = lab.card(title);
    await lab.press(start, tool);
    await expect(tool.getByRole("progressbar")).toHaveCount(0);
    await expect(usable(tool).first()).toBeAttached();
    await expect(tool).not.toContainText("Out of date");

    await lab.type("SQL", estimated(OTHER));
    await expect(tool).toContainText("Out of date");
    await expect(usable(tool)).toHaveCount(0);
    await lab.press("Run again", tool);
    await expect(tool).not.toContainText("Out of date");
    await expect(usable(tool).first()).toBeAttached();
  });
}

test("advice stays valid when it is applied, and gives no verdict before it has finished", async ({ lab }) => {
  await lab.press("Advice");
  const tool = lab.card("Advice");
  await lab.press("Search the settings");
  await lab.press("Use these settings");
  await expect(tool).not.toContainText("Out of date");

  await lab.pick("Data", "NYC flights, all of 2013");
  await lab.press("Search the settings");
  await expect(tool).toContainText("no advice until the search has finished");
  await lab.press("Cancel", tool);
  await expect(tool).not.toContainText(/Nothing fits|Fewest docs within/);
});

for (const [what, sql] of [
  ["the engine", "SELECT DISTINCT nowhere FROM flights"],
  ["the parser", "SELECT DISTINCT FROM"],
]) {
  test(`after an edit that ${what} refuses, neither the settings nor a note can be copied`, async ({ lab }) => {
    await lab.press("Copy settings");
    await lab.press("Edit SQL");
    await lab.type("SQL", sql);
    await expect(lab.card("Copy settings")).toContainText("Out of date");
    await expect(usable(lab.card("Copy settings"))).toHaveCount(0);
    await lab.share();
    await expect(lab.dialog).toContainText("Out of date");
    await expect(lab.field("the review note")).toHaveValue("");
  });
}

test("Share follows the page through Back", async ({ page, lab }) => {
  await expect(page).toHaveURL(/#1\./);
  await lab.press("Windows");
  await expect.poll(() => inLink(page.url())).toContain('"windows"');
  await lab.share();
  await page.goBack();
  await expect(lab.field("the review note")).toHaveValue(/16 of 31 segments/);
  expect(inLink(await lab.field("the link").inputValue())).toContain('"page":"distinct"');
});

test("SQL follows a file that is replaced, combined, renamed or removed", async ({ page, lab }) => {
  await lab.press("Query");
  await lab.drop({ "a.csv": "v\n1\n2\n", "b.csv": "v\n3\n" });
  await lab.press("Query this table", lab.card("Table b"));
  await expect(lab.sentence).toContainText("returned 1 row");
  await lab.press("Your files");
  const chooser = page.waitForEvent("filechooser");
  await lab.press("Replace", lab.card("Table b"));
  await (await chooser).setFiles(fileOf("b.csv", "v\n3\n4\n5\n"));
  await expect(lab.sentence).toContainText("returned 3 rows");
  await lab.press("Combine 2 as segments", lab.card("Table a"));
  await expect(lab.sentence).toContainText("returned 5 rows");
  await lab.field("Table name").fill("both");
  await lab.field("Table name").press("Enter");
  await expect(page.locator(".editor")).toContainText("FROM both");

  await lab.press("Close");
  await lab.press("Pin as A");
  await lab.press("Your files");
  await lab.press("Remove");
  await lab.press("Close");
  await expect(page.getByRole("alert").last()).toContainText("There is no table both");
  expect(inLink(await lab.share())).not.toContain(".csv");
  await lab.press("Close");
  await lab.drop({ "both.csv": "v\n7\n8\n" });
  await expect(lab.sentence).toContainText("returned 2 rows");
});

test("a window over another table does not inherit the sample's watermarks or its name", async ({ page, lab }) => {
  const minutes = Array.from({ length: 500 }, (_, row) => new Date(((row * 37) % 500) * 3_600_000).toISOString());
  await lab.press("Windows");
  await lab.pick("Data", "Flights, as they departed");
  await lab.drop({ "mine.csv": `at\n${minutes.join("\n")}` });
  await expect(lab.dialog.getByRole("button", { name: "Query this table" })).toBeVisible();
  await lab.press("Close");
  await lab.press("Edit SQL");
  await lab.type("SQL", "SELECT COUNT(*) OVER (ORDER BY at) FROM mine");
  await expect(lab.sentence).toContainText("To emit 500 rows");
  await expect(page.getByRole("combobox", { name: "Data" })).toHaveValue("Your own scenario");
  await lab.type("SQL", "SELECT COUNT(*) OVER (ORDER BY scheduled) FROM departures");
  await expect(lab.field("Delay, ms")).toHaveValue("10,800,000");
});
