// Every control does what it offers, and leaves the focus where the user can go on.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./cli.js";
import { expect, fragmentOf, test } from "./lab.js";

const shipped = (path) => JSON.parse(readFileSync(join(root, "www", path), "utf8"));

test("the keyboard alone takes a learner through a lesson", async ({ page, lab }) => {
  let hasAnswered = false;
  await page.getByRole("button", { name: "take the lesson" }).press("Enter");
  for (let step = 1; step <= 7; step++) {
    await expect(lab.card("Lesson")).toContainText(`${step} of 7`);
    await lab.settled();
    const onward = lab.card("Lesson").getByRole("button", { name: step < 7 ? "Next" : "Finish", exact: true });
    if (hasAnswered) {
      // An answer leaves the focus on the card, where a second Enter does nothing.
      await expect(lab.card("Lesson")).toBeFocused();
      await page.keyboard.press("Enter");
      await expect(lab.card("Lesson")).toContainText(`${step} of 7`);
      await onward.focus();
    }
    await expect(onward).toBeFocused();
    const choice = page.locator(".guesses button").first();
    hasAnswered = await choice.isVisible();
    await (hasAnswered ? choice.press("Enter") : page.keyboard.press("Enter"));
  }
  await expect(lab.card("Lesson")).toHaveCount(0);
});

test("no button of a tool sends the focus away from its tool", async ({ page, lab }) => {
  for (const tab of await lab.tools.all()) {
    await tab.click();
    const start = page.locator(".tools section button.primary").first();
    if (!(await start.isVisible())) continue;
    await start.press("Enter");
    await lab.settled();
    await expect(page.locator(".tools section :focus")).toHaveCount(1);
    for (const cancel of await page.locator(".tools").getByRole("button", { name: "Cancel" }).all()) {
      await cancel.click({ timeout: 500 }).catch(() => "It has finished meanwhile.");
    }
  }
});

test("after Present, Space plays, and a lesson's SQL is in view", async ({ page, lab }) => {
  await lab.press("take the lesson");
  // The lesson is fetched first, and its arrival would stop the playback.
  await expect(lab.card("Lesson")).toContainText("1 of 7");
  await lab.settled();
  await lab.press("Present");
  await page.keyboard.press("Space");
  await expect(page.getByRole("button", { name: "Pause" })).toBeVisible();
  await expect(page.getByRole("button", { name: "Stop presenting" })).toBeVisible();
  await expect(page.locator(".presented")).toBeInViewport();
  await expect(page.locator(".presented")).toContainText("SELECT DISTINCT tailnum, dest");
});

test("a prediction is asked before anything gives its answer", async ({ page, lab }) => {
  await lab.press("take the lesson");
  for (const button of ["Next", "All of it", "Next"]) await lab.press(button, lab.card("Lesson"));
  await expect(lab.card("Lesson")).toContainText("What will the query return?");
  expect(await page.locator("main").innerText()).not.toMatch(/bug|overlap|too soon/);
});

test("an embed with only its stage plays", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await page.goto(`embed.html?panels=stage&autoplay${fragmentOf(shipped("topics/distinct/samples/january.json"))}`);
  await expect(page.locator(".stage")).toContainText(/[2-9] merged/);
});

test("an embedded lesson starts again", async ({ page }) => {
  const { lesson, ...scenario } = shipped("topics/distinct/lesson.json");
  await page.goto(`embed.html${fragmentOf({ ...scenario, lesson, view: { lessonStep: 6 } })}`);
  await page.getByRole("button", { name: "Start again" }).click();
  await expect(page.getByRole("region", { name: "Lesson" })).toContainText("1 of 7");
});

test("a frame's height is the figure's in any window, and a local address is warned of", async ({ page, lab }) => {
  const heights = [];
  await lab.share();
  await lab.press("Embed in a page");
  await lab.press("Frame");
  await expect(lab.dialog).toContainText("This address works only here");
  await expect(lab.dialog.locator(".stage")).toContainText("16 merged");
  for (const [width, height] of [
    [1280, 720],
    [900, 1600],
  ]) {
    await page.setViewportSize({ width, height });
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
    heights.push(Number(/height="(\d+)"/.exec(await lab.field("the snippet").inputValue())[1]));
  }
  expect(heights[1]).toBe(heights[0]);
  expect(heights[0]).toBeLessThan(900);
});

test("the resolver's tree keeps its text in its boxes at any width", async ({ page }) => {
  await page.goto(`embed.html${fragmentOf(shipped("topics/statistics/samples/one-side.json"))}`);
  const tree = page.getByRole("group", { name: "The resolver's decision tree" });
  for (const step of ["0", "5"]) {
    await page.getByRole("slider", { name: "Step" }).fill(step);
    for (const width of [360, 660, 720, 900]) {
      await page.setViewportSize({ width, height: 900 });
      const overhang = (svg) => svg.getBBox().width - svg.parentElement.clientWidth;
      await expect.poll(() => tree.evaluate(overhang)).toBeLessThanOrEqual(0);
    }
  }
});

test("a scenario whose text looks like the end of a link is still a scenario", async ({ lab }) => {
  const tables = { t: { columns: [{ name: "v", type: "STRING" }], segments: [[["#1.5"]]] } };
  const query = { distinct: true, select: [{ column: "v" }], from: { table: "t" } };
  await lab.drop({ pasted: JSON.stringify({ version: 1, query, tables }) });
  await expect(lab.stage).toContainText("#1.5");
});
