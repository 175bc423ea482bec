// How quickly the pages answer. It prints figures for docs/benchmarks.md, and asserts no time.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../specs/cli.js";
import { SCRIPT, hosting, site } from "../specs/host.js";
import { expect, test } from "../specs/lab.js";
import { median, quantile, rounded } from "./figures.js";

/** Milliseconds from a change of a control, or a press of a button, to the frame after the one that shows its run. */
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
        if (control.matches("button")) return control.click();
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

/** Several controls take turns. */
async function timesOfMoves(page, control, value) {
  const [times, controls] = [[], [control].flat()];
  for (let turn = 1; turn <= 80; turn += 2) {
    times.push(await move(controls[times.length % controls.length], value(turn)));
    await page.waitForTimeout(100);
  }
  return { "median, ms": rounded(median(times)), "95th percentile, ms": rounded(quantile(times, 0.95)) };
}

test("a control moves", async ({ page, lab }) => {
  const rows = {};
  const knows = (name) => page.getByRole("group", { name: "The planner knows" }).getByRole("button", { name });
  for (const [name, control, value] of [
    ["Distinct", lab.field("Flush threshold"), (turn) => 500 + 25 * turn],
    ["Join guard", lab.field("Ratio"), (turn) => 80 + turn],
    ["Windows", lab.field("Delay, ms"), (turn) => turn],
    ["Statistics", page.getByRole("slider", { name: /boundary/i }), () => undefined],
    ["Trimming", lab.field("Server's trim size"), (turn) => 500 + 50 * turn],
    ["Join order", ["a sample", "the truth", "row counts", "distinct counts"].map(knows), () => undefined],
    ["Query", lab.field("LIMIT"), (turn) => 380 + turn],
  ]) {
    await lab.press(name);
    rows[name] = await timesOfMoves(page, control, value);
  }
  await lab.press("Distinct");
  await lab.pick("Data", "A table described by its counts");
  await lab.type("Rows", "1000000000000");
  await lab.type("Segments", "10000");
  rows["10^12 described rows"] = await timesOfMoves(page, lab.field("Flush threshold"), (turn) => 5_000 + 250 * turn);
  console.table(rows);
});

test("a profile of 20 MB is opened", async ({ page, lab }) => {
  const counters = Array.from({ length: 200 }, (_, place) => ({ counter_name: `Counter ${place}`, value: place }));
  const part = (name, ...children) => ({ profile_name: name, child_profiles: children });
  const node = (name, ...children) => ({
    ...part(name, ...children),
    counters: [...counters, { counter_name: "RowsReturned", value: 1_000 }],
  });
  const join = node("HASH_JOIN_NODE (id=2)", node("HDFS_SCAN_NODE (id=1)"), node("HDFS_SCAN_NODE (id=0)"));
  const instances = Array(800).fill(part("Instance", join));
  const text = JSON.stringify(part("Query (id=1:2)", part("Execution Profile", part("Fragment F00", ...instances))));
  await page.evaluate((text) => (self.dropped = new DataTransfer()).items.add(new File([text], "profile.json")), text);
  const dataTransfer = await page.evaluateHandle(() => self.dropped);
  const start = performance.now();
  const tasks = await longTasks(page, async () => {
    await page.dispatchEvent("body", "drop", { dataTransfer });
    await lab.verdict.getByText("800,000 joined rows").waitFor({ state: "attached" });
  });
  console.table({
    [`a profile of ${rounded(text.length / 1e6)} MB`]: { ms: rounded(performance.now() - start), ...tasks },
  });
});

/**
 * Pinot's reply for 10,000 segments that share nearly all their values, which is the most work for a union. Each has the
 * hashes of the one before, but for one that is new.
 */
function sketchesOfManySegments() {
  const hash = (place) => (BigInt(place) * 0x9e3779b97f4a7c15n) % 2n ** 57n;
  const hashes = new BigUint64Array(11_024).map((_, place) => hash(place + 1));
  const head = Buffer.alloc(24);
  head.set([3, 3, 3, 0, 0, 0x1a, 0xcc, 0x93, 0, 4]);
  head.writeBigUInt64LE(2n ** 57n, 16);
  const sketch = (segment) => Buffer.concat([head, Buffer.from(hashes.slice(segment, segment + 1024).sort().buffer)]);
  const rows = Array.from(
    { length: 10_000 },
    (_, segment) => `s${segment},500000,${sketch(segment).toString("base64")}`,
  );
  return ["segment,docs,sketch", ...rows].join("\n");
}

test("10,000 sketches are opened", async ({ page, lab }, testInfo) => {
  const path = testInfo.outputPath("sketches.csv");
  writeFileSync(path, sketchesOfManySegments());
  await lab.press("Bring your query");
  await lab.pickFiles("Choose files", path);
  const start = performance.now();
  await lab.sentence.getByText("10,000 segments").waitFor();
  const ms = rounded(performance.now() - start);
  await lab.type("Exact bound", "1000000");
  console.table({
    "opening, ms": { "median, ms": ms },
    LIMIT: await timesOfMoves(page, lab.field("LIMIT"), (turn) => 100_000 + 5_000 * turn),
    "flush threshold": await timesOfMoves(page, lab.field("Flush threshold"), (turn) => 1_000 * turn),
  });
});

test("playing and scrubbing", async ({ page, lab }) => {
  const rows = {};
  for (const [name, sample] of [
    ["Distinct", /all of 2013/],
    ["Join guard", /billion/i],
    ["Windows", /incident/i],
    ["Statistics", /Hybrid: some/],
    ["Trimming", /flew farthest/],
    ["Join order", /Five tables/],
    ["Query", /all four/],
  ]) {
    await lab.press(name);
    if (name === "Query") await lab.press(await page.getByRole("button", { name: sample }).textContent());
    else await lab.pick("Data", await page.getByRole("option", { name: sample }).first().textContent());
    const scrubber = page.getByRole("slider", { name: "Step" });
    const last = Number(await scrubber.getAttribute("max"));
    rows[name] = await longTasks(page, async () => {
      await lab.press("Replay");
      await page.waitForTimeout(3_000);
      for (let turn = 0; turn < 60; turn++) await scrubber.fill(String((turn * 7_919) % (last + 1)));
    });
  }
  console.table(rows);
});

test("twenty figures are scrolled through", async ({ page }) => {
  const names = ["trips", "orders-by-city", "taxis", "sales-hybrid"];
  const figure = (_, place) =>
    `<p>Some text.</p><cutoff-lab src="cutoff/figures/${names[place % 4]}.json" parts="input state result" autoplay loop></cutoff-lab>`;
  const html = `<!doctype html><title>Figures</title>${SCRIPT}${"<p>Some text.</p>".repeat(40)}${Array.from({ length: 20 }, figure).join("")}`;
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await hosting(site({ "index.html": html }), async (url) => {
    await page.goto(url);
    await page.waitForTimeout(1_500);
    const tasks = await longTasks(page, async () => {
      while (await page.evaluate(() => scrollY + innerHeight < document.documentElement.scrollHeight)) {
        await page.mouse.wheel(0, 100);
        await page.waitForTimeout(100);
      }
      await expect(page.locator("p.caption")).toHaveCount(20);
    });
    console.table({ "twenty figures, from before the engine loads": { ...tasks, workers: page.workers().length } });
  });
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
