// What a person typed, marked, pinned or loaded survives a change of page, a refusal and a reload.
import { PAGES, expect, fileOf, inLink, test } from "./lab.js";

const ORDERS = "shop\nnorth\nsouth\nnorth\n";

/** Everything that the open page's fields hold. A reply that cannot be read may have a password, and is never saved. */
const fieldsOf = (page) =>
  page
    .locator("main :is(input[type=text], textarea, select, .cm-content):not(.replies *)")
    .evaluateAll((fields) => fields.map((field) => field.value ?? field.textContent));

for (const tab of PAGES) {
  test(`every field of every tool on ${tab} keeps its text`, async ({ page, lab }) => {
    await lab.press(tab);
    const tools = lab.tools;
    const typed = new Map();
    for (const tool of await tools.all()) {
      await tool.click();
      await expect(tool).toHaveAttribute("aria-pressed", "true");
      await expect(page.locator(".stale")).toHaveCount(0);
      await lab.settled();
      for (const field of await page.locator(".tools :is(input[type=text], textarea)").all()) await field.fill("137");
      typed.set(tool, await fieldsOf(page));
    }
    expect([...typed.values()].flat()).toContain("137");
    await tools.last().click();

    const away = PAGES.find((other) => other !== tab);
    for (const leave of [() => lab.press(away), () => lab.press(away).then(() => page.reload())]) {
      await leave();
      await lab.press(tab);
      for (const [tool, fields] of typed) {
        await tool.click();
        await expect.poll(() => fieldsOf(page)).toEqual(fields);
      }
      await tools.last().click();
    }
  });
}

test("a half-typed query, results, marks, pins and the theme outlive the page", async ({ page, lab }) => {
  await lab.press("Dark theme");
  await lab.type("LIMIT", "5000");
  await lab.press("Pin as A");
  await lab.press("Sweep a setting");
  await lab.press("Run the sweep");
  await lab.press("Join guard");
  await lab.press("Calibrate");
  await lab.press("Mark this query sane");
  await lab.press("Query");
  await lab.type("SQL", "SELECT origin, -- more to come");
  await lab.press("Distinct");
  await expect(lab.card("Sweep a setting").getByRole("button", { name: /^LIMIT 5,000/ })).toHaveCount(3);

  await page.reload();
  await expect(page.locator(".app")).toHaveAttribute("data-theme", "dark");
  await lab.press("Query");
  await expect(lab.field("SQL")).toHaveText("SELECT origin, -- more to come");
  await lab.press("Join guard");
  await expect(lab.card("Calibrate")).toContainText("flights with weather");
  await lab.press("Distinct");
  await expect(lab.field("LIMIT")).toHaveValue("5,000");
  await lab.press("Compare A/B");
  await expect(lab.card("Compare A/B")).toContainText("A, pinned");
});

test("files are kept until they are forgotten, also those that came with a link", async ({ page, lab, visit }) => {
  await lab.drop({ "orders.csv": ORDERS });
  await lab.press("Query this table");
  const bare = await lab.share();
  await page.getByLabel("Include my rows").check();
  await expect(lab.field("the link")).not.toHaveValue(new RegExp(`^$|${bare.split("#")[1]}`));
  const other = await visit(await lab.field("the link").inputValue());
  await other.press("Your files");
  await expect(other.card("Table orders")).toContainText("3 rows");

  for (const user of [{ ...lab, page }, other]) {
    await user.page.reload();
    await expect(user.stage).toContainText("of 3 docs scanned");
    await user.press("Your files");
    await expect(user.card("Table orders")).toContainText("north");
    await user.press("Forget all files");
    await user.page.reload();
    await user.press("Your files");
    await expect(user.dialog).not.toContainText("orders");
  }
});

test("a link asks for the files of both runs", async ({ lab, visit }) => {
  const files = { "orders.csv": ORDERS, "orders_feb.csv": `${ORDERS}east\n` };
  await lab.drop(files);
  await lab.press("Query this table", lab.card("Table orders").filter({ hasNotText: "orders_feb" }));
  await lab.press("Pin as A");
  await lab.press("Your files");
  await lab.press("Query this table", lab.card("Table orders_feb"));
  const other = await visit(await lab.share());
  await expect(other.card("What is happening")).toContainText("orders.csv, orders_feb.csv");
  await other.pickFiles("Choose the file", fileOf("orders_feb.csv", files["orders_feb.csv"]));
  await expect(other.page.getByRole("alert")).toContainText("Run A is not restored yet");
  await expect.poll(() => inLink(other.page.url())).toContain('"pin"');
  await other.pickFiles("Choose the file", fileOf("orders.csv", ORDERS));
  await expect(other.card("Compare A/B").getByRole("row", { name: "Data" })).toContainText(/orders\.csv.*_feb\.csv/);
});

test("a lesson keeps run A and its predictions, and Back turns it back a step", async ({ page, lab }) => {
  const card = lab.card("Lesson");
  const atStep = (step) => expect.poll(() => inLink(page.url())).toContain(`"lessonStep":${step}`);
  await lab.press("Pin as A");
  await lab.press("take the lesson");
  await atStep(0);
  await lab.press("Next", card);
  await atStep(1);
  await lab.press("All of it");
  await atStep(2);
  await page.reload();
  await expect(card).toContainText("You were right");
  expect(inLink(page.url())).toContain('"pin"');
  await page.goBack();
  await expect(card.getByRole("button", { name: "All of it" })).toHaveAttribute("aria-pressed", "true");

  for (const tab of ["Windows", "Query"]) {
    await lab.press(tab);
    await expect.poll(() => inLink(page.url())).toContain(`"page":"${tab.toLowerCase()}"`);
  }
  await page.goBack();
  await lab.press("Distinct");
  await expect(card).toContainText("2 of 7");
});

test("Back returns from a run that a tool has loaded", async ({ page, lab }) => {
  await expect(page).toHaveURL(/#1\./);
  await lab.showAllDesigns();
  await lab.press("Row counter");
  await expect.poll(() => inLink(page.url())).toContain("rowCounter");
  await page.goBack();
  await expect(lab.sentence).toContainText("16 of 31 segments");
});

test("the Statistics table outlives a mistyped name, a refused paste and a half-typed time", async ({ page, lab }) => {
  await lab.press("Statistics");
  await lab.press("Poll servers");
  await lab.press("Edit SQL");
  await lab.type("SQL", "SELECT COUNT(*) FROM flihgts");
  await lab.type("SQL", "SELECT COUNT(*) FROM flights");
  await expect(page.getByRole("button", { name: "Undo event" })).toBeVisible();

  await page.getByRole("button", { name: "Paste your own table" }).first().click();
  await lab.type("table config", "{}");
  await lab.press("Load this table");
  await expect(page.getByRole("alert")).toHaveText(/no OFFLINE table/);
  await expect(page.getByRole("button", { name: "Undo event" })).toBeVisible();

  await lab.unfold("Times and segments");
  const [from, to] = ["Range from, UTC", "Range to, UTC"].map((label) => page.getByLabel(label));
  for (const passing of ["0002-01-24T00:00", "", "2013-01-02T00:00", "2013-01-26T00:00"]) await to.fill(passing);
  await expect(from).toHaveValue("2013-01-10T00:00");
  await expect.poll(() => inLink(page.url())).toContain('"range":[1357776000000,1359158400000]');
});

test("in the editor Enter is a new line, and Tab takes a completion", async ({ page, lab }) => {
  await lab.press("Query");
  await expect(page.locator(".cm-content")).toBeVisible();
  await lab.type("SQL", "SELECT ");
  const list = page.getByRole("listbox");
  for (const [word, key] of [
    ["carr", "Enter"],
    ["FROM airl", "Tab"],
  ]) {
    await page.keyboard.type(word);
    await expect(list).toBeVisible();
    // The list takes no key in its first moments, so that it cannot catch one by surprise.
    await page.waitForTimeout(200);
    await page.keyboard.press(key);
  }
  await expect(page.locator(".cm-line")).toHaveText(["SELECT carr", /FROM airlines$/]);
});

test("a reload that brings back the address from before the last change keeps that change", async ({ page, lab }) => {
  await lab.type("LIMIT", "137");
  await expect.poll(() => (page.url().includes("#1.") ? inLink(page.url()) : "")).toContain("137");
  const earlier = page.url();
  await lab.type("LIMIT", "246");
  await expect(page).not.toHaveURL(earlier);
  await page.addInitScript((earlier) => history.replaceState(null, "", earlier), earlier);
  await page.reload();
  await lab.settled();
  await expect(lab.field("LIMIT")).toHaveValue("246");
});
