// Compact figures on an author's own page, and the commands that draw and check them.
import { join } from "node:path";
import { figurePath } from "../../www/build/topics.js";
import { command, inFolder } from "./cli.js";
import { SCRIPT, hosting, site } from "./host.js";
import { expect, labIn, test } from "./lab.js";

const scenarioAt = (name) => figurePath(`${name}.json`);
const figure = (name, attributes, still = "") =>
  `<cutoff-lab id="${name}" src="cutoff/figures/${name}.json" ${attributes}>${still}</cutoff-lab>`;
const MECHANISMS = ["trips", "orders-by-city", "taxis", "sales-hybrid"];
const FOUR = MECHANISMS.map((name) =>
  figure(name, `parts="input ${name.startsWith("sales") ? "" : "state"} result"`),
).join("");

const STYLE = `
  body { max-width: 700px; margin: 0 auto; font-family: serif; color: var(--cutoff-text); background: var(--cutoff-background);
    --cutoff-text: rgb(40, 20, 0); --cutoff-background: rgb(255, 250, 235); --cutoff-accent: rgb(140, 30, 90) }
  [data-md-color-scheme=slate], [data-theme=dark] body {
    --cutoff-text: rgb(240, 235, 220); --cutoff-background: rgb(25, 30, 25); --cutoff-accent: rgb(255, 170, 210) }`;

/** Opens a page of the author's that has this body. */
const onPage = (page, body, use, files = {}) => {
  const html = `<!doctype html><html lang="en"><title>Docs</title><link rel="stylesheet" href="own.css">${SCRIPT}${body}`;
  return hosting(site({ "index.html": html, "own.css": STYLE, ...files }), (url) => page.goto(url).then(use));
};

test("a figure of each mechanism is small, in the host's colours and font, and accessible", async ({
  page,
  requests,
}) => {
  await page.setViewportSize({ width: 900, height: 1_500 });
  await onPage(page, FOUR, async () => {
    await expect(page.locator("p.caption:visible")).toHaveCount(4);
    for (const element of await page.locator("cutoff-lab").all()) {
      const { width, height } = await element.boundingBox();
      expect([width, height <= 340]).toEqual([700, true]);
      await expect(element.locator(".pill").first()).toBeAttached();
      await expect(element.locator("p.caption")).toHaveCSS("font-family", "serif");
      await expect(element.getByRole("button", { name: "Replay" })).toHaveCSS("background-color", "rgb(140, 30, 90)");
    }
    expect(page.workers()).toHaveLength(1);
    expect(requests.filter((url) => url.endsWith(".wasm"))).toHaveLength(1);
    await labIn(page).expectAccessible();

    const app = page.locator(".app").first();
    for (const [element, name, dark, light] of [
      ["body", "data-md-color-scheme", "slate", "default"],
      ["html", "data-theme", "dark", "light"],
    ]) {
      const turn = (value) => page.locator(element).evaluate((it, pair) => it.setAttribute(...pair), [name, value]);
      await turn(dark);
      await expect(app).toHaveCSS("color-scheme", "dark");
      await expect(app).toHaveCSS("color", "rgb(240, 235, 220)");
      await labIn(page).expectAccessible();
      await turn(light);
      await expect(app).toHaveCSS("color-scheme", "light");
      await page.locator(element).evaluate((it, name) => it.removeAttribute(name), name);
    }
    await page.setViewportSize({ width: 360, height: 2_400 });
    await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    await labIn(page).expectAccessible();
  });
});

for (const name of MECHANISMS) {
  test(`by keyboard, stepping back through ${name} shows just what stepping on did`, async ({ page }) => {
    await onPage(page, figure(name, 'parts="input state result" step="start"'), async () => {
      const pills = page.locator(".pill");
      const frame = async () => [
        await page.locator(".playback").textContent(),
        await pills.evaluateAll((all) => all.map((it) => it.outerHTML)),
      ];
      await page.getByRole("button", { name: "Play" }).focus();
      const frames = [await frame()];
      // A value that changed its element would be seen to fly in from another's place.
      await pills.evaluateAll((all) => all.forEach((it) => (it.label = it.textContent)));
      const changed = () => pills.evaluateAll((all) => all.filter((it) => it.label !== it.textContent).length);
      while (!(await page.getByRole("button", { name: "Replay" }).isVisible())) {
        await page.keyboard.press("ArrowRight");
        await expect.poll(frame).not.toEqual(frames.at(-1));
        frames.push(await frame());
        expect(await changed()).toBe(0);
      }
      expect(new Set(frames.map(([, drawn]) => drawn.join())).size).toBeGreaterThan(1);
      for (const earlier of frames.reverse().slice(1)) {
        await page.keyboard.press("ArrowLeft");
        await expect.poll(frame).toEqual(earlier);
      }
    });
  });
}

test("from and to bound the steps, and loop repeats them", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await onPage(page, figure("trips", 'parts="input state" from="1" to="2" loop'), async () => {
    const caption = page.locator("p.caption");
    await expect(caption).toContainText("Segment 1 brings");
    await page.getByRole("button", { name: "Step forward" }).click();
    await expect(caption).toContainText("Segment 1 brings");
    await page.getByRole("button", { name: "Replay" }).click();
    for (const said of ["is read", "brings", "is read"]) await expect(caption).toContainText(said);
  });
});

test("a number in the prose shows the report, and changes the run by dragging, typing and keys", async ({ page }) => {
  const prose = `<p>Ask for <cutoff-number for="trips" setting="limit" min="4" max="7" title="Rows">0</cutoff-number> and get
    <cutoff-number id="got" for="trips" field="rowCount">0</cutoff-number>.</p>`;
  await onPage(page, prose + figure("trips", 'parts="result" set="limit=5"'), async () => {
    const [control, got] = [page.getByRole("spinbutton", { name: "Rows" }), page.locator("#got")];
    await expect(got).toHaveText("5");
    await expect(control).toHaveValue("5");
    await control.press("ArrowUp");
    await expect(got).toHaveText("6");
    await control.fill("99");
    await control.press("Enter");
    await expect(page.getByText("At most 7")).toBeVisible();
    await control.fill("7");
    await control.press("Enter");
    await expect(got).toHaveText("7");
    const { x, y } = await control.boundingBox();
    await page.mouse.move(x + 10, y + 5);
    await page.mouse.down();
    await page.mouse.move(x - 35, y + 5, { steps: 4 });
    await page.mouse.up();
    await expect(got).toHaveText("4");
    expect(await page.locator("#trips").evaluate((element) => element.report.rows.flat())).toEqual([
      "ATL",
      "BOS",
      "DEN",
      "LAX",
    ]);
  });
});

test("a still has the live figure's words and height, and comes back in print", async ({ page }) => {
  const stills = MECHANISMS.map((name) => [`${name}.svg`, command("figure", scenarioAt(name)).stdout]);
  const body = MECHANISMS.map((name) =>
    figure(name, 'parts="input state result"', `<img alt="Still" src="${name}.svg">`),
  );
  await page.setViewportSize({ width: 900, height: 1_500 });
  const compare = async () => {
    await expect(page.locator("p.caption:visible")).toHaveCount(4);
    for (const [index, [, svg]] of stills.entries()) {
      const element = page.locator("cutoff-lab").nth(index);
      expect(svg).toContain(`<title>${await element.locator("p.caption").textContent()}</title>`);
      expect((await element.boundingBox()).height).toBeCloseTo(Number(/ height="(.*?)"/.exec(svg)[1]), -0.5);
    }
    await expect(page.getByAltText("Still").first()).toBeHidden();
    await page.emulateMedia({ media: "print" });
    await expect(page.locator("img:visible")).toHaveCount(4);
    await expect(page.locator("p.caption:visible")).toHaveCount(0);
  };
  await onPage(page, body.join(""), compare, Object.fromEntries(stills));
});

test("nothing moves in a still, which would show a light theme's colours on its way to the dark one", async ({
  page,
}) => {
  await page.setContent(command("figure", scenarioAt("taxis")).stdout);
  const durations = (shapes) => [...new Set(shapes.map((shape) => getComputedStyle(shape).transitionDuration))];
  await page.emulateMedia({ reducedMotion: "no-preference" });
  expect(await page.locator(".glide, .pill rect").evaluateAll(durations)).toEqual(["0s"]);
});

test("a value's text stays text in a still", () => {
  const tables = {
    t: { columns: [{ name: "v", type: "STRING" }], segments: [[["<b>"], ["a&"], [null], ["null"], [""]]] },
  };
  const scenario = JSON.stringify({ version: 1, tables, sql: "SELECT DISTINCT v FROM t" });
  const { stdout } = inFolder({ "s.json": scenario }, (folder) => command("figure", join(folder, "s.json")));
  expect([stdout.includes("<b>"), stdout.includes("&#60;b&#62;"), stdout.includes("a&#38;")]).toEqual([
    false,
    true,
    true,
  ]);
  for (const label of [">null<", ">'null'<", ">''<"]) expect(stdout).toContain(label);
});

for (const [words, message] of [
  [["--parts", "table"], "It takes plan, input, state"],
  [["--parts", "sketch"], 'nothing to draw for the part "sketch"'],
  [["--width", "9"], "from 280"],
  [["--colour", "red"], "--colour"],
]) {
  test(`figure ${words.join(" ")} is refused`, () => {
    const { status, stderr } = command("figure", scenarioAt("taxis"), ...words);
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  });
}

test("check passes what is true, and names each thing that is false", () => {
  const element = (claims) =>
    `<cutoff-lab id="f" src="${scenarioAt("trips")}" parts="result" claims="${claims}">\n</cutoff-lab>\n`;
  const number = (text, id = "f") => `\nIt is <cutoff-number for="${id}" field="rowCount">${text}</cutoff-number>.\n`;
  const lesson = { title: "L", steps: [{ say: "It has {rowCount}.", claims: ["{rowCount} > 16"] }] };
  const files = {
    "true.md": `${element("{rowCount} = 6; {status} = complete")}${number(6)}\n\`\`\`html\n${element("{rowCount} = 2")}\`\`\`\n`,
    "false.html": element("{rowCount} = 5") + number(7) + number(6, "g"),
    "lesson.json": JSON.stringify({
      version: 1,
      tables: { a: { sample: "airlines" } },
      sql: "SELECT * FROM a",
      lesson,
    }),
    "none.md": "# No figure",
  };
  inFolder(files, (folder) => {
    const check = (name) => command("check", join(folder, name));
    expect(Object.keys(files).map((name) => check(name).status)).toEqual([0, 1, 1, 1]);
    expect(check("false.html").stdout).toMatch(/"g".*\n.*has 6 and 5.*\n.*as 7, but it is 6/);
    expect(check("lesson.json").stdout).toContain("Step 1: The lesson claims {rowCount} > 16");
  });
});

test("the Embed dialog previews a compact figure, and writes its attributes", async ({ lab }) => {
  await lab.press("Share");
  await lab.press("Embed in a page");
  await lab.dialog.getByRole("combobox", { name: "Show" }).selectOption("parts");
  await lab.dialog.getByRole("checkbox", { name: "The chart" }).check();
  await lab.dialog.getByRole("checkbox", { name: "Repeat" }).check();
  await lab.dialog.getByRole("combobox", { name: "To", exact: true }).selectOption({ label: "Step 2" });
  await expect(lab.field("the snippet")).toHaveValue(/parts="input state result chart".* to="2" loop="true"/);
  await expect(lab.dialog.locator("p.caption")).toContainText("Segment 1 is merged");
  const picture = /cutoff-[\w-]+\.svg/.exec(await lab.field("the snippet").inputValue())[0];
  expect(String(await lab.download(`Save ${picture}`))).toContain("Segment 1");
});

test("the Embed dialog offers only what a query has, and numbers steps as the timeline does", async ({ page, lab }) => {
  const [to, show] = ["To", "Show"].map((name) => lab.dialog.getByRole("combobox", { name, exact: true }));
  const embed = async (sql) => {
    await lab.open({ tables: { f: { sample: "flights-january" } }, sql, view: { page: "query" } });
    await lab.press("Share");
    await lab.press("Embed in a page");
    await expect(lab.field("the snippet")).toHaveValue(/cutoff-lab/);
  };
  await embed("SELECT origin, COUNT(*) FROM f GROUP BY origin");
  await expect(show).toBeVisible();
  await expect(to).toBeHidden();
  await page.keyboard.press("Escape");

  await embed("SELECT DISTINCT dest FROM f WHERE distance > 500");
  await expect(show).toBeVisible();
  const label = await to.getByRole("option").nth(3).textContent();
  expect(label).not.toBe("Step 4");
  await to.selectOption({ label });
  await expect(lab.field("the snippet")).toHaveValue(/ to="4"/);
  await expect(lab.dialog.getByRole("slider", { name: "Step" })).toHaveValue(label.replace("Step ", ""));
});
