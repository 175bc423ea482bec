// A smoke test in the system's Firefox, and what a browser that is too old is told.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launch } from "puppeteer-core";
import { root } from "./cli.js";
import { expect, test } from "./lab.js";

test("the site, an embed and the single file work in Firefox", async ({ baseURL }) => {
  // Playwright drives only a Firefox of its own making.
  const browser = await launch({ browser: "firefox", executablePath: process.env.FIREFOX });
  try {
    const page = await browser.newPage();
    // Firefox sometimes forgets an element that it has handed to the driver, so only plain values leave the page.
    const textIn = (host, selector) => () =>
      page.evaluate(
        (host, selector) => document.querySelector(host)?.shadowRoot?.querySelector(selector)?.textContent ?? "",
        host,
        selector,
      );
    const click = async (selector) => {
      await expect.poll(textIn("#cutoff", selector)).not.toBe("");
      await page.evaluate(
        (selector) => document.querySelector("#cutoff").shadowRoot.querySelector(selector).click(),
        selector,
      );
    };

    await page.goto(baseURL);
    await expect.poll(textIn("#hook", "p.caption")).toContain("BOS and DEN were sent more than once");
    const scenario = { version: 1, tables: { a: { sample: "airlines" } }, sql: "SELECT DISTINCT name FROM a" };
    await page.evaluate((scenario) => (document.querySelector("#hook").scenario = scenario), scenario);
    await expect.poll(() => page.evaluate(() => document.querySelector("#hook").report?.rowCount)).toBe(16);

    for (const address of [`${baseURL}playground.html`, pathToFileURL(join(root, "dist/cutoff.html")).href]) {
      await page.goto(address);
      await expect.poll(textIn("#cutoff", ".sentence")).toContain("The query returned");
      await click("nav .asked");
      await click('nav [data-page="Join guard"]');
      await expect.poll(textIn("#cutoff", ".sentence")).toContain("guard cancelled");
    }
  } finally {
    await browser.close();
  }
});

test("a browser that is too old is told so, and keeps a figure's still", async ({ page }) => {
  await page.addInitScript(() => (CSS.supports = () => false));
  await page.goto("playground.html");
  await expect(page.getByText("too old. It needs Chrome or Edge 123")).toBeVisible();
  await page.goto("./");
  await expect(page.locator("#hook").getByText("too old")).toBeVisible();
  await expect(page.locator("#hook img")).toBeVisible();
});
