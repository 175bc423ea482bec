// What every page shares: the transport, the workers and the frame.
import { expect, test } from "./lab.js";

const pages = (page) => page.getByRole("navigation").getByRole("button").all();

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
  await lab.press("Cancel");
  await expect(lab.card("What is happening")).toContainText("You cancelled the run");
  await expect(lab.sentence).toContainText("16 of 31 segments");
  release();
  await lab.press("Run again");
  await expect(lab.sentence).toContainText("of 365 segments");
});

test("sentence, transport and stage fit 1280x720, and nothing overflows 360 px", async ({ page, lab }) => {
  for (const tab of await pages(page)) {
    await page.setViewportSize({ width: 1280, height: 720 });
    await tab.click();
    await lab.settled();
    await expect(lab.stage).toBeInViewport({ ratio: 1 });
    await page.setViewportSize({ width: 360, height: 720 });
    await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  }
});

for (const theme of ["light", "dark"]) {
  test(`axe finds nothing serious in the ${theme} theme`, async ({ page, lab }) => {
    if (theme === "dark") await lab.press("Dark theme");
    for (const tab of await pages(page)) {
      await tab.click();
      await lab.settled();
      await lab.expectAccessible();
    }
  });
}
