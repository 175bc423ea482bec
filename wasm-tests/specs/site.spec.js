// The front page, the essays and the manual.
import { existsSync, readFileSync, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "node-html-parser";
import { command, root } from "./cli.js";
import { essayOf, essays } from "../../www/build/essays.js";
import { topicsWith } from "../../www/build/topics.js";
import { expect, fragmentOf, labIn, test } from "./lab.js";

const dist = (...path) => join(root, "dist", ...path);
const pagesIn = (folder) =>
  (folder === "manual" ? readdirSync(join(root, "docs")) : topicsWith("essay.md").map(({ topic }) => `${topic}.md`))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `${folder}/${name.replace("README", "index").replace(".md", ".html")}`);
const ESSAYS = pagesIn("essays");
const read = (path) => parse(readFileSync(dist(path), "utf8"));

test("the front page reads without scripts, within 100 KB and 20 KB for each card", async ({ browser, baseURL }) => {
  const page = await browser.newPage({ javaScriptEnabled: false });
  const paths = [];
  page.on("request", (request) => paths.push(request.url().slice(baseURL.length) || "index.html"));
  await page.goto(baseURL, { waitUntil: "networkidle" });
  await expect(page.getByRole("heading", { level: 1 })).toContainText("You got four");
  await expect(page.getByText("for 6 different airports")).toBeVisible();
  await expect(page.getByRole("img", { name: "BOS and DEN were sent more than once" })).toBeInViewport();
  await expect(page.getByText("Cutoff is a small, real query engine")).toBeInViewport();
  const bytesOf = (paths) => paths.reduce((bytes, path) => bytes + statSync(dist(path)).size, 0);
  const cards = paths.filter((path) => path.endsWith("-card.svg"));
  expect(bytesOf(paths) - bytesOf(cards)).toBeLessThan(100_000);
  expect(bytesOf(cards)).toBeLessThan(20_000 * ESSAYS.length);
  await page.close();
});

test("the front page's figure plays once", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await page.goto("./");
  const hook = page.locator("#hook");
  await expect(hook.getByRole("button", { name: "Pause" })).toBeVisible();
  await expect(hook.getByRole("button", { name: "Replay" })).toBeVisible();
  await page.locator("footer").scrollIntoViewIfNeeded();
  await expect(hook).not.toBeInViewport();
  await hook.scrollIntoViewIfNeeded();
  await page.waitForTimeout(1_000);
  await expect(hook.locator("p.caption")).toContainText("BOS and DEN were sent more than once");
});

test("each essay has a card with its picture, and leads to the next in the cards' order", async ({ page }) => {
  await page.goto("./");
  const cards = page.locator(".essays a");
  await expect(cards).toContainText(essays().map(({ hook }) => hook));
  await expect(cards.first()).toContainText("The life of a query");
  for (const picture of await cards.locator("img").all()) {
    await picture.scrollIntoViewIfNeeded();
    await expect.poll(() => picture.evaluate((image) => image.naturalWidth)).toBeGreaterThan(500);
  }
  const paths = await cards.evaluateAll((all) => all.map((card) => card.getAttribute("href")));
  const next = paths.map((path) => join("essays", read(path).querySelector(".next a").getAttribute("href")));
  expect(next).toEqual([...paths.slice(1), "playground.html"]);
  expect(() => essayOf("new", "---\ntitle: T\ndescription: D\n---")).toThrow("new/essay.md needs hook");
});

test("the first screen is calm, and the parser comes only with the rule's box", async ({ page, requests }) => {
  await page.setViewportSize({ width: 1280, height: 600 });
  await page.goto("./");
  await expect(page.locator("#hook p.caption")).toBeVisible();
  expect(requests.filter((url) => url.endsWith(".wasm"))).toHaveLength(1);
  await page.setViewportSize({ width: 1280, height: 800 });
  await expect.poll(() => requests.filter((url) => url.endsWith(".wasm")).length).toBe(2);
  const isInView = (all) =>
    all.filter((it) => it.checkVisibility() && it.getBoundingClientRect().top < innerHeight).length;
  expect(await page.locator("a, button, input, [role=textbox]").evaluateAll(isInView)).toBeLessThanOrEqual(12);

  const box = page.locator("#better");
  await box.getByRole("button", { name: "Try to break it" }).click();
  await expect(box).toContainText("Broken by 5 rows");
  expect(read("index.html").text).not.toContain("tracked");
  await box.getByRole("textbox").press("ControlOrMeta+a");
  await page.keyboard.type("t");
  await box.getByRole("option", { name: /^tracked/ }).click();
  await page.keyboard.insertText(" >= target");
  await expect(box).toContainText("gets this input right");
  await box.getByRole("button", { name: "Try to break it" }).click();
  await expect(box).toContainText("It survived 5,000 inputs");
});

test("a link to a run opens the playground from the front page's address", async ({ page }) => {
  const scenario = { tables: { a: { sample: "airlines" } }, sql: "SELECT DISTINCT name FROM a" };
  for (const address of ["./", "index.html"]) {
    await page.goto("about:blank");
    await page.goto(address + fragmentOf(scenario));
    await expect(page.locator(".sentence")).toContainText("16 rows");
  }
  await page.goto("./");
  await page.getByRole("link", { name: "Bring your query", exact: true }).click();
  await expect(page.getByRole("dialog")).toContainText("Bring your query");
});

test("the playground opens paused, and links to its essay, its source and the manual", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await page.goto("playground.html");
  const lab = labIn(page);
  for (const tab of ["Distinct", "Join guard", "Windows", "Statistics"]) {
    await lab.press(tab);
    await expect(page.getByRole("button", { name: "Replay" })).toBeVisible();
    const href = (name) => page.getByRole("link", { name, exact: true }).getAttribute("href");
    expect((await page.request.get(await href("Manual"))).ok()).toBe(true);
    expect(await (await page.request.get(await href("Essay"))).text()).toContain(await href("Upstream"));
  }
});

for (const path of ["index.html", ...ESSAYS, "manual/figures.html", "manual/settings.html"]) {
  test(`${path} runs all its figures, and is accessible in both themes and at 360 px`, async ({
    page,
    requests,
    baseURL,
  }) => {
    await page.goto(path);
    for (const figure of await page.locator("cutoff-lab").all()) {
      await figure.scrollIntoViewIfNeeded();
      await expect(figure.locator(".compact[aria-busy=false] .stages svg")).toBeVisible();
    }
    await expect(page.getByRole("alert")).toHaveCount(0);
    await labIn(page).expectAccessible();
    await page.emulateMedia({ colorScheme: "dark" });
    await page.setViewportSize({ width: 360, height: 700 });
    await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    const isClipped = (all) => all.some((block) => block.scrollWidth > block.clientWidth);
    expect(await page.locator(".essay pre").evaluateAll(isClipped)).toBe(false);
    await labIn(page).expectAccessible();
    expect(requests.filter((url) => !url.startsWith(baseURL))).toEqual([]);
  });
}

test("each essay has six to ten figures, and its built page passes the check", () => {
  for (const path of ESSAYS) {
    const figures = read(path).querySelectorAll("cutoff-lab").length;
    expect([path, figures >= 6 && figures <= 10, read(path).text.includes("[[")]).toEqual([path, true, false]);
  }
  expect(command("check", ...ESSAYS.map((path) => dist(path))).stdout).toContain("Every claim holds");
});

test("every page has a title, a description and a picture, and no link within the site is broken", () => {
  const broken = [];
  for (const path of ["index.html", ...ESSAYS, ...pagesIn("manual")]) {
    const page = read(path);
    const content = (selector) => page.querySelector(selector).getAttribute("content");
    expect(page.querySelector("title").text, path).toMatch(/\w.* · Cutoff/);
    expect(content("meta[name=description]").length, path).toBeGreaterThan(20);
    const links = page.querySelectorAll("a").map((link) => link.getAttribute("href"));
    for (const link of [...links, content("meta[property=og:image]")].filter((link) => !link.startsWith("https:"))) {
      const [file, id] = link.split("#");
      const target = file ? join(dirname(path), file) : path;
      const hasId = () => !id || target === "playground.html" || read(target).getElementById(id);
      if (!existsSync(dist(target)) || !hasId()) broken.push(`${path}: ${link}`);
    }
  }
  expect(broken).toEqual([]);
});
