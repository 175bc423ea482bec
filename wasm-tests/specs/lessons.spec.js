// Every lesson, played to its end. The page checks each step's claims against its run, and says so.
import { readFileSync } from "node:fs";
import { example } from "./cli.js";
import { topicsWith } from "../../www/build/topics.js";
import { expect, test } from "./lab.js";

const TABS = {
  distinct: "Distinct",
  join: "Join guard",
  windows: "Windows",
  statistics: "Statistics",
  orders: "Join order",
  groups: "Trimming",
  query: "Query",
};
const read = ({ path }) => JSON.parse(readFileSync(path, "utf8"));

for (const { view, lesson } of topicsWith("lesson.json").map(read)) {
  test(`the lesson on ${view.page} holds, and fits 1280x720 when presented`, async ({ page, lab }) => {
    await lab.press(TABS[view.page]);
    await lab.press("take the lesson");
    const card = page.getByRole("region", { name: "Lesson" });
    await expect(card).toContainText(lesson.title);
    await lab.press("Present");
    for (const [index, step] of lesson.steps.entries()) {
      await expect(card).toContainText(`${index + 1} of ${lesson.steps.length}`);
      await lab.settled();
      await expect(card.locator(".say")).toHaveText(/^[^{}]+$/);
      await expect(page.getByRole("alert")).toHaveText([]);
      for (const part of [card.locator(".say"), card.locator(".buttons"), page.locator(".stage")]) {
        await expect(part).toBeInViewport({ ratio: 0.99 });
      }
      expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBe(720);
      const zoom = () => page.locator(".stages").evaluate((stages) => Number(stages.style.zoom));
      await expect.poll(zoom).toBeGreaterThanOrEqual(0.75);
      if (step.choices) {
        await lab.press(step.choices[step.answer - 1], card);
        await expect(card).toContainText("You were right");
      } else {
        await expect(card).toContainText("Checked against this run.");
        await page.keyboard.press("PageDown");
      }
    }
    await lab.press("Finish");
    await expect(card).toHaveCount(0);
  });
}

test("a reload does not leave Present", async ({ page, lab }) => {
  await lab.press("Present");
  await page.reload();
  await expect(page.getByRole("button", { name: "Stop presenting" })).toBeVisible();
});

test("a learner can leave the script, reload, and return to it", async ({ page, lab }) => {
  await lab.press("take the lesson");
  await lab.press("Next");
  await lab.press("The same");
  const card = page.getByRole("region", { name: "Lesson" });
  await expect(card).toContainText("Not what you predicted");
  await lab.expectAccessible();
  const before = page.url();
  await lab.type("LIMIT", "50");
  await expect(card).toContainText("You have left the script");
  await expect(page).not.toHaveURL(before);
  await lab.press("Share");
  await page.goto("about:blank");
  await page.goBack();
  await expect(card).toContainText("3 of 7");
  await lab.press("Return to this step");
  await expect(lab.field("LIMIT")).toHaveValue("8,000");
  await page.keyboard.press("PageUp");
  await expect(card).toContainText("2 of 7");
});

test("a teacher's lesson opens from a file, and a claim that fails is shown", async ({ page, lab }) => {
  const text = example("lessons.md", "json");
  await lab.drop({ "mine.json": text });
  await lab.press("Next");
  await expect(page.getByRole("region", { name: "Lesson" })).toContainText("Checked against this run.");
  await lab.drop({ "mine.json": text.replace("{rowCount} = 3", "{rowCount} = 4") });
  await lab.press("Next");
  await expect(page.getByRole("alert")).toContainText("this run has 3 and 4");
});
