// <cutoff-lab> and the frame, on sites of an author's own.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { example, root } from "./cli.js";
import { SCRIPT, hosting, site } from "./host.js";
import { expect, labIn, test } from "./lab.js";

const article = (body) => ({
  "index.html": `<!doctype html><html lang="en"><title>Docs</title><link rel="stylesheet" href="own.css">${body}`,
  "own.css": "p { color: rgb(200, 0, 0); margin-bottom: 1500px } button { display: none }",
});

test("the element in the docs works as it is written", async ({ page }) => {
  await hosting(site(article(example("embedding.md", "html"))), async (url) => {
    await page.goto(url);
    await expect(page.locator(".sentence")).toContainText("16 of 31 segments");
    await page.getByRole("textbox", { name: "LIMIT" }).fill("5000");
    await expect(page.locator(".sentence")).toContainText("full 5,000 rows");
  });
});

test("ten embeds share one download, start near the viewport, and leave the host alone", async ({ page, requests }) => {
  const embeds = '<cutoff-lab src="distinct/january.json">Picture</cutoff-lab><p class="own">Text</p>'.repeat(10);
  await hosting(site(article(`${SCRIPT}<p class="own">First</p>${embeds}`)), async (url) => {
    await page.goto(url, { waitUntil: "networkidle" });
    expect(requests.filter((url) => url.endsWith(".wasm"))).toEqual([]);
    for (const embed of await page.locator("cutoff-lab").all()) {
      await expect(embed.locator(".sentence")).toHaveCount(0);
      await embed.evaluate((element) => element.scrollIntoView());
      await expect(embed.locator(".sentence")).toContainText("16 of 31 segments");
      await expect(embed.getByRole("button", { name: "Replay" })).toBeVisible();
    }
    const large = requests.filter((url) => /\.(wasm|table)$/.test(url));
    // The engine, the parser for the scenario's SQL, and the sample's head with its two columns.
    expect(large).toHaveLength(5);
    // One runs every embed, and the other is the parser's.
    await expect.poll(() => page.workers().length).toBe(2);
    await expect(page.locator(".own").first()).toHaveCSS("color", "rgb(200, 0, 0)");
    await expect(page.locator(".sentence").first()).not.toHaveCSS("color", "rgb(200, 0, 0)");
    expect(await page.evaluate(() => [document.activeElement.tagName, location.href])).toEqual(["BODY", url]);
    await page
      .locator("cutoff-lab")
      .last()
      .evaluate((element) => element.remove());
    await expect.poll(() => page.workers().length).toBe(0);
  });
});

test("the host sets the scenario, seeks and hears decisions, and the full page keeps the state", async ({
  page,
  requests,
  visit,
}) => {
  const body = `${SCRIPT}<cutoff-lab src="distinct/january.json" controls="limit" step="start" theme="dark"></cutoff-lab>`;
  await hosting(site(article(body)), async (url) => {
    const [lab, embed] = [labIn(page), page.locator("cutoff-lab")];
    const next = (type, script) =>
      embed.evaluate(
        (element, [type, { step, scenario }]) => {
          const heard = new Promise((resolve) => document.addEventListener(type, ({ detail }) => resolve(detail)));
          if (scenario) element.scenario = scenario;
          else element.seek(step);
          return heard;
        },
        [type, script],
      );
    await page.goto(url);
    await expect(lab.sentence).toContainText("The query wants 8,000");
    await lab.expectAccessible();
    expect(await next("cutoff-decision", { step: 25 })).toMatchObject({
      step: 25,
      text: expect.stringContaining("Flush 8"),
    });
    await lab.field("LIMIT").fill("3000");
    await expect(lab.sentence).toContainText("full 3,000 rows");
    await expect(async () => {
      const full = await visit(await page.getByRole("link", { name: "Open in full" }).getAttribute("href"));
      expect(await full.sentence.textContent()).toBe(await lab.sentence.textContent());
    }).toPass();
    const scenario = { version: 1, tables: { a: { sample: "airlines" } }, sql: "SELECT DISTINCT name FROM a" };
    expect(await next("cutoff-ready", { scenario })).toMatchObject({ step: 0 });
    await expect(lab.stage).toContainText("of 16 docs");
    expect((await next("cutoff-error", { scenario: { ...scenario, sevrers: 2 } })).message).toContain("sevrers");
    expect(requests.filter((other) => !other.startsWith(url))).toEqual([]);
  });
});

test.describe("with motion", () => {
  test.use({ contextOptions: { reducedMotion: "no-preference" } });

  test("autoplay rests while the embed is off screen", async ({ page }) => {
    await hosting(
      site(article(`${SCRIPT}<cutoff-lab src="join/weather-wrong.json" autoplay></cutoff-lab><p>A</p><p>B</p>`)),
      async (url) => {
        await page.goto(url);
        const step = async () => Number(await page.getByRole("slider", { name: "Step" }).inputValue());
        await expect.poll(step).toBeGreaterThan(5);
        await page.evaluate(() => scrollTo(0, 3_000));
        await expect.poll(() => page.workers().length).toBe(0);
        const rested = await step();
        await page.waitForTimeout(500);
        expect(await step()).toBe(rested);
        await page.evaluate(() => scrollTo(0, 0));
        await expect.poll(step).toBeGreaterThan(rested);
      },
    );
  });
});

test("the dialog's snippets make three working embeds in a MkDocs site", async ({ page, lab, browser }) => {
  const files = { "mkdocs.yml": "site_name: Handbook\ntheme: {name: mkdocs, highlightjs: false}\nplugins: []\n" };
  const snippets = [];
  for (const [tab, form] of [
    ["Distinct", "HTML"],
    ["Join guard", "HTML"],
    ["Windows", "Frame"],
    ["Statistics", "Linked image"],
  ]) {
    await lab.press(tab);
    await lab.press("Share");
    await lab.press("Embed in a page");
    await expect(lab.dialog.locator(".sentence")).toHaveText(await page.locator("main .sentence").textContent());
    if (tab === "Distinct") await lab.dialog.getByRole("checkbox", { name: "LIMIT", exact: true }).check();
    await lab.field("Where Cutoff is hosted").fill("cutoff");
    await lab.press(form);
    snippets.push(await lab.field("the snippet").inputValue());
    for (const picture of snippets.at(-1).match(/cutoff-[\w-]+\.svg/g) ?? []) {
      files[`docs/${picture}`] = await lab.download(`Save ${picture}`);
    }
    await lab.press("Close");
  }
  const folder = site({ ...files, "docs/index.md": `# Engines\n\n${snippets.join("\n\n")}\n` }, "docs");
  execFileSync(process.env.MKDOCS, ["build", "--quiet"], { cwd: folder });
  await hosting(join(folder, "site"), async (url) => {
    const reader = await browser.newPage({ viewport: { width: 1280, height: 3_000 } });
    await reader.goto(url);
    await expect(reader.locator("cutoff-lab .sentence")).toContainText(["16 of 31 segments", "guard cancelled"]);
    await reader.getByRole("textbox", { name: "LIMIT" }).fill("3000");
    await expect(reader.locator(".sentence").first()).toContainText("full 3,000 rows");
    const frame = reader.locator("iframe");
    await expect(frame.contentFrame().locator(".sentence")).toContainText("version 1 fired 35 timers");
    await expect(frame.contentFrame().getByRole("link", { name: "Open in full" })).toBeInViewport();
    await reader.getByRole("link", { name: "count for flights" }).click();
    await expect(reader.locator(".sentence")).toContainText("flights is 22,540 rows");
    await reader.close();

    const plain = await browser.newPage({ javaScriptEnabled: false });
    await plain.goto(url);
    expect((await plain.getByRole("img", { name: "16 of 31 segments" }).boundingBox()).height).toBeGreaterThan(100);
    await plain.close();
  });
});

test("the single file works from disk with the network off", async ({ page, context, requests }) => {
  await context.setOffline(true);
  await page.goto(pathToFileURL(join(root, "dist/cutoff.html")).href);
  const lab = labIn(page);
  await expect(lab.sentence).toContainText("skipped 21 of 31 segments");
  await lab.press("Join guard");
  await lab.press("take the lesson");
  await expect(page.getByRole("region", { name: "Lesson" })).toContainText("Checked against this run.");
  await lab.press("Query");
  await lab.drop({ "t.csv": "v\n1\n1\n2\n" });
  await lab.press("Query this table");
  await lab.type("SQL", "SELECT DISTINCT v FROM t");
  await expect(lab.sentence).toContainText("returned 2 rows");
  expect(requests.filter((url) => !/^(file|blob|data):/.test(url))).toEqual([]);
});
