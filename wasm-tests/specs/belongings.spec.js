// A person's rule, designs, workload, SQL, files and corrections are theirs, whatever is put on the stage.
import { expect, inLink, test } from "./lab.js";

const RULE = "rows_emitted >= target";
const designs = (page) => page.getByRole("table", { name: "Designs" });
const design = (page, name) => designs(page).getByRole("row", { name });
const written = (page, text) => expect.poll(() => page.url().includes("#1.") && inLink(page.url())).toContain(text);

async function writeRuleAndDesign(lab) {
  await lab.showAllDesigns();
  await lab.type("Name for the design on the stage", "Mine");
  await lab.press("Add it");
  await lab.press("Your rule", lab.card("What is happening"));
  await lab.type("Stop when", RULE);
}

test("advice, a sweep's point, a sample and a file leave the rule and the designs", async ({ page, lab, visit }) => {
  const expectKept = async (user = { ...lab, page }) => {
    await expect(user.field("Stop when")).toHaveText(RULE);
    await expect(design(user.page, "Mine")).toBeVisible();
    await expect(design(user.page, "Your rule")).toBeVisible();
  };
  await writeRuleAndDesign(lab);
  await lab.tools.filter({ hasText: /Advi/ }).click();
  await lab.press("Search the settings");
  await lab.press("Use these settings");
  await expectKept();
  await expect(lab.card("Your rule")).toContainText("This run uses the built-in rule, and yours is kept");
  await expect(lab.sentence).not.toContainText("Your rule");
  await page.reload();
  await lab.settled();
  await expect(lab.card("Your rule")).toContainText("yours is kept");
  await expectKept(await visit(await lab.share()));
  await lab.press("Close");
  await lab.press("Run your rule");
  await expect(lab.sentence).toContainText("Your rule");

  await lab.press("Sweep a setting");
  await lab.press("Run the sweep");
  await expect(page.getByRole("button", { name: "Download the sweep as CSV" })).toBeVisible();
  await lab.press("Remove", design(page, "Flush only"));
  await lab
    .card("Sweep a setting")
    .getByRole("button", { name: /^LIMIT 5,000/ })
    .first()
    .press("Enter");
  await expect(lab.field("LIMIT")).toHaveValue("5,000");
  await expect(design(page, "Flush only")).toHaveCount(0);
  await lab.pick("Data", "Tiny: follow each value");
  await expectKept();
  await lab.drop({ "mine.csv": "v\n1\n2\n1\n3\n" });
  await lab.press("Query this table");
  await expectKept();
  await expect(lab.card("Your rule")).toContainText("Your rule runs in place");
});

test("a trial is replayed as it ran, and the rule and the designs stay", async ({ page, lab }) => {
  await writeRuleAndDesign(lab);
  await lab.press("Measure the risk");
  for (const [name, text] of Object.entries({ "Trial LIMIT": "4001", "Nominal entries": "256", Trials: "300" })) {
    await lab.type(name, text);
  }
  await lab.press("Run the trials");
  await page
    .getByRole("button", { name: /^Trial \d+: 1 short/ })
    .first()
    .click();
  await expect(lab.field("LIMIT")).toHaveValue("4,001");
  await expect(lab.card("Your rule")).toContainText("This run uses the built-in rule");
  await expect(lab.field("Stop when")).toHaveText(RULE);
  await expect(design(page, "Mine")).toBeVisible();
});

test("a counterexample and Back leave the designs and the SQL as it was written", async ({ page, lab }) => {
  await lab.showAllDesigns();
  await lab.press("Edit SQL");
  await lab.type("SQL", `${await lab.field("SQL").innerText()} -- my note`);
  await lab.press("Your rule");
  await lab.type("Stop when", RULE);
  await written(page, "rows_emitted");
  await lab.press("Try to break it");
  await expect(lab.card("Your rule")).toContainText("Broken by");
  await written(page, '"segments":[');
  await lab.type("Name for the design on the stage", "Made meanwhile");
  await lab.press("Add it");
  await lab.press("Back to your data");
  await expect(lab.field("SQL")).toContainText("-- my note");
  await expect(design(page, "Made meanwhile")).toBeVisible();
  await written(page, "flights-january");
  await page.evaluate(() => history.go(-2));
  await lab.settled();
  await expect(design(page, "Made meanwhile")).toBeVisible();
  await expect(lab.field("SQL")).toContainText("-- my note");
});

test("a rule is compared however full the list is, and a design never overwrites another", async ({ page, lab }) => {
  await lab.showAllDesigns();
  await lab.press("Your rule");
  await lab.type("Stop when", "FALSE");
  await lab.press("Blocking");
  await lab.press("Add it");
  await lab.press("Pinot's tracker");
  await lab.type("Stop when", RULE);
  await expect(design(page, "Your rule")).toContainText("931 short");
  await lab.share();
  await expect(lab.field("the review note")).toHaveValue(/\| Your rule \|.*931 short/);
  await lab.press("Close");
  await lab.press("Remove", design(page, "Flush only"));
  await lab.press("Add it");
  await expect(design(page, "My design")).toHaveCount(2);
  await lab.press("Start again");
  await expect(design(page, "My design")).toHaveCount(0);
  await lab.press("Undo");
  await expect(design(page, "My design 2")).toContainText("931 short");
});

test("a workload and written SQL can be brought back, also after a reload", async ({ page, lab }) => {
  await lab.press("Join guard");
  await lab.press("Calibrate");
  await lab.press("Mark this query sane");
  await lab.press("Remove all");
  await lab.type("Ratio", "7");
  await page.reload();
  await lab.expectAccessible();
  await lab.press("Undo");
  await expect(lab.card("Calibrate")).toContainText("flights with weather");
  await expect(lab.field("Ratio")).toHaveValue("7");

  await lab.press("Query");
  await lab.type("SQL", "SELECT origin, -- more to come");
  await lab.press("The top ten delays");
  await lab.press("Undo");
  await expect(lab.field("SQL")).toHaveText("SELECT origin, -- more to come");
  await expect(lab.card("Removed work")).toHaveCount(0);
});

test("a Combine that fails changes nothing, and a removed table can be brought back", async ({ page, lab }) => {
  await lab.drop({ "b.csv": "id,v\n3,unknown\n", "a.csv": "id,v\n1,2\n" });
  await lab.card("Table a").getByLabel("Type of v").selectOption("DOUBLE");
  await expect(lab.dialog.getByRole("progressbar")).toHaveCount(0);
  await lab.press("Combine 2 as segments", lab.card("Table a"));
  await expect(lab.dialog.getByRole("alert")).toContainText(/The tables stay apart.*unknown/s);
  await lab.press("Forget all files");
  await lab.press("Undo");
  await page.reload();
  await lab.press("Your files");
  await expect(lab.card("Table a").getByLabel("Type of v")).toHaveValue("DOUBLE");
  await expect(lab.card("Table b")).toContainText("unknown");
});

test("Combine, Separate and another encoding keep corrected types and date orders", async ({ lab }) => {
  await lab.drop({ "a.csv": "day,n\n04/03/2024,1\n", "b.csv": "day,n\n05/06/2024,2\n" });
  const [a, b] = [lab.card("Table a"), lab.card("Table b")];
  const choose = async (card, label, option) => {
    await card.getByLabel(label).selectOption(option);
    await expect(lab.dialog.getByRole("progressbar")).toHaveCount(0);
  };
  await choose(a, "Dates", "Month first");
  await choose(b, "Dates", "Day first");
  await choose(b, "Type of n", "DOUBLE");
  await lab.press("Combine 2 as segments", a);
  await expect(lab.dialog.getByRole("alert")).toContainText("a and b differ in their order of dates");
  await choose(a, "Dates", "");
  await lab.press("Combine 2 as segments", a);
  await expect(a).toContainText(/2024-03-04.*2024-06-05/s);
  await lab.press("Separate");
  await expect(b).toContainText("2024-06-05");
  await choose(b, "Encoding", "windows-1252");
  await expect(b.getByLabel("Type of n")).toHaveValue("DOUBLE");
  await expect(a).toContainText("2024-03-04");
});

test("Include my rows leaves the Embed dialog as it was", async ({ page, lab }) => {
  await lab.drop({ "mine.csv": "v\n1\n2\n" });
  await lab.press("Query this table");
  await lab.share();
  await page.getByRole("button", { name: "Embed in a page" }).click();
  await page.getByLabel("Repeat").check();
  await page.getByRole("button", { name: "Frame" }).click();
  const before = await lab.field("the snippet").inputValue();
  await page.getByRole("button", { name: "Include my rows" }).click();
  await expect(lab.field("the snippet")).not.toHaveValue(before);
  await expect(lab.field("the snippet")).toHaveValue(/<iframe.*loop/s);
  await expect(page.getByRole("button", { name: "Include my rows" })).toHaveCount(0);
});

for (const hasMovedOn of [true, false]) {
  test(`an editor that loads late ${hasMovedOn ? "leaves" : "takes"} the focus`, async ({ page, lab }) => {
    let resolve;
    const promise = new Promise((release) => (resolve = release));
    await page.route(/editor/, (route) => promise.then(() => route.continue()));
    await lab.press("Edit SQL");
    if (hasMovedOn) await lab.field("Flush threshold").focus();
    resolve();
    await expect(lab.field("SQL")).toBeVisible();
    await expect(lab.field(hasMovedOn ? "Flush threshold" : "SQL")).toBeFocused();
  });
}

test("a name means one table, whatever example was open or file is dropped", async ({ lab }) => {
  await lab.press("Query");
  await lab.press("An early exit stops the joins");
  await lab.type("SQL", "SELECT COUNT(*) FROM flights");
  await expect(lab.rows).toContainText(/27,?004/);
  await lab.drop({ "flights.csv": "v\n1\n2\n3\n" });
  await expect(lab.rows.getByRole("cell")).toHaveText(["3"]);
  await lab.press("Close");
  await lab.press("The top ten delays");
  await expect(lab.field("SQL")).toContainText("FROM flights_sample");
  await lab.type("SQL", `${await lab.field("SQL").innerText()} `);
  await expect(lab.sentence).toContainText("10 rows");
  await lab.press("Distinct");
  await expect(lab.sentence).toContainText("16 of 31 segments");
  await expect(lab.card("Settings").getByRole("combobox").first()).toHaveValue("NYC flights, January 2013");
});

test("a new query starts at its first row, and has only its own error", async ({ page, lab }) => {
  await lab.press("Query");
  await lab.type("SQL", "SELECT DISTINCT dest FROM flights");
  await lab.press("Next");
  await lab.type("SQL", "SELECT DISTINCT tailnum FROM flights");
  await expect(page.locator(".result")).toContainText("Rows 1 to 20");
  await lab.type("SQL", "SELECT * FROM flihgts");
  await expect(page.getByRole("alert")).toHaveText(/no table flihgts\. Did you mean flights\?.*weather/);
  await lab.type("SQL", "SELECT FROM WHERE");
  await expect(page.getByRole("alert")).toHaveText(/Line 1/);

  await lab.open({
    workload: [{ name: "Slip", label: "sane", sql: "SELECT 1 FROM wether" }],
    tables: {},
    sql: "SELECT 1",
  });
  await expect(lab.card("Calibrate")).toContainText("Did you mean weather?");
});

test("an A/B link opens on its comparison, with its timeline", async ({ page, lab, visit }) => {
  await lab.press("Pin as A");
  await lab.type("LIMIT", "5000");
  const timeline = (page) => page.getByRole("combobox", { name: "Timeline of" });
  const [chosen] = await timeline(page).selectOption({ index: 1 });
  const other = await visit(await lab.share());
  await expect(timeline(other.page)).toHaveValue(chosen);
  await expect(timeline(other.page)).toBeInViewport();
});
