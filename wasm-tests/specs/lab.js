import { deflateRawSync, inflateRawSync } from "node:zlib";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";

/** The fragment of a link to a scenario. */
export const fragmentOf = (scenario) =>
  `#1.${deflateRawSync(JSON.stringify({ version: 1, ...scenario })).toString("base64url")}`;

/** The JSON that a link holds. */
export const inLink = (link) => String(inflateRawSync(Buffer.from(link.split("#1.")[1], "base64url")));

/** A file as a picker takes it. */
export const fileOf = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

/** The pages, in the order of the navigation. */
export const PAGES = ["Query", "Profile", "Distinct", "Join guard", "Windows", "Statistics", "Join order", "Trimming"];

const EDITORS = ["SQL", "Stop when", "Flush when", "Cancel when", "Set a timer at", "Send a group if"];

/** The playground in `page`, as a user meets it. */
export function labIn(page) {
  const settled = () => expect(page.locator("main[aria-busy=false]:not(:has([aria-busy=true]))")).toBeAttached();
  const press = async (name, within = page) => {
    if (within === page && PAGES.includes(name)) {
      await page.locator("nav .asked").click();
      await page.locator(`nav [data-page="${name}"]`).click();
    } else await within.getByRole("button", { name, exact: true }).click();
    if (name === "Query this table") await expect(page.getByRole("dialog")).toHaveCount(0);
    await settled();
  };
  const field = (name) => page.getByRole("textbox", { name, exact: true });
  /** The link in Share. Its field is emptied whenever the link is being made again. */
  const link = async () => {
    let text = "";
    await expect.poll(async () => (text = await field("the link").inputValue())).toMatch(/#1\./);
    return text;
  };
  return {
    link,
    settled,
    press,
    field,
    sentence: page.locator(".sentence"),
    /** What the guard makes of a profile. */
    verdict: page.locator(".verdict-told"),
    tools: page.getByRole("group", { name: "Tools" }).locator("button[aria-pressed]"),
    rows: page.getByRole("group", { name: "Result rows" }),
    stage: page.getByRole("region", { name: "Stage", exact: true }),
    dialog: page.getByRole("dialog"),
    card: (name) => page.getByRole("region", { name }),
    async unfold(title) {
      const summary = page.locator("summary", { hasText: title }).first();
      if (!(await summary.evaluate((summary) => summary.parentElement.open))) await summary.click();
    },
    /** Unfolds the comparison of designs, on a page that shows only the first few. */
    async showAllDesigns() {
      await page.getByRole("button", { name: /^Show all \d+ designs/ }).click();
    },
    choose: (group, name) => press(name, page.getByRole("group", { name: group, exact: true })),
    /** A node of the plan, by the start of its title. */
    node: (title) =>
      page.getByRole("region", { name: "The plan" }).getByRole("button", { name: new RegExp(`^${title}`) }),
    async type(name, text) {
      if (EDITORS.includes(name))
        await field(name)
          .press("ControlOrMeta+a")
          .then(() => page.keyboard.insertText(text));
      else await field(name).fill(text);
      await settled();
    },
    /** Opens Share, and returns its link. */
    async share() {
      await press("Share");
      return link();
    },
    /** Opens a scenario on the site, as following a link to it does. */
    async open(scenario) {
      const fragment = fragmentOf(scenario);
      await page.evaluate((fragment) => (location.hash = fragment), fragment);
      // The page writes its own address once it has taken the link's.
      await expect.poll(() => page.url().endsWith(fragment)).toBe(false);
      await settled();
    },
    async pick(name, label) {
      await page.getByRole("combobox", { name, exact: true }).selectOption({ label });
      await settled();
    },
    /** Drops files, given by name as text or bytes. */
    async drop(files) {
      const contents = Object.entries(files).map(([name, bytes]) => [name, [...Buffer.from(bytes)]]);
      const dataTransfer = await page.evaluateHandle((contents) => {
        const transfer = new DataTransfer();
        contents.forEach(([name, bytes]) => transfer.items.add(new File([new Uint8Array(bytes)], name)));
        return transfer;
      }, contents);
      await page.dispatchEvent("body", "drop", { dataTransfer });
    },
    async pickFiles(button, files) {
      const chooser = page.waitForEvent("filechooser");
      await page.getByRole("button", { name: button, exact: true }).click();
      await (await chooser).setFiles(files);
    },
    /** The bytes that a button downloads. */
    async download(name) {
      const started = page.waitForEvent("download");
      await page.getByRole("button", { name, exact: true }).click();
      return Buffer.concat(await (await (await started).createReadStream()).toArray());
    },
    async expectAccessible() {
      await expect(page.locator(".stale")).toHaveCount(0);
      // Preloading would have axe fetch style sheets in a way that the policy logs.
      const { violations } = await new AxeBuilder({ page }).options({ preload: false }).analyze();
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
    },
  };
}

export const test = base.extend({
  /** The addresses that were asked for. A test that uses it also fails on any console message. */
  requests: async ({ page }, use) => {
    const [noise, requests] = [[], []];
    page.on("console", (message) => noise.push(message.text()));
    page.on("pageerror", (error) => noise.push(error.message));
    page.context().on("request", (request) => requests.push(request.url()));
    await use(requests);
    expect(noise).toEqual([]);
  },
  /** The site, on its Distinct page. A test that uses it also fails on a request to anywhere else. */
  lab: async ({ page, baseURL, requests }, use) => {
    const response = await page.goto("playground.html");
    expect(response.headers()["content-security-policy"]).toContain("default-src 'none'");
    const lab = labIn(page);
    await lab.settled();
    await lab.press("Distinct");
    await expect.poll(() => page.url().includes("#1.") && inLink(page.url())).toContain('"page":"distinct"');
    await page.locator(".app").focus();
    await use({ ...lab, requests });
    const isOwn = (url) => url.startsWith(baseURL) || url.startsWith(`blob:${new URL(baseURL).origin}/`);
    expect(requests.filter((url) => !isOwn(url))).toEqual([]);
  },
  /** Opens a link in a new browser profile. */
  visit: async ({ browser, contextOptions }, use) => {
    const contexts = [];
    await use(async (link) => {
      contexts.push(await browser.newContext(contextOptions));
      const page = await contexts.at(-1).newPage();
      await page.goto(link);
      await labIn(page).settled();
      return { ...labIn(page), page };
    });
    await Promise.all(contexts.map((context) => context.close()));
  },
});

export { expect };
