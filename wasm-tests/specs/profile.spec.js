// The Profile page, and tables that come as sketches.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./cli.js";
import { expect, inLink, test } from "./lab.js";

const cases = JSON.parse(readFileSync(join(root, "wasm-tests/cases/findings.json"), "utf8"));
/** Some of these are also the page's samples, which are nobody's secret. A changed literal makes them the user's own. */
function plan(about) {
  const text = cases.find((known) => known.about.startsWith(about)).files["plan.txt"];
  return { "plan.txt": text.replace("'HNL'", "'LIH'").replace("N384HA", "N000XY") };
}

test("a profile leads with its worst finding, which opens its figure and comes back", async ({ page, lab }) => {
  await lab.drop(plan("PostgreSQL: an estimate"));
  await expect(lab.sentence).toContainText(
    "The planner expected 1 row of the Bitmap Heap Scan on flights, and got 342.",
  );
  await expect(lab.card("Findings").getByRole("heading")).toHaveText(["A wrong estimate", "Rows read for nothing"]);
  await expect(lab.card("Findings")).toContainText("CREATE STATISTICS");
  await lab.expectAccessible();
  await expect.poll(() => page.evaluate(() => history.state?.scenario ?? "")).toContain("Bitmap");
  await lab.press("See an estimate mislead a planner");
  await expect(page.getByRole("navigation")).toContainText("Which join goes first?");
  await expect.poll(() => inLink(page.url())).toContain("joinOrders");
  await page.goBack();
  await expect(lab.sentence).toContainText("The planner expected 1 row");
});

test("a healthy query is not faulted", async ({ lab }) => {
  for (const system of ["PostgreSQL", "MySQL"]) {
    await lab.drop(plan(`${system}: a healthy`));
    await expect(lab.sentence).toContainText(`Nothing stands out. ${system} ran it in`);
    await expect(lab.card("Findings").getByRole("heading")).toHaveCount(0);
  }
});

test("a condition leaves the tab only with the tick", async ({ page, lab }) => {
  await lab.drop(plan("MySQL: a filter"));
  await expect(lab.card("The plan")).toContainText("N000XY");
  expect(inLink(await lab.share())).not.toContain("N000XY");
  expect(inLink(page.url())).not.toContain("N000XY");
  await expect(lab.field("the review note")).not.toHaveValue(/N000XY|flights|336,743/);
  expect(String(await lab.download("Save as a file"))).not.toContain("N000XY");
  await expect(lab.dialog).toContainText("Tick the box to save one");
  await page.getByLabel("Include my rows, profiles and file names").check();
  await expect.poll(async () => inLink(await lab.link())).toContain("N000XY");
});

test("a trimmed reply of Pinot's leads to the Trimming page", async ({ page, lab }) => {
  await lab.drop({ "reply.json": '{"resultTable": {"rows": []}, "numDocsScanned": 5, "groupsTrimmed": true}' });
  await expect(lab.sentence).toContainText("Pinot threw groups away");
  await lab.press("See how trimming loses a winner");
  await expect(page.getByRole("navigation")).toContainText("Which groups may a server throw away?");
});

test("of 2,000 operators, the slow one is in view and the rest on request", async ({ lab }) => {
  const scan = (number, ms) => `  ->  Seq Scan on part_${number} (actual time=0..${ms} rows=1 loops=1)`;
  const parts = Array.from({ length: 1999 }, (_, number) => scan(number, number === 1500 ? 9000 : 0.1));
  await lab.drop({ "plan.txt": ["Append (actual time=0..9300 rows=1999 loops=1)", ...parts].join("\n") });
  await expect(lab.sentence).toContainText("The Seq Scan on part_1500 took 97% of the time.");
  await expect(lab.card("The plan").getByRole("row")).toHaveText([
    /Operator/,
    /Append/,
    /1,500 more/,
    /part_1500/,
    /498 more/,
  ]);
  await lab.press("Show all 2,000 operators");
  await expect(lab.card("The plan").locator("tbody tr")).toHaveCount(2000);
});

/** A compact theta sketch that holds exactly these hashes. */
function sketchOf(hashes) {
  const bytes = Buffer.alloc(16 + 8 * hashes.length);
  bytes.set([2, 3, 3, 0, 0, 0x1a, 0xcc, 0x93]);
  bytes.writeUInt32LE(hashes.length, 8);
  hashes.forEach((hash, place) => bytes.writeBigUInt64LE(BigInt(hash) << 40n, 16 + 8 * place));
  return bytes.toString("base64");
}

test("dropped sketches are measured, outlive a reload, and stay out of a link", async ({ page, lab }) => {
  // Each segment shares half of its 20 values with the one before.
  const values = (segment) => Array.from({ length: 20 }, (_, place) => 1 + 10 * segment + place);
  const rows = Array.from({ length: 30 }, (_, segment) => `secret_${segment},500,${sketchOf(values(segment))}`);
  await lab.drop({ "reply.csv": ["$segmentName,count(*),sketch", ...rows].join("\n") });
  await expect(lab.card("How the table's values grow")).toContainText("All 30 segments hold 310 values");
  await lab.type("Flush threshold", "5");
  await lab.type("LIMIT", "110");
  await expect(lab.sentence).toContainText("after 10 of 30 segments");
  await lab.expectAccessible();
  await page.reload();
  await expect(lab.sentence).toContainText("after 10 of 30 segments");
  await lab.press("Your files");
  await expect(lab.dialog).toContainText("sketches of 30 segments");
  await expect(lab.dialog.getByRole("table")).toHaveCount(0);
  await lab.press("Measure its table");
  await expect(lab.dialog).toHaveCount(0);
  expect(inLink(await lab.share())).not.toContain("secret");
  await page.keyboard.press("Escape");
  await lab.press("Query");
  await expect(lab.card("Tables and examples")).toContainText("reply sketches, not rows");
});

test("the guard's tools say what they are for, and invent no memory for a profile", async ({ lab }) => {
  await lab.press("Profile");
  await lab.press("Compare designs");
  await expect(lab.card("Compare designs")).toContainText("9,806,815");
  await expect(lab.card("Compare designs")).not.toContainText("0 B");
  await expect(lab.card("Compare designs").locator("..")).toContainText("A join guard cancels a query");
});
