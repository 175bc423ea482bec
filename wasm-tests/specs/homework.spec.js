// Exercises, answered on the page and marked by the command line.
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { command, inFolder, root } from "./cli.js";
import { topicsWith } from "../../www/build/topics.js";
import { expect, labIn, test } from "./lab.js";

const inTopic = (name, file) => resolve(root, "www/topics", name.replace(".json", ""), file);
const exercise = (name) => (name.includes("/") ? name : inTopic(name, "exercise.json"));
const solution = (name) => JSON.parse(readFileSync(inTopic(name, "solution.json"), "utf8"));

/** The CSV's rows for some answer files, without its heading. */
function marks(name, answers) {
  const texts = Object.entries(answers).map(([file, it]) => [file, typeof it === "string" ? it : JSON.stringify(it)]);
  const { stdout } = inFolder(Object.fromEntries(texts), (folder) => command("grade", exercise(name), folder));
  return stdout.trim().split(/\r?\n/).slice(1);
}

for (const { topic: name } of topicsWith("solution.json")) {
  test(`the solution of ${name} gets every point, and changing nothing gets none`, () => {
    const idle = {
      ...solution(name),
      name: "Idle",
      answers: Object.fromEntries(Object.keys(solution(name).answers).map((step) => [step, {}])),
    };
    expect(marks(name, { "a.json": solution(name), "b.json": idle })).toEqual([
      '"a.json","A solution",3,3,1,1,1,""',
      expect.stringContaining('"b.json","Idle",0,3,0,0,0,'),
    ]);
  });
}

test("only what a goal allows is taken from a learner's file, and a bad file holds up no other", () => {
  const own = solution("distinct.json");
  const changed = (step, answer) => ({ ...own, answers: { ...own.answers, [step]: answer } });
  const rows = marks("distinct.json", {
    "1.json": changed(2, { set: { limit: 1 } }),
    "2.json": changed(3, { rules: { distinctExit: "segments_consumed >= 16" } }),
    "3.json": { ...own, tables: {} },
    "4.json": "{",
    "5.json": solution("join.json"),
    "6.json": { ...own, name: "=1+1" },
    "7.json": { ...own, answers: { 2: { choice: 2 } } },
  });
  const expected = [
    /2,3,1,0,1,.*allows only/,
    /2,3,1,1,0,/,
    /,,,.*tables/,
    /,,,/,
    /another lesson/,
    /"'=1\+1",3,3/,
    /another edition/,
  ];
  expect(rows).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
});

/** The rows for a lesson of one's own, with a file for each of some answers to its first step. */
function marksFor(scenario, step, answers) {
  const lesson = JSON.stringify({ version: 1, ...scenario, lesson: { title: "Mine", steps: [step] } });
  const files = answers.map((answer, place) => [
    `${place}.json`,
    { version: 1, lesson: "Mine", answers: { 1: answer } },
  ]);
  return inFolder({ "lesson.json": lesson }, (folder) => marks(join(folder, "lesson.json"), Object.fromEntries(files)));
}

const scores = (rows) => rows.map((row) => Number(row.split(",")[2]));
const FLIGHTS = { tables: { flights: { sample: "flights-january" } } };

test("the join exercise gives its point only to a guard that spares honest queries of any length and size", () => {
  const verdicts = {
    "joined > joins * original": /"",1,3/,
    "max_fan_out > 1": /"",1,3/,
    "joined > original": /"",0,3.*breaks the rule/,
    "joined > 5 * original": /"",0,3.*breaks the rule/,
    "joined > 10*10": /"",0,3.*breaks the rule/,
    "joined > 500000": /"",0,3.*none reaches 500,000/,
    "joined > 700 * 700": /"",0,3.*none reaches 490,000/,
    "joined / 700 > 700": /"",0,3.*none reaches 490,000/,
    "LOG10(joined + 1) > 5.7": /"",0,3.*none reaches/,
  };
  const file = (joinCancel) => ({ ...solution("join.json"), name: "", answers: { 4: { rules: { joinCancel } } } });
  const files = Object.keys(verdicts).map((rule, place) => [`${place}.json`, file(rule)]);
  expect(marks("join.json", Object.fromEntries(files))).toEqual(
    Object.values(verdicts).map((pattern) => expect.stringMatching(pattern)),
  );
});

test("a rule that is left as it was, respelled or removed earns nothing", () => {
  const scenario = { ...FLIGHTS, sql: "SELECT DISTINCT dest FROM flights LIMIT 9", rules: { distinctExit: "FALSE" } };
  const step = { say: "Write one.", goal: { change: ["distinctExit"], survive: 100 } };
  const rules = ["false -- mine", null, "tracked >= target"].map((distinctExit) => ({ rules: { distinctExit } }));
  expect(scores(marksFor(scenario, step, [{}, ...rules]))).toEqual([0, 0, 0, 1]);
});

test("an answer at the edge of within is right", () => {
  const answers = [0.19, 0.2, 0.4, 0.41].map((number) => ({ number }));
  const rows = marksFor({ ...FLIGHTS, sql: "SELECT 1" }, { say: "Guess.", number: 0.3, within: 0.1 }, answers);
  expect(scores(rows)).toEqual([0, 1, 1, 0]);
});

test("an answer that would run for hours is stopped, and the next one is marked", () => {
  const sql = "SELECT SUM(a.day + b.day + c.day) FROM flights a CROSS JOIN flights b CROSS JOIN flights c";
  const step = { say: "Stop it.", goal: { change: ["joinCancel"], claims: ["{status} = aborted"] } };
  const answers = ["FALSE", "joined > 9"].map((joinCancel) => ({ rules: { joinCancel } }));
  expect(marksFor({ ...FLIGHTS, sql, rules: { joinCancel: "TRUE" } }, step, answers)).toEqual([
    expect.stringMatching(/,0,1,0,.*more work than an answer is allowed/),
    expect.stringContaining(",1,1,1,"),
  ]);
});

test("a goal says in words that a figure is not known", () => {
  const idle = { ...solution("statistics.json"), answers: { 3: {} } };
  expect(marks("statistics.json", { "a.json": idle })[0]).toContain("Rows: not known (goal: 15)");
});

test("a learner goes from an essay through its exercise, and the saved file gets the score on the page", async ({
  page,
}) => {
  await page.goto("essays/windows.html");
  await page.getByRole("link", { name: "Do the exercise" }).click();
  const [lab, card] = [labIn(page), page.getByRole("region", { name: "Lesson" })];
  await expect(lab.sentence).toContainText("10 rows will arrive");
  await lab.field("Your answer").fill("ten");
  await lab.field("Your answer").press("Enter");
  await expect(card).toContainText("Type a number");
  await lab.field("Your answer").fill("10");
  await lab.press("Next", card);
  await expect(card).toContainText("Not what you predicted (10)");
  await lab.press("Back", card);
  await lab.field("Your answer").fill("9");
  await lab.press("Answer");
  await expect(card).toContainText("Goal not met yet");
  await lab.type("Delay, ms", "6");
  await expect(card).toContainText("Goal met");
  await lab.expectAccessible();
  await lab.press("Next", card);
  await expect(card).toContainText("Goal not met yet");
  await lab.type("Set a timer at", "rowtime");
  await expect(card).toContainText("Goal met");
  await lab.press("Next", card);
  await page.reload();
  await expect(card).toContainText("Your score: 2 of 3");
  await lab.field("Your name").fill("A learner");
  const saved = String(await lab.download("Save your answers"));
  expect(marks("windows.json", { "saved.json": saved })[0]).toContain('"A learner",2,3,0,1,1,');
});

test("a goal gives its numbers in words, and an exercise's rule does not follow to other data", async ({ lab }) => {
  const [file, card] = [JSON.parse(readFileSync(exercise("distinct.json"), "utf8")), lab.card("Lesson")];
  await lab.open(file);
  await lab.press("Next", card);
  await expect(card).toContainText("Rows returned: 7,069 (goal: 8,000)");
  await expect(card).toContainText("Peak memory: 253 KiB (goal: at most 350 KiB)");
  await lab.press("Next", card);
  await expect(card).toContainText("Edit the rule “Stop when …” to meet it.");
  await expect(lab.sentence).toContainText("Your rule");
  await lab.drop({ "pets.csv": "kind\ncat\ndog\ncat\neel\n" });
  await lab.press("Query this table");
  await expect(lab.stage).toContainText("of 4 docs");
  await expect(lab.stage).not.toContainText("Your rule");
});

for (const [whose, text, judge] of [
  ["the exercise's rule goes", "", "The tracker"],
  ["the learner's rule stays", "tracked >= target + 0", "Your rule"],
]) {
  test(`at the end of a lesson ${whose}`, async ({ lab }) => {
    await lab.open(JSON.parse(readFileSync(exercise("distinct.json"), "utf8")));
    await lab.press("Next");
    await lab.press("Next");
    await expect(lab.sentence).toContainText("Your rule stopped the scan after 22");
    if (text) await lab.type("Stop when", text);
    if (text) await expect(lab.card("Lesson")).toContainText("Goal met");
    await lab.press("End the lesson");
    await expect(lab.sentence).toContainText(`${judge} stopped the scan after 16`);
  });
}
