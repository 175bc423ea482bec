// A learner's answers are spent, changed and shown only when the learner says so.
import { expect, inLink, labIn, test } from "./lab.js";

const question = (say) => ({ say, at: "start", choices: ["Yes", "No"], answer: 1 });
const lessonOf = (steps, sql = "SELECT DISTINCT dest FROM flights LIMIT 9") => ({
  tables: { flights: { sample: "flights-january" } },
  sql,
  lesson: { title: "Mine", steps },
});
const QUIZ = lessonOf(["One?", "Two?", "Six?", "Ten?"].map(question));

const cardOf = (page) => page.getByRole("region", { name: "Lesson" });
const choice = (page, name) => cardOf(page).getByRole("button", { name, exact: true });

test("a double click, a second Enter and Next each spend no question", async ({ page, lab }) => {
  const card = cardOf(page);
  const expectOpen = async (say) => {
    await lab.settled();
    await expect(card.locator(".say")).toHaveText(say);
    await expect(card.locator("[aria-pressed=true]")).toHaveCount(0);
    await expect(card).not.toContainText("first try");
  };
  await lab.open(QUIZ);
  await choice(page, "Yes").click();
  await lab.settled();
  // The second click of a double click, once the next question has come to lie under the pointer.
  await choice(page, "No").dispatchEvent("click", { detail: 2 });
  await expectOpen("Two?");
  await choice(page, "Yes").press("Enter");
  await lab.settled();
  await page.keyboard.press("Enter");
  await expectOpen("Six?");
  await lab.press("Next", card);
  await expect(card).toContainText("You have not answered the question");
  await expect(card).not.toContainText("The right one");
  await lab.press("Back", card);
  await expectOpen("Six?");
  await lab.press("Yes", card);
  await lab.press("No", card);
  await expect(card).toContainText("Not what you predicted. The answer: Yes");
  await expect(card).toContainText("Your score: 3 of 4");
});

test("opening a lesson again keeps its answers, and Start again can be undone", async ({ page, lab }) => {
  await lab.open(QUIZ);
  await lab.press("No", cardOf(page));
  await page.goto("essays/join.html");
  await page.goto("playground.html");
  await lab.settled();
  await lab.open(QUIZ);
  await expect(choice(page, "No")).toHaveAttribute("aria-pressed", "true");
  await lab.press("Start again", cardOf(page));
  await expect(choice(page, "No")).toHaveAttribute("aria-pressed", "false");
  await lab.press("Undo Start again", cardOf(page));
  await expect(choice(page, "No")).toHaveAttribute("aria-pressed", "true");
});

test("a solved goal outlives the browser's Back and a reload, and is in no link", async ({ page, lab, visit }) => {
  const goal = { change: ["limit"], claims: ["{rowCount} = 77"] };
  const card = cardOf(page);
  const moved = async (action) => {
    const before = page.url();
    await action();
    await expect(page).not.toHaveURL(before);
    await lab.settled();
  };
  await lab.open(lessonOf([{ say: "Begin." }, { say: "Find it.", goal }, { say: "Done." }]));
  for (const name of ["Next", "Next", "Back"]) await moved(() => lab.press(name, card));
  await lab.type("LIMIT", "77");
  await expect(card).toContainText("Goal met");
  await moved(() => page.goBack());
  await moved(() => page.goBack());
  await expect(card).toContainText("Goal met");
  await page.reload();
  await expect(card).toContainText("Goal met");

  const link = await lab.share();
  const start = await lab.field("the lesson's link").inputValue();
  expect([link, start, page.url()].map((it) => /"limit":77/.test(inLink(it)))).toEqual([false, false, false]);
  await expect(cardOf((await visit(link)).page)).toContainText("Goal not met yet");
  await expect(cardOf((await visit(start)).page)).toContainText("1 of 3");
});

test("neither an axis nor the result gives a prediction away", async ({ page, lab }) => {
  const ask = { say: "How many groups?", at: "start", number: "{rowCount}" };
  await lab.open(lessonOf([ask, { ...ask, operator: "query" }], "SELECT dest, COUNT(*) FROM flights GROUP BY dest"));
  await expect(lab.stage).toContainText("Groups");
  await expect(page.locator("main")).not.toContainText("94");
  await lab.press("Next", cardOf(page));
  await expect(page.locator("main")).not.toContainText("IAH");
  await lab.field("Your answer").fill("94");
  await lab.press("Answer");
  await expect(cardOf(page)).toContainText("You were right: 94");
  await expect(page.locator("main")).toContainText("IAH");
});

test("a double click on Try to break it starts the search, and does not cancel it", async ({ page }) => {
  await page.goto("playground.html");
  const lab = labIn(page);
  await lab.settled();
  await lab.press("Your rule");
  await page.getByRole("button", { name: "Try to break it" }).dblclick({ delay: 30 });
  await expect(page.getByRole("status", { name: "Outcome of the search" })).toContainText("It survived 5,000 inputs");
});
