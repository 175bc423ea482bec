// The Query page, the editor and the user's files.
import { writeFileSync } from "node:fs";
import { DuckDBInstance } from "@duckdb/node-api";
import { expect, test } from "./lab.js";

const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");
const FILES = {
  "Orders.csv": `placed;shop;item;amount\r\n${lines(400, (n) => `${n};s${n % 7};${(n * n) % 11};${(n * 37) % 100},5`)}`,
  "items.jsonl": lines(11, (item) => JSON.stringify({ item, kind: `k${item % 3}` })),
  "shops.csv": `shop,city\n${lines(7, (n) => `s${n},${["Oslo", "Zürich"][n % 2]}`)}`,
};
const FOUR = `SELECT DISTINCT city, kind, MAX(amount) OVER (PARTITION BY city, kind ORDER BY placed) AS record
FROM orders JOIN items USING (item) JOIN shops USING (shop) ORDER BY 1, 2, 3 LIMIT 15`;

const shownRows = (page) =>
  page
    .locator(".result tbody tr")
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.innerText)));

test("a column that comes from a sketch is labelled as an estimate", async ({ lab }) => {
  await lab.press("Query");
  const inner = "SELECT origin, COUNT(*) AS trips, DISTINCTCOUNTHLL(tailnum) AS planes FROM flights GROUP BY origin";
  await lab.type("SQL", `SELECT *, trips / planes AS each FROM (${inner})`);
  await expect(lab.rows.locator("th")).toHaveText(["origin", "trips", "planes (estimate)", "each (estimate)"]);
});

test("EXPLAIN opens the plan, with the stored queries of WITH and with VALUES", async ({ page, lab }) => {
  await lab.press("Query");
  const sql = `WITH busy AS (SELECT origin, COUNT(*) AS n FROM flights GROUP BY origin)
    SELECT * FROM busy JOIN (VALUES ('JFK'), ('LGA')) AS v (origin) USING (origin) WHERE n < (SELECT MAX(n) FROM busy)`;
  const planWidth = async () => (await lab.card("The plan").boundingBox()).width;
  await lab.type("SQL", sql);
  const beside = await planWidth();
  await lab.type("SQL", `EXPLAIN ${sql}`);
  expect(await planWidth()).toBeGreaterThan(2 * beside);
  for (const [node, sentence] of [
    ["Store busy", "It runs once"],
    ["Read stored busy", "It reads back the rows"],
    ["Values", "known before the query runs"],
  ]) {
    await lab.node(node).first().click();
    await expect(page.locator(".planned .selected")).toContainText(sentence);
  }
});

test("the editor completes the engine's functions", async ({ page, lab }) => {
  await lab.press("Query");
  await lab.type("SQL", "SELECT ");
  await page.keyboard.type("regexp_ex");
  await expect(page.getByRole("listbox").getByRole("option").first()).toContainText("REGEXP_EXTRACT");
});

test("dropped files run through all four mechanisms, and give DuckDB's rows", async ({ page, lab }) => {
  const duck = await (await DuckDBInstance.create()).connect();
  for (const [name, text] of Object.entries(FILES)) {
    const [path, table] = [test.info().outputPath(name), name.split(".")[0]];
    writeFileSync(path, text.replaceAll("\r", ""));
    const source = table === "Orders" ? `read_csv('${path}', delim = ';', decimal_separator = ',')` : `'${path}'`;
    await duck.run(`CREATE TABLE ${table} AS FROM ${source}`);
  }
  await lab.press("Query");
  await lab.drop(FILES);
  await expect(lab.dialog.getByRole("button", { name: "Query this table" })).toHaveCount(3);
  await expect(lab.dialog.getByLabel("Type of amount")).toHaveValue("DOUBLE");
  await lab.expectAccessible();
  await lab.press("Query this table", lab.card("Table orders"));
  await lab.type("SQL", `SET useJoinReorder = true; SET streamingDistinctFlushThreshold = 5;\n${FOUR}`);
  await lab.unfold("Result: 15 rows");
  expect(await shownRows(page)).toEqual((await duck.runAndReadAll(FOUR)).getRows().map((row) => row.map(String)));
  const plan = [
    "Limit 15",
    "Top 15",
    "Distinct",
    "Window",
    "Join on item",
    "Join on shop",
    "Scan orders",
    "Scan shops",
  ];
  await expect(lab.node("")).toContainText(["Statistics: reordered", ...plan]);
  await expect(lab.node("Join on shop")).toContainText("400 rows");
});

test("an operator opens its stage at the same step, and an early exit stops what is beneath it", async ({
  page,
  lab,
}) => {
  await lab.press("Query");
  await lab.press("Delayed planes: all four");
  await expect(lab.node("Scan departures")).toContainText("21,468 rows");
  await page.getByRole("slider", { name: "Step" }).fill("200");
  const sentence = await lab.sentence.textContent();
  const stages = {
    Window: "Watermark",
    "Join on tailnum": "Hash table",
    Statistics: "Consuming",
    Distinct: "Accumulator",
  };
  for (const [name, word] of Object.entries(stages)) {
    await lab.node(name).click();
    await expect(lab.stage).toContainText(word);
    await expect(lab.sentence).toHaveText(sentence);
  }
  await lab.type("LIMIT", "");
  await expect(lab.node("Join on tailnum")).toContainText("22,259");
  await expect(lab.node("Distinct")).toHaveAttribute("aria-pressed", "true");
});

test("the editor, the result and the plan are in view together, and a node marks its SQL", async ({
  page,
  lab,
  visit,
}) => {
  await lab.press("Query");
  for (const part of [
    page.locator(".writing"),
    page.locator(".result tbody"),
    lab.card("The plan"),
    lab.field("LIMIT"),
  ]) {
    await expect(part).toBeInViewport({ ratio: 0.99 });
  }
  await expect(lab.stage).toContainText("21 of 31 segments");
  await expect(page.locator(".editor mark")).toHaveText(["flights", "day >= 22", "dep_delay > 60"]);
  await lab.expectAccessible();
  await lab.node("Group by name").press("Enter");
  await expect(page.locator(".editor mark")).toHaveText(["GROUP BY name"]);
  await expect(lab.stage).toContainText("Rows in897");
  await expect((await visit(await lab.share())).stage).toContainText("Rows in897");
});

test("each new decision has its sentence", async ({ page, lab }) => {
  await lab.press("Query");
  for (const [example, decisions, said, rule] of [
    ["A scan skips segments", 4, "The scan of flights skips segment", /greatest day \d < 22 → skip/],
    ["The top ten delays", 2, "The sort's threshold rises", /threshold 155 → \d+/],
    ["GROUP BY grows a table", 2, "The table of groups grows", /groups > half of 4,096 buckets → grow/],
  ]) {
    await lab.press(example);
    await page.getByRole("slider", { name: "Step" }).fill("0");
    for (let count = 0; count < decisions; count++) await lab.press("Next decision");
    await expect(lab.sentence).toContainText(said);
    await expect(page.locator(".deciding code")).toHaveText(rule);
  }
  await lab.press("LIMIT stops a scan");
  await expect(lab.sentence).toContainText("LIMIT had enough, and stopped everything beneath it");
  await expect(lab.stage).toContainText("Scan flightsasked no more");
  await lab.type("SQL", "SELECT dest FROM flights WHERE day > 29 LIMIT 5");
  await expect(lab.sentence).toContainText(/skipped 29 of 31 segments.* 3.44% of the scan was never reached/);
  await lab.type("SQL", "SELECT name FROM airlines UNION ALL SELECT dest FROM flights LIMIT 20");
  await expect(lab.sentence).toContainText("96.9% of the scan was never reached");
  await lab.press("A window blocks LIMIT");
  await expect(lab.stage).toContainText("Window for each originblocks");
});

test("a control changes only its own SET or the LIMIT of what was typed", async ({ lab }) => {
  await lab.press("Query");
  const typed = (set, limit) =>
    `-- mine\n${set}select distinct   dest /* where to */\n  from (select * from flights limit 9000)${limit}`;
  await lab.type("SQL", typed("", " limit 5 -- few"));
  await lab.type("LIMIT", "70");
  await lab.type("Flush threshold", "20");
  await expect
    .poll(() => lab.field("SQL").innerText())
    .toBe(typed("SET streamingDistinctFlushThreshold = 20;\n", " limit 70 -- few"));
  await expect(lab.sentence).toContainText("returned 70 rows");
});

test("a table's columns are listed on request, and a comma join shows its estimates", async ({ lab }) => {
  await lab.press("Query");
  await lab.unfold("planes");
  await expect(lab.card("Tables and examples")).toContainText("manufacturer");
  await lab.type("SQL", "SELECT COUNT(*) FROM airlines a, flights f WHERE a.carrier = f.carrier");
  await expect(lab.node("Join on carrier")).toContainText("27,004 rows, est. 27,004");
});

test("SQL and controls follow each other on every page", async ({ page, lab }) => {
  expect(lab.requests.filter((url) => /import|reader/.test(url))).toEqual([]);
  const pages = [
    ["Distinct", "Flush threshold", "streamingDistinctFlushThreshold"],
    ["Join guard", "Ratio", "max_joined_original_ratio"],
  ];
  for (const [name, label, option] of pages) {
    await lab.press(name);
    await lab.press("Edit SQL");
    await lab.type(label, "700");
    await expect(lab.field("SQL")).toContainText(`SET ${option} = 700;`);
    await lab.type("SQL", (await lab.field("SQL").innerText()).replace("700", "900"));
    await expect(lab.field(label)).toHaveValue("900");
  }
  for (const [name, group, other, from, to] of [
    ["Windows", "Version", "1", "version' = 1", "version' = 2"],
    ["Statistics", "Reorder joins", "off", "= false", "= true"],
  ]) {
    await lab.press(name);
    await lab.press("Edit SQL");
    await lab.choose(group, other);
    await expect(lab.field("SQL")).toContainText(from);
    await lab.type("SQL", (await lab.field("SQL").innerText()).replace(from, to));
    const button = page.getByRole("group", { name: group, exact: true }).getByRole("button", { name: other });
    await expect(button).toHaveAttribute("aria-pressed", "false");
  }
});

test("the editor completes names, marks errors where they are, and keeps the last run", async ({ page, lab }) => {
  await lab.press("Query");
  await lab.type("SQL", "SELECT DISTINCT origin FROM flights");
  await expect(lab.sentence).toContainText("returned 3 rows");
  await lab.field("SQL").pressSequentially(" WHERE tailn");
  await expect(page.getByRole("option", { name: /tailnum/ })).toBeVisible();
  await lab.type("SQL", "SELECT origin,\n  tialnum FROM flights");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("tialnum");
  await lab.type("SQL", "SELECT origin FROM flights\nWHERE origin = = 1");
  await expect(page.getByRole("alert").filter({ hasText: "Line 2, column 16" })).toBeVisible();
  await expect(lab.sentence).toContainText("returned 3 rows");
});

test("the editor keeps its text and focus while half-typed SQL is refused", async ({ page, lab }) => {
  await lab.press("Query");
  await lab.type("SQL", "SE");
  await expect(page.getByRole("alert")).toContainText("SELECT");
  for (const part of ["LECT name FROM", " airlines"]) {
    await expect(lab.field("SQL")).toBeFocused();
    await page.keyboard.insertText(part);
    await lab.settled();
  }
  await expect(lab.sentence).toContainText("returned 16 rows");
  await expect(lab.field("SQL")).toHaveText("SELECT name FROM airlines");
});

test("names and values stay text in the page, the SQL and the CSV", async ({ page, lab }) => {
  await lab.press("Query");
  await lab.drop({ "select.csv": '"<b>a""b</b>",n\n=1+1,-2\n<img src=x>,3\n' });
  await lab.press("Query this table");
  await lab.unfold("Result: 2 rows");
  expect((await shownRows(page)).flat()).toEqual(["=1+1", "-2", "<img src=x>", "3"]);
  const csv = String(await lab.download("Download as CSV"));
  expect(
    csv
      .replace("\uFEFF", "")
      .trim()
      .split(/\r?\n/)
      .slice(1)
      .map((line) => line.replaceAll('"', "")),
  ).toEqual(["'=1+1,-2", "<img src=x>,3"]);
  await lab.press("Distinct");
  await lab.press("Your files");
  await lab.press("Query this table");
  await expect(page.locator(".sql")).toContainText('FROM "select"');
  await expect(page.locator("main :is(b, img)")).toHaveCount(0);
});

test("an ambiguous file offers its setting, and a failure loses nothing", async ({ lab }) => {
  const before = await lab.sentence.textContent();
  await lab.drop({ "days.csv": "day,n\n01/02/2013,1\n", "old.csv": Buffer.from("city\nZürich\n", "latin1") });
  const [days, old] = [lab.card("Table days"), lab.card("Table old")];
  await expect(days.getByLabel("Type of day")).toHaveValue("STRING");
  await days.getByLabel("Dates").selectOption("Day first");
  await expect(days).toContainText("2013-02-01");
  await expect(old.getByRole("alert")).toContainText("UTF-8");
  await old.getByLabel("Encoding").selectOption("windows-1252");
  await expect(old).toContainText("Zürich");
  await old.getByLabel("Type of city").selectOption("INT");
  await expect(old).toContainText("The last good reading is kept");
  await lab.press("Close");
  await expect(lab.sentence).toHaveText(before);
});

test("picked files combine as segments, and pasted text is a table", async ({ page, lab }) => {
  await lab.press("Your files");
  const file = (name, text) => ({ name, mimeType: "text/csv", buffer: Buffer.from(text) });
  await lab.pickFiles("Choose files", [file("a.csv", "v\n1\n2\n"), file("b.csv", "V\n2\n3\n4\n")]);
  await lab.press("Combine 2 as segments", lab.card("Table a"));
  await expect(lab.card("Table a")).toContainText("5 rows in 2 segments");
  await page.evaluate(() => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "x\ty\n1\t2\n");
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  });
  await expect(lab.card("Table pasted")).toContainText("1 row in 1 segment");
});

test("a reading can be cancelled and started again", async ({ page, lab }) => {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route("**/cutoff-parser_bg.wasm", (route) => released.then(() => route.continue()));
  await lab.drop({ "t.csv": "v\n1\n" });
  await lab.press("Cancel", lab.dialog);
  await expect(lab.dialog).toContainText("You cancelled the reading");
  release();
  await lab.press("Read again");
  await expect(lab.dialog).toContainText("1 row in 1 segment");
});

test("a running total is exact, unless the person sets watermarks", async ({ page, lab }) => {
  const total = "SUM(distance * seats) OVER (ORDER BY scheduled)";
  await lab.press("Query");
  await lab.press("Delayed planes: all four");
  await lab.type("SQL", `SELECT ${total} AS total FROM departures JOIN planes USING (tailnum)`);
  await expect(page.getByRole("button", { name: "Remove watermarks" })).toHaveCount(0);
  await lab.type("SQL", `SELECT ${total} AS total FROM flights JOIN planes USING (tailnum) ORDER BY 1 DESC LIMIT 1`);
  expect(await shownRows(page)).toEqual([["3768697831"]]);
  await lab.node("Window").click();
  await lab.press("Use a bounded delay");
  await lab.type("Delay, ms", "100000000");
  await expect(page.getByText("has a sum that wrapped around")).toBeVisible();
  await lab.press("Remove watermarks");
  expect(await shownRows(page)).toEqual([["3768697831"]]);
});
