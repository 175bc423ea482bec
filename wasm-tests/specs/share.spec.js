// Links, scenario files and exports.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { deflateRawSync } from "node:zlib";
import { root, runScenario } from "./cli.js";
import { expect, inLink, test } from "./lab.js";

const step = (page) => page.getByRole("slider", { name: "Step" });

test("a link opens in a new profile on the same page, step and numbers, with run A", async ({ page, lab, visit }) => {
  await lab.press("Join guard");
  await lab.press("Pin as A");
  await lab.type("Ratio", "40");
  await step(page).fill("57");
  const link = await lab.share();
  await lab.expectAccessible();
  await expect(page).toHaveURL(link);
  const other = await visit(link);
  await expect(step(other.page)).toHaveValue("57");
  await expect(other.stage).toHaveText(await lab.stage.textContent());
  await expect(other.card("Compare A/B")).toHaveText(await lab.card("Compare A/B").textContent());
});

test("Reload, Back and Forward lose nothing", async ({ page, lab }) => {
  const written = (text) =>
    expect.poll(() => page.url().includes("#1.") && inLink(page.url())).toEqual(expect.stringContaining(text));
  await lab.type("LIMIT", "5000");
  await step(page).fill("7");
  await written('"moment":{"node":2,"event":7}');
  const sentence = await lab.sentence.textContent();
  await lab.press("Windows");
  await lab.type("Delay, ms", "19");
  await written('"delay":19');
  await page.reload();
  await expect(lab.field("Delay, ms")).toHaveValue("19");
  await page.goBack();
  await expect(lab.sentence).toHaveText(sentence);
  await expect(lab.field("LIMIT")).toHaveValue("5,000");
  await page.goForward();
  await expect(lab.field("Delay, ms")).toHaveValue("19");
});

test("a link carries a fingerprint, and the user's rows only when they ask", async ({ page, lab, visit }) => {
  const file = (text) => ({ name: "mine.csv", mimeType: "text/csv", buffer: Buffer.from(text) });
  const text = "who\nsecret-one\nsecret-two\nsecret-one\n";
  await lab.press("Query");
  await lab.drop({ "mine.csv": text });
  await lab.press("Query this table");
  await expect(lab.rows).toContainText("secret-two");
  const link = await lab.share();
  expect(Object.keys(JSON.parse(inLink(link)))).not.toContain("data");
  expect(inLink(link) + inLink(page.url())).not.toContain("secret");
  const other = await visit(link);
  await other.pickFiles("Choose the file", file(`${text}more\n`));
  await expect(other.page.getByRole("alert").first()).toContainText(/not the|differs|fingerprint/);
  await other.pickFiles("Choose the file", file(text));
  await expect(other.rows).toContainText("secret-two");

  await page.getByLabel("Include my rows").check();
  await expect(lab.field("the link")).not.toHaveValue(new RegExp(`^$|${link.split("#")[1]}`));
  await expect((await visit(await lab.field("the link").inputValue())).rows).toContainText("secret-two");
  expect(runScenario(String(await lab.download("Save as a file"))).report.rowCount).toBe(3);
  await page.reload();
  await expect(lab.rows).toContainText("secret-two");
});

test("a link that was begun with rows is not shown once the box is unticked again", async ({ page, lab }) => {
  await lab.drop({ "mine.csv": `n\n${Array.from({ length: 20_000 }, (_, row) => row * 7_919).join("\n")}` });
  await lab.press("Query this table");
  const link = await lab.share();
  // Saving with rows takes the same path as the overtaken link and begins after it, so that has arrived by then.
  const saved = page.waitForEvent("download");
  await page.getByLabel("Include my rows").evaluate((box) => {
    box.click();
    [...box.closest("dialog").querySelectorAll("button")]
      .find((button) => button.innerText === "Save as a file")
      .click();
    box.click();
  });
  await saved;
  await page.evaluate(() => new Promise((resolve) => requestIdleCallback(resolve)));
  await expect(lab.field("the link")).toHaveValue(link);
});

test("two files of one name are both kept", async ({ page, lab, visit }) => {
  await lab.drop({ "d.csv": "v\n1\n2\n" });
  await lab.drop({ "d.csv": "v\n3\n" });
  await lab.press("Combine 2 as segments", lab.card("Table d_2"));
  await expect(page.getByRole("button", { name: "Query this table" })).toHaveCount(1);
  await lab.press("Query this table");
  const link = await lab.share();
  await page.getByLabel("Include my rows").check();
  await expect(lab.field("the link")).not.toHaveValue(new RegExp(`^$|${link.split("#")[1]}`));
  await expect((await visit(await lab.field("the link").inputValue())).stage).toContainText("of 3 docs scanned");
});

test("an embed of the user's file offers to include its rows", async ({ page, lab }) => {
  await lab.drop({ "mine.csv": "who\none\ntwo\none\n" });
  await lab.press("Query this table");
  for (const name of ["Share", "Embed in a page", "Include my rows"]) {
    await page.getByRole("button", { name, exact: true }).click();
  }
  await expect(lab.dialog).toContainText("of 3 docs scanned");
});

test("a cut-off, newer or oversized link says so, and the page still works", async ({ page, lab }) => {
  const link = await lab.share();
  const packed = (text) => `#1.${deflateRawSync(text).toString("base64url")}`;
  for (const [address, words] of [
    [link.slice(0, -20), "cut off"],
    [link.replace("#1.", "#2."), "newer Cutoff"],
    [packed('{"version": 2}'), "version 2"],
    [packed(" ".repeat(2 ** 21)), "1 MiB"],
  ]) {
    await page.goto("about:blank");
    await page.goto(address);
    await expect(page.getByRole("alert")).toContainText(words);
    await expect(lab.sentence).toContainText("16 of 31 segments");
  }
});

test("the stage is exported as SVG and PNG, a sweep as CSV, and the run as a note", async ({ page, lab }) => {
  const link = await lab.share();
  const note = await lab.field("the review note").inputValue();
  [link, "16 of 31 segments", "streamingDistinctFlushThreshold", "14,930"].forEach((part) =>
    expect(note).toContain(part),
  );
  const [name] = (await lab.dialog.getByRole("button", { name: "as SVG" }).first().getAttribute("aria-label")).split(
    " as ",
  );
  const svg = String(await lab.download(`${name} as SVG`));
  const text = await page.evaluate(
    (svg) => new DOMParser().parseFromString(svg, "text/xml").documentElement.textContent,
    svg.replace(/ style="[^"]*"/g, ""),
  );
  expect(text).toContain("14,930");
  expect(text).not.toContain("error");
  const png = await lab.download(`${name} as PNG`);
  expect(String(png.subarray(1, 4))).toBe("PNG");
  expect(png.readUInt32BE(16)).toBeGreaterThan(1_000);
  await lab.press("Close");
  await lab.press("Sweep a setting");
  await lab.press("Run the sweep");
  await expect(lab.card("Sweep a setting").getByRole("progressbar")).toHaveCount(0);
  expect(String(await lab.download("Download the sweep as CSV"))).toMatch(/8000,.*11280/);
});

const stored = join(root, "wasm-tests/stored");
for (const version of readdirSync(stored).filter((name) => name.endsWith(".json"))) {
  for (const { about, link, file, shows, showsAtTheEnd } of JSON.parse(readFileSync(join(stored, version), "utf8"))) {
    test(`${version}: ${about} still opens`, async ({ page, lab }) => {
      await (link ? page.goto(link) : lab.drop({ "stored.json": JSON.stringify(file) }));
      for (const text of shows) await expect(page.locator("main")).toContainText(text);
      for (const text of showsAtTheEnd ?? []) {
        await step(page).press("End");
        await expect(lab.sentence).toContainText(text);
      }
      await expect(page.getByRole("alert")).toHaveText([]);
    });
  }
}
