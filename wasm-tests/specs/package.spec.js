// The npm package, as another project uses it.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { example, root } from "./cli.js";
import { expect, test } from "./lab.js";

const json = (path) => JSON.parse(readFileSync(join(root, path), "utf8"));

const PROGRAM = `import { run, type Scenario } from "cutoff";
const scenario: Scenario = { version: 1, tables: { a: { sample: "airlines" } }, sql: "SELECT DISTINCT name FROM a" };
const count: number | undefined = (await run(scenario)).rowCount;
// @ts-expect-error A misspelt field is caught.
const misspelt: Scenario = { version: 1, tabels: {} };
const refusal = await run(misspelt).catch((error) => error.message);
console.log(JSON.stringify({ count, refusal }));
`;

test("the tarball installs in an empty folder, and runs, serves and types with no Rust", async ({ page }) => {
  const [source, folder] = ["source", "project"].map((name) => test.info().outputPath(name));
  mkdirSync(folder, { recursive: true });
  // npm would build the package again before packing it, so it packs a copy whose build has nothing to do.
  ["package.json", "dist", "LICENSE-MIT"].forEach((name) =>
    cpSync(join(root, name), join(source, name), { recursive: true }),
  );
  writeFileSync(join(source, "dev"), "#!/bin/sh\n", { mode: 0o755 });
  const run = (command, ...words) => execFileSync(command, words, { cwd: folder, encoding: "utf8" });
  writeFileSync(join(folder, "package.json"), '{"type": "module"}');
  run("npm", "install", "--offline", "--silent", run("npm", "pack", "--silent", source).trim());

  const command = join(folder, "node_modules/.bin/cutoff");
  expect(JSON.parse(run(command, "run", join(root, "www/topics/distinct/samples/january.json"))).rowCount).toBe(8_000);
  writeFileSync(join(folder, "use.ts"), PROGRAM);
  run(
    join(root, "node_modules/.bin/tsc"),
    "--ignoreConfig",
    "--strict",
    "--module",
    "nodenext",
    "--types",
    "",
    "use.ts",
  );
  expect(JSON.parse(run(process.execPath, "use.js"))).toEqual({
    count: 16,
    refusal: expect.stringContaining("tabels"),
  });

  writeFileSync(join(folder, "documented.js"), example("embedding.md", "js"));
  expect(run(process.execPath, "documented.js")).toContain("16");

  const server = spawn(command, ["serve", "0"]);
  try {
    await page.goto(`${/http\S+/.exec(await once(server.stdout, "data"))[0]}playground.html`);
    await expect(page.locator(".sentence")).toContainText("skipped 21 of 31 segments");
  } finally {
    server.kill();
  }
});

test("the JSON Schema accepts every sample, lesson and case, and refuses a misspelt field", () => {
  const valid = new Ajv({ validateFormats: false, strictTypes: false }).compile(json("dist/scenario.schema.json"));
  const within = (folder) =>
    readdirSync(join(root, folder), { recursive: true })
      .filter((name) => /(?<!samples|solution)\.json$/.test(name))
      .map((name) => json(join(folder, name)));
  const cases = within("wasm-tests/cases")
    .flat()
    .filter(({ error }) => !error);
  for (const scenario of [...within("www/topics"), ...cases.map((known) => known.scenario)]) {
    expect(valid(scenario) || valid.errors).toBe(true);
  }
  expect(valid({ version: 1, tabels: {} })).toBe(false);
});
