// An author's way from the Embed dialog to a built site: the copy, the snippet and the check.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { figurePath } from "../../www/build/topics.js";
import { command } from "./cli.js";
import { hosting } from "./host.js";
import { expect, test } from "./lab.js";

const TRIPS = readFileSync(figurePath("trips.json"), "utf8");
const SAID = "The scan stopped after 5 of 6 segments";

function folderOf(files) {
  const folder = test.info().outputPath("site");
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** A compact figure's snippet in one of the dialog's forms, and its pictures by their paths. */
async function fromDialog(lab, form, folder) {
  await lab.open(JSON.parse(TRIPS));
  await lab.press("Share");
  await lab.press("Embed in a page");
  await lab.press("Include my rows");
  await lab.dialog.getByRole("combobox", { name: "Show" }).selectOption("parts");
  await lab.field("Where Cutoff is hosted").fill("cutoff");
  await lab.press(form);
  await expect(lab.dialog.locator("p.caption")).toContainText(SAID);
  const snippet = await lab.field("the snippet").inputValue();
  const pictures = {};
  for (const name of snippet.match(/cutoff-[\w-]+\.svg/g)) {
    pictures[join(folder, name)] = await lab.download(`Save ${name}`);
  }
  return { snippet, pictures };
}

/** Without scripts, a wide screen and a phone each show one still, at about the size that it was drawn at. */
async function expectStillsToFit(browser, url) {
  for (const width of [800, 390]) {
    const page = await browser.newPage({ javaScriptEnabled: false, viewport: { width, height: 800 } });
    await page.goto(url);
    const all = await page
      .locator("cutoff-lab img")
      .evaluateAll((images) =>
        images.map((it) => ({ drawn: it.naturalWidth, ...it.getBoundingClientRect().toJSON() })),
      );
    const shown = all.filter((image) => image.width > 20);
    expect(shown).toHaveLength(1);
    expect(shown[0].right).toBeLessThanOrEqual(width);
    expect(Math.abs(Math.log(shown[0].width / shown[0].drawn))).toBeLessThan(Math.log(1.5));
    await page.close();
  }
}

test("the MkDocs snippet works on a nested page when it is pasted as the dialog says", async ({ lab, browser }) => {
  const { snippet, pictures } = await fromDialog(lab, "MkDocs", "docs/guide");
  const setup = await lab.field("the setup").inputValue();
  const [, , target, ...flags] = (await lab.dialog.getByText("cutoff copy").last().textContent()).split(" ");
  const folder = folderOf({
    ...pictures,
    "mkdocs.yml": `site_name: Handbook\ntheme: {name: mkdocs, highlightjs: false}\nplugins: []\n${setup}\n`,
    "docs/index.md": "# Home\n",
    "docs/guide/trips.json": TRIPS,
    "docs/guide/scans.md": `# Scans\n\n${snippet}\n`,
    "docs/guide/by-hand.md": '# By hand\n\n<cutoff-lab src="../trips.json" parts="result"></cutoff-lab>\n',
  });
  expect(command("copy", join(folder, target), ...flags).status).toBe(0);
  const pages = ["scans", "by-hand"];
  expect(command("check", ...pages.map((name) => join(folder, `docs/guide/${name}.md`))).stdout).toContain("run: 2.");
  execFileSync(process.env.MKDOCS, ["build", "--quiet", "--strict"], { cwd: folder });
  expect(readFileSync(join(folder, "site/index.html"), "utf8")).not.toMatch(/href="cutoff\//);

  await hosting(join(folder, "site"), async (url) => {
    const [reader, missing] = [await browser.newPage({ reducedMotion: "reduce" }), []];
    reader.on("response", (response) => response.status() === 404 && missing.push(response.url()));
    for (const name of pages) {
      await reader.goto(`${url}guide/${name}/`);
      await expect(reader.locator("p.caption")).toContainText(SAID);
    }
    await expect(reader.getByRole("link", { name: "Open in full" })).toHaveAttribute("href", /#1\./);
    await reader.goto(await reader.getByRole("link", { name: "Open in full" }).getAttribute("href"));
    await expect(reader.locator(".sentence")).toContainText("5 of 6 segments");
    // The copy has no front page, essays or manual.
    await expect(reader.locator(`a[href^="${url}"]`)).toHaveCount(0);
    expect(missing).toEqual([]);
    await reader.close();
    await expectStillsToFit(browser, `${url}guide/scans/`);
  });
});

test("the HTML snippet's still fits a phone on a page with no styles", async ({ lab, browser }) => {
  const { snippet, pictures } = await fromDialog(lab, "HTML", ".");
  const folder = folderOf({ ...pictures, "index.html": `<!doctype html><title>Docs</title>${snippet}` });
  await hosting(folder, (url) => expectStillsToFit(browser, url));
});

test("the Docusaurus snippet passes the check, and the dialog asks for the large sample", async ({ lab }) => {
  const { snippet } = await fromDialog(lab, "Docusaurus", "docs");
  await expect(lab.dialog.getByText("cutoff copy").last()).toHaveText("cutoff copy static/cutoff --figures");
  const folder = folderOf({ "docusaurus.config.js": "", "docs/scans.mdx": `# Scans\n\n${snippet}\n` });
  expect(command("check", join(folder, "docs/scans.mdx")).stdout).toContain("run: 1.");

  await lab.press("Close");
  await lab.open({ tables: { f: { sample: "flights" } }, sql: "SELECT DISTINCT origin FROM f" });
  await lab.press("Share");
  await lab.press("Embed in a page");
  await expect(lab.dialog).toContainText("cutoff copy cutoff --figures --sample flights");
});

for (const [config, page, src, said] of [
  [{ "mkdocs.yml": "" }, "docs/a/page.md", "../t.json", "Every claim holds"],
  [{ "mkdocs.yml": "" }, "docs/a/page.md", "t.json", 'write src="../t.json"'],
  [{ "mkdocs.yml": "" }, "docs/a/index.md", "t.json", "Every claim holds"],
  [{ "mkdocs.yml": "" }, "docs/a/page.md", "/handbook/a/t.json", "Every claim holds"],
  [{ "mkdocs.yml": "" }, "docs/a/page.md", "../other.json", "other.json"],
  [{ "mkdocs.yml": "use_directory_urls: false" }, "docs/a/page.md", "t.json", "Every claim holds"],
  [{ "mkdocs.yml": "docs_dir: 'manual' # not docs" }, "docs/a/page.md", "t.json", "Every claim holds"],
  [{ "docusaurus.config.ts": "" }, "docs/a/page.mdx", "/handbook/s.json", "Every claim holds"],
  [{ "docusaurus.config.ts": "" }, "docs/a/page.mdx", "t.json", "Put t.json in static/"],
]) {
  test(`the check follows ${src} from ${page} under ${JSON.stringify(config)}`, () => {
    const figure = `<cutoff-lab src="${src}" parts="result"></cutoff-lab>`;
    const folder = folderOf({ ...config, [page]: figure, "docs/a/t.json": TRIPS, "static/s.json": TRIPS });
    expect(command("check", join(folder, page)).stdout).toContain(said);
  });
}

test("a copy for figures has no pages, and the large sample only on request", () => {
  const folder = test.info().outputPath("copy");
  const held = (pattern) => readdirSync(folder, { recursive: true }).filter((path) => pattern.test(path));
  expect(command("copy", folder, "--figures", "--sample", "flihgts").stderr).toContain('no sample "flihgts"');
  expect(existsSync(folder)).toBe(false);

  expect(command("copy", folder, "--figures").stdout).toContain("add --sample flights");
  expect(held(/\.(html|md|png)$/).sort()).toEqual(["embed.html", "playground.html"]);
  expect(held(/samples.flights-january/)).not.toEqual([]);
  expect(held(/samples.flights(?!-)/)).toEqual([]);
  command("copy", folder, "--figures", "--sample", "flights");
  expect(held(/samples.flights(?!-)/)).not.toEqual([]);

  command("copy", folder);
  expect(held(/^index\.html$|\.md$/)).toEqual(["index.html"]);
});
