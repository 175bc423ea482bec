// How quickly the pages answer. It prints figures for docs/benchmarks.md, and asserts no time.
import { join } from "node:path";
import { root } from "../specs/cli.js";
import { expect, test } from "../specs/lab.js";
import { median, quantile, rounded } from "./figures.js";

/** Milliseconds from a change of a control to the frame after the one that shows its run. */
const move = (control, value) =>
  control.evaluate(
    (control, value) =>
      new Promise((resolve) => {
        const [main, start] = [control.closest("main"), performance.now()];
        const observer = new MutationObserver(() => {
          if (main.ariaBusy === "true") return;
          observer.disconnect();
          requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
        });
        observer.observe(main, { attributeFilter: ["aria-busy"] });
        control.value = value ?? Number(control.value) - Number(control.step || 1) - (control.max - control.min) / 200;
        control.dispatchEvent(new InputEvent("input", { bubbles: true, composed: true }));
      }),
    value,
  );

/** Does `action`, and returns the main thread's tasks over 50 ms meanwhile. */
async function longTasks(page, action) {
  await page.evaluate(() => {
    self.observer?.disconnect();
    const tasks = (self.tasks = []);
    self.observer = new PerformanceObserver((list) => tasks.push(...list.getEntries().map((task) => task.duration)));
    self.observer.observe({ type: "longtask" });
  });
  await action();
  const tasks = await page.evaluate(() => self.tasks);
  return { "tasks over 50 ms": tasks.length, "the longest, ms": Math.max(0, ...tasks) };
}

test("a control moves", async ({ page, lab }) => {
  const rows = {};
  for (const [name, control, value] of [
    ["Distinct", lab.field("Flush threshold"), (turn) => 500 + 25 * turn],
    ["Join guard", lab.field("Ratio"), (turn) => 80 + turn],
    ["Windows", lab.field("Delay, ms"), (turn) => turn],
    ["Statistics", page.getByRole("slider", { name: /boundary/i }), () => undefined],
    ["Query", lab.field("LIMIT"), (turn) => 380 + turn],
  ]) {
    await lab.press(name);
    const times = [];
    for (let turn = 1; turn <= 80; turn += 2) {
      times.push(await move(control, value(turn)));
      await page.waitForTimeout(100);
    }
    rows[name] = { "median, ms": rounded(median(times)), "95th percentile, ms": rounded(quantile(times, 0.95)) };
  }
  console.table(rows);
});

test("playing and scrubbing", async ({ page, lab }) => {
  const rows = {};
  for (const [name, sample] of [
    ["Distinct", /all of 2013/],
    ["Join guard", /billion/i],
    ["Windows", /incident/i],
    ["Statistics", /Hybrid: some/],
    ["Query", /all four/],
  ]) {
    await lab.press(name);
    await lab.pick("Data", await page.getByRole("option", { name: sample }).first().textContent());
    const scrubber = page.getByRole("slider", { name: "Step" });
    const last = Number(await scrubber.getAttribute("max"));
    rows[name] = await longTasks(page, async () => {
      await lab.press("Replay");
      await page.waitForTimeout(5_000);
      for (let turn = 0; turn < 60; turn++) await scrubber.fill(String((turn * 7_919) % (last + 1)));
    });
  }
  console.table(rows);
});

test("the flights CSV is loaded", async ({ page, lab }) => {
  await lab.press("Your files");
  const tasks = await longTasks(page, async () => {
    await lab.pickFiles("Choose files", join(root, "target/nycflights13/flights.csv"));
    await expect(lab.dialog).toContainText("336,776 rows");
    await lab.press("Query this table");
    await expect(lab.stage).toContainText("of 336,776 docs");
  });
  console.table({ "loading the flights CSV": tasks });
});
