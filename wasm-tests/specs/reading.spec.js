// Your files in the browser: the reader's choices are shown, and can be changed.
import { rmSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "./lab.js";

const chosen = (select) => select.locator("option:checked");

test("the preview shows each choice, and lets it be changed", async ({ lab }) => {
  await lab.drop({
    "bare.csv": "1,2\n3,4\n",
    "spark.csv": 'n,s\n1,"say \\"hi\\", twice"\n',
    "r.tsv": "a\tb\nfirst\t1\t2\n",
    "api.json": '{"few": [{"a": 1}], "many": [{"a": 2}, {"a": 3}]}',
    "rates.csv": "rate\n12%\n7%\n",
  });
  const [bare, spark, r, api, rates] = ["bare", "spark", "r", "api", "rates"].map((name) =>
    lab.dialog.getByRole("region", { name: `Table ${name}`, exact: true }),
  );
  const enter = (field, text) => field.fill(text).then(() => field.press("Enter"));

  await expect(bare).toContainText("2 rows");
  await expect(bare.getByLabel("Header line")).toHaveAttribute("placeholder", "Found: 0");
  await enter(bare.getByLabel("Header line"), "1");
  await expect(bare).toContainText("1 row in");

  await expect(chosen(spark.getByLabel("Quotes"))).toHaveText(/Found: Backslash/);
  await expect(spark).toContainText('say "hi", twice');

  await expect(chosen(r.getByLabel("The unnamed column"))).toHaveText("Found: The first");
  await r.getByLabel("The unnamed column").selectOption("The last");
  await expect(r.getByLabel("Type of column_3")).toHaveValue("LONG");

  await expect(api.getByLabel("Rows in the JSON")).toHaveAttribute("placeholder", "Found: .many");
  await enter(api.getByLabel("Rows in the JSON"), ".few");
  await expect(api).toContainText("1 row in");

  await expect(rates).toContainText("sorts as text");
  await rates.getByLabel("Type of rate").selectOption("DOUBLE");
  await expect(rates.getByRole("cell", { name: "12", exact: true })).toBeVisible();
});

test("a column of dates is a DATE, and a spreadsheet's days can be made one", async ({ lab }) => {
  await lab.drop({ "t.csv": "due,sold\n2024-01-31,45383\n" });
  const table = lab.card("Table t");
  await expect(table.getByLabel("Type of due")).toHaveValue("DATE");
  await expect(table.getByRole("cell", { name: "2024-01-31", exact: true })).toBeVisible();
  await table.getByLabel("Type of sold").selectOption("DATE");
  await expect(table.getByRole("cell", { name: "2024-04-01", exact: true })).toBeVisible();
});

test("a file that has gone since it was chosen is refused for that reason", async ({ lab }, testInfo) => {
  const path = testInfo.outputPath("gone.csv");
  writeFileSync(path, "n\n1\n2\n");
  await lab.press("Bring your query");
  await lab.pickFiles("Choose files", path);
  const table = lab.card("Table gone");
  await expect(table).toContainText("2 rows");
  rmSync(path);
  await table.getByLabel("Type of n").selectOption("STRING");
  await expect(table).toContainText("gone.csv cannot be read: it has been changed or removed since it was chosen.");
});

test("gzip of several members is read whole", async ({ lab }) => {
  await lab.drop({ "t.csv.gz": Buffer.concat(["n\n1\n", "2\n3\n", ""].map((text) => gzipSync(text))) });
  await expect(lab.card("Table t")).toContainText("3 rows");
});

test("a worker that the browser ends without a word is replaced once a run is cancelled", async ({ page, lab }) => {
  await page.addInitScript(() => {
    window.workers = [];
    window.Worker = class extends Worker {
      constructor(...given) {
        super(...given);
        window.workers.push(this);
      }
    };
  });
  await page.reload();
  await lab.settled();
  await page.evaluate(() => window.workers.forEach((worker) => worker.terminate()));
  await page.locator("nav .asked").click();
  await page.locator('nav [data-page="Join guard"]').click();
  await lab.press("Cancel");
  await lab.press("Run again");
  await expect(lab.stage).toContainText("flights");
});
