// What every page shares: the transport, the workers and the frame.
import { PAGES, expect, labIn, test } from "./lab.js";

test("the playground opens on Query, and its questions are listed by keyboard", async ({ page }) => {
  await page.goto("playground.html");
  await labIn(page).settled();
  const asked = page.getByRole("navigation").getByRole("button", { expanded: false });
  await expect(asked).toContainText("What does a query do?");
  await asked.press("Enter");
  await expect(page.locator(".questions button:visible small")).toContainText(PAGES);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Escape");
  await expect(asked).toBeFocused();
});

test("a top ten is seen whole, with its header and Download", async ({ page, lab }) => {
  await lab.press("Query");
  await lab.press("The top ten delays");
  await expect(lab.rows.getByRole("row")).toHaveCount(11);
  for (const row of await lab.rows.getByRole("row").all()) await expect(row).toBeInViewport({ ratio: 0.99 });
  await expect(page.getByRole("button", { name: "Download as CSV" })).toBeInViewport({ ratio: 1 });
});

test("the keyboard steps either way, and a step looks the same from both sides", async ({ page, lab }) => {
  await page.keyboard.press("Home");
  await expect(lab.sentence).toContainText("The query wants 8,000 distinct values");
  await page.keyboard.press("Shift+ArrowRight");
  await expect(lab.sentence).toContainText("Flush 1 sends");
  await expect(lab.stage).toContainText("it would scan 27,004 docs");
  const forwards = await lab.stage.textContent();
  await page.keyboard.press("ArrowRight");
  await expect(lab.sentence).toContainText("Segment 3 is merged");
  await page.keyboard.press("ArrowLeft");
  await expect(lab.stage).toHaveText(forwards);
  await page.getByRole("slider", { name: "Step" }).fill("25");
  await expect(lab.sentence).toContainText("Flush 8 brings the distinct count to LIMIT");
});

test.describe("with motion", () => {
  test.use({ contextOptions: { reducedMotion: "no-preference" } });

  test("the opening sample plays, pauses, and plays on to its verdict", async ({ page, lab }) => {
    await lab.press("Replay");
    await expect(lab.sentence).toContainText("is merged");
    await page.keyboard.press("Space");
    await expect(page.getByRole("button", { name: "Play", exact: true })).toBeVisible();
    await lab.press("1×");
    await lab.press("2×");
    await lab.press("Play");
    await expect(lab.sentence).toContainText("The tracker stopped the scan");
    await expect(page.getByRole("button", { name: "Replay" })).toBeVisible();
  });
});

test("a worker that dies is replaced with nothing lost", async ({ page, lab }) => {
  await page.workers()[0].evaluate(() => {
    self.onmessage = () => {
      throw new Error("out of memory");
    };
  });
  await lab.type("LIMIT", "5000");
  await expect(lab.sentence).toContainText("with the full 5,000 rows");
  expect(lab.requests.filter((url) => url.endsWith("flights-january.table"))).toHaveLength(1);
});

test("a slow run can be cancelled, and the last good run stays", async ({ page, lab }) => {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route("**/flights.table", (route) => released.then(() => route.continue()));
  await page.getByRole("combobox", { name: "Data" }).selectOption({ label: "NYC flights, all of 2013" });
  await lab.press("Cancel", lab.card("What is happening"));
  await expect(lab.card("What is happening")).toContainText("You cancelled the run");
  await expect(lab.sentence).toContainText("16 of 31 segments");
  release();
  await lab.press("Run again");
  await expect(lab.sentence).toContainText("of 365 segments");
});

test("a sample that arrives damaged is fetched anew for the next run", async ({ page, lab }) => {
  await page.route("**/flights.table", (route) => route.fulfill({ body: "<p>Please sign in.</p>" }), { times: 1 });
  await lab.pick("Data", "NYC flights, all of 2013");
  await expect(lab.card("What is happening")).toContainText("The sample flights could not be loaded");
  await lab.press("Run again");
  await expect(lab.sentence).toContainText("of 365 segments");
});

test("the stage and the tools fit 1280x720, and a phone starts with the sentence", async ({ page, lab }) => {
  for (const name of PAGES) {
    await page.setViewportSize({ width: 1280, height: 720 });
    await lab.press(name);
    const stage = name === "Profile" ? lab.card("Findings") : lab.stage;
    const [own, bar] = [await stage.boundingBox(), await page.locator(".dock").boundingBox()];
    expect(own.y + own.height, name).toBeLessThanOrEqual(bar.y);
    await expect(lab.tools.last()).toBeInViewport({ ratio: 1 });
    await page.setViewportSize({ width: 360, height: 720 });
    await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    // The header has two rows, and the whole question.
    expect((await lab.sentence.boundingBox()).y, name).toBeLessThan(130);
    expect(await page.locator(".asked strong").evaluate((text) => text.scrollWidth - text.clientWidth)).toBe(0);
    await expect(page.locator(".controls > .main")).toBeInViewport({ ratio: 1 });
  }
});

test("on a phone, long numbers and verdicts stay in their places", async ({ page, lab }) => {
  await page.setViewportSize({ width: 360, height: 720 });
  /** Waits until no such text reaches past the right edge of the box around it. */
  const expectWithin = async (text, box) => {
    await expect(text.first()).toBeVisible();
    const spilling = (texts, box) =>
      texts.filter((text) => text.getBoundingClientRect().right > text.closest(box).getBoundingClientRect().right);
    await expect.poll(() => text.evaluateAll(spilling, box)).toEqual([]);
  };
  await lab.pick("Data", "A table described by its counts");
  await expectWithin(lab.stage.locator("text:has(.big)"), ".card");
  await lab.press("Windows");
  await lab.pick("Data", "The ticket's incident, scaled");
  await expectWithin(lab.stage.locator("text:has(.big)"), ".card");
  await lab.press("Query");
  await lab.press("A window blocks LIMIT");
  await expectWithin(lab.stage.locator("text", { hasText: "blocks" }), ".card");
  await lab.press("Trimming");
  await expectWithin(page.locator(".designs .verdict", { hasText: "10 rows wrong" }), "td");
});

for (const theme of ["light", "dark"]) {
  test(`axe finds nothing serious in the ${theme} theme`, async ({ lab }) => {
    test.slow();
    if (theme === "dark") await lab.press("Dark theme");
    for (const name of PAGES) {
      await lab.press(name);
      await lab.expectAccessible();
    }
  });
}
