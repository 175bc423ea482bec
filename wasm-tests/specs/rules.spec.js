// The user's own rules, the search that breaks them, and the comparison of designs.
import { expect, inLink, test } from "./lab.js";

const deciding = (page) => page.locator(".deciding code");
const outcome = (page) => page.getByRole("status", { name: "Outcome of the search" });
const designs = (page) => page.getByRole("table", { name: "Designs" });

test("the editor opens on the built-in rule, runs as you type, and keeps the last good run", async ({ page, lab }) => {
  await lab.press("Your rule");
  const rule = lab.card("Your rule");
  await expect(lab.field("Stop when")).toHaveText("tracked >= target");
  await expect(rule).toContainText(/target\s*8,000.*segments_consumed\s*16/);
  expect(lab.requests.filter((url) => /cutoff-(import|sql)/.test(url))).toEqual([]);

  await lab.type("Stop when", "rows_emitted >= target");
  await expect(lab.sentence).toContainText("Your rule stopped the scan too soon: 7,069 rows, 931 short");
  await expect(deciding(page)).toHaveText(/^rows_emitted [\d,]+ ≥ target 8,000 → stop$/);
  await lab.type("Stop when", "1 < 2 AND traked >= target");
  await expect(rule.getByRole("alert")).toContainText(/Line 1, column 11: .*Did you mean tracked\?/);
  await expect(lab.sentence).toContainText("931 short");
  await page.reload();
  await expect(lab.field("Stop when")).toContainText("traked");
  await lab.type("Stop when", "10 // (3 - flushes) > 99");
  await expect(page.getByRole("alert").first()).toContainText("The rule distinctExit failed at its step 3");
  await lab.press("Back to the built-in rule");
  await expect(lab.sentence).toContainText("The tracker stopped the scan after 16 of 31");
  await lab.expectAccessible();
});

test("a rule travels in a link with no parser, and cannot be exported", async ({ page, lab, visit }) => {
  await lab.press("Your rule");
  await lab.press("Flush when");
  await lab.type("Flush when", "accumulated >= 3 * threshold");
  await lab.press("Copy settings");
  await expect(lab.card("Copy settings")).toContainText("Your rule cannot be exported");
  const said = await lab.sentence.textContent();
  const link = await lab.share();
  expect(JSON.parse(inLink(link)).rules.distinctFlush).toHaveProperty("expr");
  const other = await visit(link);
  await expect(other.sentence).toHaveText(said);
  await expect(other.field("Flush when")).toHaveText("accumulated >= 3 * threshold");
  const fetched = await other.page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  expect(fetched.filter((url) => /cutoff-(import|sql)/.test(url))).toEqual([]);
  await page.keyboard.press("Escape");
});

for (const [tab, label, bad, broken, step, good] of [
  ["Distinct", "Stop when", "rows_emitted >= 2 * target", "5 rows", "stops too soon", "FALSE"],
  ["Join guard", "Cancel when", "largest_join > 2", "4 rows", "Your rule cancelled", "max_fan_out > 1"],
  ["Windows", "Set a timer at", "rowtime + 10", "1 row", "your rule holds back a row", "rowtime - 1"],
]) {
  test(`${tab}: a bad rule is broken on the stage, and a good one survives`, async ({ page, lab }) => {
    await lab.press(tab);
    await lab.press("Your rule");
    await lab.type(label, bad);
    const own = await lab.card("Settings").getByRole("combobox").first().textContent();
    await lab.press("Try to break it");
    await expect(outcome(page)).toContainText(`Broken by ${broken}.`);
    await expect(lab.sentence).toContainText(step);
    await expect.poll(() => inLink(page.url())).toContain('"segments":[');
    await page.reload();
    await expect(outcome(page)).toContainText("Broken by");

    await lab.type(label, good);
    await expect(outcome(page)).toContainText("gets this input right");
    await lab.press("Try to break it");
    await expect(outcome(page)).toContainText(/It survived 5,000 inputs\. That is no proof.*built-in one/);
    await lab.press("Back to your data");
    await expect(lab.card("Settings").getByRole("combobox").first()).toHaveText(own);
    await expect(lab.field(label)).toHaveText(good);
    await lab.type(label, bad);
    await expect(outcome(page)).toBeEmpty();
  });
}

test("a rule on a sketch is sent to the risk experiment, where HLL has no calculated risk", async ({ page, lab }) => {
  await lab.pick("Data", "Estimated mode, on a sketch");
  await lab.unfold("Variants of the tracker");
  await lab.choose("Sketch", "hll");
  await expect(lab.card("Settings").first()).toContainText("HLL's risk is not calculated");
  await lab.press("Your rule");
  await lab.press("Try to break it");
  await lab.press("Measure the risk", outcome(page));
  await lab.field("Trials").first().fill("200");
  await lab.press("Run the trials");
  await expect(page.getByRole("group", { name: "Measured risk" })).toContainText(/of 200.*only for theta/);
});

test("designs are compared, and go into the link, the note and a CSV", async ({ page, lab, visit }) => {
  await lab.showAllDesigns();
  const row = (name) => designs(page).getByRole("row", { name });
  await expect(row("Row counter")).toContainText("931 short");
  await expect(row("Row counter")).not.toContainText("best");
  await expect(row("Blocking")).toContainText("best");
  await lab.press("Blocking");
  await expect(lab.field("Flush threshold")).toHaveValue("0");
  await expect(row("Pinot's tracker")).toContainText("flush threshold 1,000");
  await expect(row("Row counter")).toContainText("931 short");

  await lab.type("Name for the design on the stage", "=mine|<b>");
  await lab.press("Add it");
  await expect(row("=mine|<b>")).toContainText("full");
  expect(String(await lab.download("Download CSV"))).toMatch(/"Row counter".*"931 short",\d+.*"'=mine\|<b>"/s);
  const link = await lab.share();
  await expect(lab.dialog.getByRole("textbox", { name: /note/i })).toHaveValue(/\| =mine\\\|\\<b\\> \|/);
  await expect(designs((await visit(link)).page)).toContainText("=mine|<b>");
});

test("the table of designs is never clipped, and the other pages have it as a tool", async ({ page, lab }) => {
  for (const [tab, name] of [
    ["Distinct", "HLL sketch"],
    ["Join guard", "Each join by itself"],
    ["Windows", "A timer each second"],
  ]) {
    await lab.press(tab);
    if (tab !== "Distinct") await lab.press("Compare designs");
    else await lab.showAllDesigns();
    await expect(designs(page).getByRole("row", { name })).toContainText(/B/);
    for (const width of [360, 1280]) {
      await page.setViewportSize({ width, height: 720 });
      const { x, width: own } = await designs(page).boundingBox();
      expect(x + own, `${tab} at ${width}`).toBeLessThanOrEqual(width - 16);
    }
    await lab.expectAccessible();
  }
});
