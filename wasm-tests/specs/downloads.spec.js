// The first download shows the opening result by itself, and the second may be late or fail.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { root } from "./cli.js";
import { expect, labIn, test } from "./lab.js";

const BUDGET_BYTES = 500_000;
const REST = "**/cutoff-rest_bg.wasm";
const FAILURE = "The rest of Cutoff could not be loaded: cutoff-rest_bg.wasm was answered with status 503";

/** Opens the site while the second download fails. Calling `mend` ends that. */
async function openedWithoutRest(page) {
  await page.route(REST, (route) => route.fulfill({ status: 503 }));
  await page.goto("./");
  await expect(page.getByRole("alert")).toHaveText(FAILURE);
  return { ...labIn(page), mend: () => page.unroute(REST) };
}

test("the code that is fetched before the first result is within its budget", async ({ page, requests, baseURL }) => {
  const { sentence, field } = labIn(page);
  const asked = new Promise((resolve) => void page.route(REST, () => resolve(sentence.allTextContents())));
  await page.goto("./");
  expect(await asked).toEqual([expect.stringContaining("16 of 31 segments")]);

  // The second download never comes, and the controls work without it.
  await field("LIMIT").fill("5000");
  await expect(sentence).toContainText("full 5,000 rows");
  const paths = new Set(requests.map((url) => url.slice(baseURL.length) || "index.html"));
  const code = [...paths].filter((path) => !/\.table$|-rest_bg/.test(path));
  expect(code.filter((path) => path.endsWith(".wasm"))).toHaveLength(1);
  const sizes = code.map((path) => gzipSync(readFileSync(join(root, "dist", path)), { level: 9 }).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(BUDGET_BYTES);
});

test("the tools and the editor say why they are missing, and come when tried again", async ({ page }) => {
  const lab = await openedWithoutRest(page);
  await expect(lab.sentence).toContainText("16 of 31 segments");
  await lab.press("Edit SQL");
  await expect(page.getByRole("alert")).toHaveText([FAILURE, FAILURE]);
  await lab.mend();
  await page.getByRole("button", { name: "Try again" }).first().click();
  await expect(lab.field("SQL")).toContainText("SELECT DISTINCT");
  await expect(page.getByRole("button", { name: "Sweep" })).toBeVisible();
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("at 360 px, Try again is clear of the message beside the SQL", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 800 });
  const lab = await openedWithoutRest(page);
  await lab.press("Edit SQL");
  const box = page.locator(".sql");
  const [message, button] = await Promise.all(["alert", "button"].map((role) => box.getByRole(role).boundingBox()));
  expect(button.y).toBeGreaterThanOrEqual(message.y + message.height);
});

test("a page without its code says that it is loading, and then that it has no run", async ({ page }) => {
  const { sentence } = labIn(page);
  const held = new Promise((resolve) => void page.route(REST, resolve));
  await page.goto("./");
  await page.getByRole("navigation").getByText("Join guard").click();
  await expect(sentence).toHaveText("This page is loading.");
  await (await held).fulfill({ status: 503 });
  await expect(sentence).toHaveText("There is no run to show.");
});

const sketch = (lab) => lab.type("Exact bound", "1000").then(() => lab.choose("Std. deviations", "2"));

for (const [what, act, verdict] of [
  ["another page", (lab) => lab.press("Join guard"), "cancelled"],
  ["a setting that only the whole engine runs", sketch, "8,000"],
]) {
  test(`${what} waits for the second download, and can be run again if that fails`, async ({ page }) => {
    const lab = await openedWithoutRest(page);
    await act(lab);
    await expect(lab.card("What is happening").getByRole("alert")).toHaveText(FAILURE);
    await lab.mend();
    await lab.press("Run again");
    await expect(lab.card("What is happening").getByRole("alert")).toHaveCount(0);
    await expect(lab.sentence).toContainText(verdict);
  });
}
