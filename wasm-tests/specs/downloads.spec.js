// What the site fetches before its first result, and what it leaves until that is needed.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { root } from "./cli.js";
import { expect, labIn, test } from "./lab.js";

/** It keeps the download from growing unnoticed. See docs/benchmarks.md. */
const BUDGET_BYTES = 1_600_000;

const TABLES = { flights: { sample: "flights-january" } };

/** The files of www/samples among some addresses, without their ending. */
const sampleFiles = (urls) => urls.flatMap((url) => /samples\/(.*)\.table$/.exec(url)?.[1] ?? []).sort();

test("the code and the data before the first result are within their budget", async ({ page, requests, baseURL }) => {
  // The editor comes after the first result, or meanwhile if that is slow. The result must not wait for it.
  await page.route("**/editor.js", () => {});
  await page.goto("playground.html");
  await labIn(page).settled();
  const paths = [...new Set(requests.map((url) => url.slice(baseURL.length)))].filter(
    (path) => !path.endsWith("editor.js"),
  );
  expect(paths.filter((path) => path.endsWith(".wasm"))).toHaveLength(1);
  const sizes = paths.map((path) => {
    const bytes = readFileSync(join(root, "dist", path));
    return (path.endsWith(".table") ? bytes : gzipSync(bytes, { level: 9 })).length;
  });
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(BUDGET_BYTES);
});

test("the playground starts on a host that does not know WebAssembly's type", async ({ page }) => {
  await page.route("**/*.wasm", async (route) =>
    route.fulfill({ response: await route.fetch(), contentType: "application/octet-stream" }),
  );
  await page.goto("playground.html");
  await expect(labIn(page).rows).toContainText("Airlines");
});

test("a sample's columns are fetched as queries name them", async ({ lab }) => {
  const tables = { weather: { sample: "weather" } };
  const fetched = () => sampleFiles(lab.requests).filter((name) => name.startsWith("weather"));
  await lab.open({ tables, sql: "SELECT COUNT(*) + 1 AS n, MAX(TEMP) FROM weather WHERE month < 13" });
  await expect(lab.rows).toContainText(/26,?116/);
  expect(fetched()).toEqual(["weather", "weather.month", "weather.temp"]);

  await lab.open({ tables, sql: "SELECT * FROM weather LIMIT 1" });
  await expect(lab.rows).toContainText("39.02");
  expect(fetched()).toHaveLength(10);
});

test("the time zones are fetched when a query first names one", async ({ lab }) => {
  const inZone = (zone) => `SELECT ToDateTime(MIN(time_hour), 'dd MMM HH:mm', '${zone}') FROM flights`;
  await lab.open({ tables: TABLES, sql: inZone("UTC") });
  await expect(lab.rows).toContainText("01 Jan 10:00");
  expect(sampleFiles(lab.requests)).not.toContain("time-zones");

  await lab.open({ tables: TABLES, sql: inZone("asia/tokyo") });
  await expect(lab.rows).toContainText("01 Jan 19:00");
});
