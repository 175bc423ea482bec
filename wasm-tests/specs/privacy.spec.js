// Nothing that Share writes holds a cell of the user's, or a path of their computer, unless they ask for it.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { root } from "./cli.js";
import { expect, inLink, labIn, test } from "./lab.js";

const columns = [
  { name: "who", type: "STRING" },
  { name: "at", type: "LONG" },
];
const rows = [5, 9, 2, 14].map((at, row) => [`Secret${row % 2}`, 777_000 + at]);
const tables = { t: { columns, segments: [rows] } };
const CELLS = /Secret|777,?0/;

const SCENARIOS = {
  "a DISTINCT": { sql: "SELECT DISTINCT who FROM t" },
  "a duplicate key": {
    sql: "SELECT COUNT(*) FROM t JOIN t AS u USING (who)",
    options: { joinRequireUniqueKeys: true },
  },
  "a window": {
    sql: "SELECT who, MAX(at) OVER (PARTITION BY who ORDER BY at) FROM t",
    watermarks: { delay: 1, everyRows: 2 },
  },
  "a window under a DISTINCT": { sql: "SELECT DISTINCT who, MAX(at) OVER (PARTITION BY who ORDER BY at) FROM t" },
};

for (const [what, scenario] of Object.entries(SCENARIOS)) {
  test(`no step of ${what} puts a cell in the link, the note or a snippet`, async ({ page, lab }) => {
    await lab.open({ tables, ...scenario });
    const scrubber = page.getByRole("slider", { name: "Step" });
    for (let step = Number(await scrubber.getAttribute("max")); step >= 0; step--) {
      await scrubber.fill(String(step));
      expect(inLink(await lab.share())).not.toMatch(CELLS);
      expect((await lab.field("the review note").inputValue()).split("](<")[0]).not.toMatch(CELLS);
      await expect(lab.dialog).toContainText("A picture shows values from your rows");
      await lab.press("Embed in a page");
      await expect(lab.field("the snippet")).toHaveValue(/alt="[^"]/);
      expect(/alt="[^"]*/.exec(await lab.field("the snippet").inputValue())[0]).not.toMatch(CELLS);
      await lab.press("Close");
    }
  });
}

test("with the box ticked, the note may quote a cell", async ({ page, lab }) => {
  await lab.open({ tables, ...SCENARIOS["a duplicate key"] });
  await lab.share();
  await page.getByLabel("Include my rows").check();
  await expect(lab.field("the review note")).toHaveValue(/the key \(Secret0\) matches 2 rows/);
});

test("the single file gives a fragment, or a link to where the user says that it is hosted", async ({ page }) => {
  await page.goto(pathToFileURL(join(root, "dist/cutoff.html")).href);
  const lab = labIn(page);
  await lab.type("LIMIT", "5000");
  const fragment = await lab.share();
  expect(fragment).toMatch(/^#1\./);
  await expect(lab.field("the review note")).not.toHaveValue(/file:|cutoff\.html/);
  await lab.field("Where Cutoff is hosted").fill("https://docs.example/cutoff/");
  await lab.field("Where Cutoff is hosted").press("Enter");
  await expect(lab.field("the link")).toHaveValue(`https://docs.example/cutoff/${fragment}`);

  await lab.press("Close");
  await lab.type("LIMIT", "60");
  await lab.drop({ pasted: fragment });
  await expect(lab.field("LIMIT")).toHaveValue("5,000");
});
