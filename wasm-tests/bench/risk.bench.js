// Prints the figures in docs/risk.md. It asserts no time.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../specs/cli.js";
import { expect, test } from "../specs/lab.js";
import { median } from "./figures.js";

const [TRIALS, LIMIT, LG_K] = [20_000, 32_001, 14];

/** Milliseconds for the whole experiment on one core, scaled up from a tenth of it. */
function bareLoop(page) {
  const wasm = readFileSync(join(root, "target/wasm32-unknown-unknown/release/cutoff_bare_loop.wasm"));
  return page.evaluate(
    async ([bytes, trials, values, lgK]) => {
      const { feed } = (await WebAssembly.instantiate(new Uint8Array(bytes))).instance.exports;
      for (let warm = 0; warm < 20; warm++) feed(10, values, lgK);
      const start = performance.now();
      feed(trials / 10, values, lgK);
      return 10 * (performance.now() - start);
    },
    [[...wasm], TRIALS, LIMIT, LG_K],
  );
}

/** Does `act` to an element in the page, and times how long `watched` then takes to change to match `pattern`. */
async function timed(element, act, watched, pattern) {
  return element.evaluate(
    (element, [act, watched, pattern]) =>
      new Promise((resolve) => {
        const [start, before] = [performance.now(), watched.textContent];
        const observer = new MutationObserver(() => {
          if (watched.textContent === before || !new RegExp(pattern).test(watched.textContent)) return;
          observer.disconnect();
          resolve(performance.now() - start);
        });
        observer.observe(watched, { subtree: true, childList: true, characterData: true });
        if (act === "click") return element.click();
        element.value = act;
        element.dispatchEvent(new InputEvent("input", { bubbles: true, composed: true }));
      }),
    [act, await watched.elementHandle(), pattern],
  );
}

test("the pull request's experiment", async ({ page, lab }) => {
  const bare = await bareLoop(page);
  await lab.press("Measure the risk");
  const cores = await page.evaluate(() => {
    self.longest = 0;
    const note = (list) => list.getEntries().forEach((task) => (self.longest = Math.max(self.longest, task.duration)));
    new PerformanceObserver(note).observe({ type: "longtask" });
    return navigator.hardwareConcurrency;
  });
  const [tool, start] = [lab.card("Measure the risk"), Date.now()];
  const first = await timed(tool.getByRole("button", { name: "Run the trials" }), "click", tool, "\\d of [1-9]");
  await tool.evaluate(async (tool) => {
    while (!tool.textContent.includes("of 20,000")) await new Promise((resolve) => setTimeout(resolve, 50));
  });
  const whole = Date.now() - start;
  console.log(await tool.getByRole("table").innerText());
  const longest = await page.evaluate(() => self.longest);
  console.table({
    "first estimate, ms": Math.round(first),
    "all trials, ms": whole,
    "bare loop on one core, ms": Math.round(bare),
    cores,
    "times the bare loop divided by the cores": Number((whole / (bare / cores)).toFixed(2)),
    "longest main-thread task over 50 ms": longest,
  });
});

test("the readout follows LIMIT", async ({ page, lab }) => {
  await lab.pick("Data", "Estimated mode, on a sketch");
  await lab.type("Flush threshold", "1000");
  const ceiling = page.getByRole("group", { name: "Risk", exact: true }).getByRole("definition").first();
  const times = [];
  for (let move = 0; move < 40; move++) {
    // A LIMIT with no risk comes between the others, so that each change shows.
    await lab.type("LIMIT", "1500");
    await expect(ceiling).toHaveText("none");
    times.push(await timed(lab.field("LIMIT"), String(Math.round(2_000 * 500_000 ** (move / 39))), ceiling, "%"));
  }
  console.table({ "median, ms": Math.round(median(times)), "slowest of 40, ms": Math.round(Math.max(...times)) });
});
