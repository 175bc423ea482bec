// What a page says is what its run did.
import fc from "fast-check";
import { run } from "../../dist/index.js";
import { expect, inLink, test } from "./lab.js";

const tables = {
  flights: { sample: "flights-january" },
  departures: { sample: "departures-january" },
  planes: { sample: "planes" },
};
const WINDOW = "MAX(dep_delay) OVER (PARTITION BY tailnum ORDER BY scheduled)";
const SHAPES = {
  distinct: "SELECT DISTINCT tailnum, dest FROM flights",
  join: "SELECT model FROM flights JOIN planes USING (tailnum)",
  windows: `SELECT tailnum, ${WINDOW} FROM departures`,
  query: `SELECT DISTINCT model, ${WINDOW} FROM departures JOIN planes USING (tailnum)`,
};
const variations = fc.record({
  where: fc.constantFrom("", " WHERE origin = 'JFK'", " WHERE dep_delay > 600", " WHERE dep_delay > 1200"),
  limit: fc.constantFrom("", " LIMIT 1", " LIMIT 10", " LIMIT 2000", " LIMIT 3000 OFFSET 2000"),
  servers: fc.constantFrom(1, 1, 3),
  threshold: fc.constantFrom(0, 500),
  ratio: fc.constantFrom(100, 100, 0.5),
  version: fc.constantFrom(1, 2),
  watermarks: fc.constantFrom(undefined, { delay: 10_800_000, everyMs: 60_000 }),
});

const grouped = (number) => number.toLocaleString("en");
/** The text of each label, paragraph and cell within an element, with bars between them. */
const textsOf = async (element) =>
  `|${(await element.locator("text, p, td, .legend span").allTextContents()).join("|")}|`.replace(/\s+/g, " ");

/** A skipped segment is consumed too, but the stage counts it apart from those that were merged. */
function segmentsPhrase(consumed) {
  const withSkipped = (_, skipped) => `${consumed - skipped} merged\\|[^|]*\\|[^|]*\\|${skipped} skipped`;
  const splits = Array.from({ length: consumed + 1 }, withSkipped);
  return new RegExp(`\\|(${consumed} merged|${splits.join("|")})\\|`);
}

/** For each mechanism: its node in the plan, and the phrases that its stage must have. */
const STAGES = {
  distinct: [
    "Distinct",
    ({ distinct, rowCount }) => [
      new RegExp(`\\|${grouped(distinct.numDocsScanned)} (of ${grouped(distinct.totalDocs)} )?docs? scanned\\|`),
      segmentsPhrase(distinct.segmentsConsumed),
      new RegExp(`\\|(Result|After OFFSET)[^|]*\\|${grouped(rowCount)} rows?[,:|]`),
    ],
  ],
  join: [
    "Join on tailnum",
    // On the Query page, a join is drawn as an operator unless its guard has marked it.
    ({ join }) => [
      new RegExp(`\\|(Join on tailnum\\||Returned\\|(showing \\d of )?)${grouped(join.rowsDelivered)}( row|\\|)`),
      `: ${grouped(join.joined)} joined`,
    ],
  ],
  over: [
    "Window",
    ({ over }, version) => [
      new RegExp(
        `Version ${version}:[^|]*\\|${grouped(over.timersFired)} fired, ${grouped(over.timersFiredForNothing)} for nothing`,
      ),
    ],
  ],
};

for (const [shape, select] of Object.entries(SHAPES)) {
  test(`the last step of every ${shape} scenario shows the figures of its report`, async ({ page, lab }) => {
    for (const chosen of fc.sample(variations, { seed: 2013, numRuns: 24 })) {
      const options = {
        streamingDistinctFlushThreshold: chosen.threshold,
        maxStreamingPendingBlocks: 1,
        max_joined_original_ratio: chosen.ratio,
        min_rows_to_enforce_joined_original_ratio: 0,
        "table.exec.unbounded-over.version": chosen.version,
      };
      const sql = select + chosen.where + chosen.limit;
      const scenario = { version: 1, tables, sql, options, servers: chosen.servers, watermarks: chosen.watermarks };
      const [report, context] = [await run({ ...scenario, maxRows: 0 }), JSON.stringify(chosen)];
      await lab.open(scenario);
      for (const [section, [node, phrasesOf]] of Object.entries(STAGES).filter(([section]) => report[section])) {
        if (shape === "query") await lab.node(node).click();
        await expect(async () => {
          const shown = await textsOf(lab.stage);
          phrasesOf(report, chosen.version).forEach((phrase) => expect(shown, `${section} ${context}`).toMatch(phrase));
        }).toPass({ timeout: 5_000 });
      }

      const [said, all] = [await lab.sentence.textContent(), await textsOf(page.locator("main"))];
      expect(all, context).not.toMatch(
        /(?<![\d,.])1 (row|doc|timer|segment|server|key|value|flushe|batche|state operation)s\b/,
      );
      await expect(page.locator(".result summary")).toContainText(`Result: ${grouped(report.rowCount)} row`);
      if (shape === "windows" && report.over.lateDropped > 0) {
        expect(said, context).toContain(`${grouped(report.over.lateDropped)} late row`);
      }
      if (shape === "join" && report.status === "complete" && report.join.rowsDelivered > report.rowCount + 2_000) {
        expect(said, context).toContain("LIMIT had its rows");
      }
      if (shape === "distinct" && chosen.limit.includes("OFFSET")) expect(all, context).not.toContain("LIMIT 5,000");
    }
  });
}

test("rows read and docs scanned are told apart, and a filter saves no reading", async ({ page, lab }) => {
  const options = { streamingDistinctFlushThreshold: 500, maxStreamingPendingBlocks: 100 };
  const sql = "SELECT DISTINCT tailnum, dest FROM flights WHERE origin = 'JFK' LIMIT 2000";
  await lab.open({ tables, sql, options, view: { page: "query" } });
  await expect(lab.stage).toContainText("9,161 docs scanned");
  await expect(lab.stage).toContainText("27,004 rows read");
  await expect(lab.sentence).toContainText("by then the scan had been read to its end");
  await lab.open({ tables, sql: "SELECT DISTINCT COUNT(*) FROM flights", view: { page: "distinct" } });
  await expect(page.locator(".result")).toContainText("27004");
});

test("a join's keys can be changed however the join was written", async ({ page, lab }) => {
  const weather = { flights: tables.flights, weather: { sample: "weather" } };
  const key = (name) => page.getByRole("group", { name: "Join on" }).getByRole("button", { name, exact: true });
  const mixed = { with: { table: "weather" }, on: [["weather.time_hour", "flights.time_hour"]], using: ["origin"] };
  for (const written of [
    { sql: "SELECT origin FROM flights JOIN weather USING (origin, time_hour) WHERE origin = 'JFK'" },
    { sql: "SELECT dest FROM flights f JOIN weather w ON w.origin = f.origin AND w.time_hour = f.time_hour" },
    { query: { select: [{ column: "origin" }], from: { table: "flights" }, joins: [mixed] } },
  ]) {
    await lab.open({ tables: weather, ...written });
    const [sql, said] = [await page.locator(".sql pre").textContent(), await lab.sentence.textContent()];
    const { join } = await run({ version: 1, tables: weather, sql, maxRows: 0 });
    expect(said).toContain(`${grouped(join.joined)} out of the last join`);
    await expect(page.getByRole("group", { name: "Join on" }).getByRole("button", { pressed: true })).toHaveCount(2);
    for (let flips = 0; flips < 2; flips++) {
      await key("origin").click();
      await lab.settled();
      await expect(page.getByRole("alert")).toHaveCount(0);
    }
    await expect(lab.sentence).toHaveText(said);
  }
});

test("a table that is cut anew keeps its count", async ({ lab }) => {
  const days = Array.from({ length: 400 }, (_, day) => new Date(day * 86_400_000 + 1e12).toISOString());
  await lab.press("Statistics");
  await lab.drop({ "days.csv": `at\n${days.join("\n")}` });
  await lab.press("Query this table");
  await lab.press("Your files");
  await lab.field("Or rows per segment").fill("5");
  await lab.field("Or rows per segment").press("Enter");
  await expect(lab.card("The broker's store")).toContainText("80 online segments");
  await expect(lab.sentence).toContainText("400 rows, EXACT");
});

test("each of a sweep's points that lie together loads its own run", async ({ page, lab }) => {
  await lab.press("Sweep a setting");
  await lab.press("Run the sweep");
  await expect(page.getByRole("button", { name: "Download the sweep as CSV" })).toBeVisible();
  for (const rule of ["tracker", "row counter", "none"]) {
    const point = lab.card("Sweep a setting").getByRole("button", { name: new RegExp(`^LIMIT 500: .*${rule}`) });
    await point.click();
    await expect(point).toHaveAttribute("aria-pressed", "true");
  }
});

test("a note tells the step on screen, what A ran, and when it is too long to post", async ({ page, lab }) => {
  await lab.press("Join guard");
  await lab.press("Pin as A");
  await lab.pick("Data", "Weather, on the right key");
  await page.getByRole("slider", { name: "Step" }).fill("3");
  const lead = await lab.sentence.locator("strong").textContent();
  await lab.share();
  const note = await lab.field("the review note").inputValue();
  expect(note).toMatch(/differ in their query, rules or data.*time_hour.*\nA:.*\bhour\b/s);
  expect(note).toContain(`**${lead}**`);

  await lab.press("Close");
  const noise = fc.sample(fc.uuid(), { seed: 1, numRuns: 4_000 }).map((text) => [text]);
  await lab.open({
    tables: { t: { columns: [{ name: "v", type: "STRING" }], segments: [noise] } },
    sql: "SELECT v FROM t",
  });
  await lab.share();
  await page.getByLabel("Include my rows").check();
  await expect(lab.dialog).toContainText("Too long for GitHub");
});

test("a picture has the page's fields, handles and arrows", async ({ page, lab }) => {
  const picture = async (name) => {
    await lab.share();
    const svg = String(await lab.download(`${name} as SVG`));
    await lab.press("Close");
    return svg;
  };
  await lab.press("Sweep a setting");
  await lab.type("To", "12,345");
  await lab.press("Run the sweep");
  await expect(page.getByRole("button", { name: "Download the sweep as CSV" })).toBeVisible();
  expect(await picture("Sweep a setting")).toMatch(/>12,345<.*>docs scanned</);
  await lab.press("Statistics");
  expect((await picture("The stage")).match(/<circle[^>]* r="8"/g)).toHaveLength(3);
  await lab.press("Query");
  expect((await picture("The stage")).match(/>(Scan flights|Group by name|day &gt;= 22)</g).length).toBeGreaterThan(2);
});

test("each figure has a picture of its own, and its link is of the step that it starts at", async ({ lab }) => {
  await lab.share();
  await lab.press("Embed in a page");
  await lab.press("Linked image");
  const parts = async () => /\[!\[(.*)\]\((.*)\)\]\((.*)\)/.exec(await lab.field("the snippet").inputValue()).slice(1);
  await expect(lab.field("the snippet")).toHaveValue(/16 of 31 segments/);
  const [, firstPicture] = await parts();
  await lab.pick("Starts at", "The start");
  await expect(lab.field("the snippet")).toHaveValue(/The query wants 8,000/);
  const [, picture, link] = await parts();
  expect(picture).not.toBe(firstPicture);
  expect(JSON.parse(inLink(link)).view.step).toBe(0);
});
