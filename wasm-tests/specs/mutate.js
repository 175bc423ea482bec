// Runs seeded mutations of scenarios, SQL, files or profiles, and prints how they ended. mutation.spec.js starts it.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { parquetWriteBuffer } from "hyparquet-writer";
import { run } from "../../dist/index.js";
import { root } from "./cli.js";

const [kind, count, current, seed = 2013] = process.argv.slice(2);
const folder = join(root, "wasm-tests/cases");
const casesIn = (name) => JSON.parse(readFileSync(join(folder, name), "utf8"));
const cases = readdirSync(folder)
  .filter((name) => name.endsWith(".json") && name !== "risk.json")
  .flatMap(casesIn)
  .filter((known) => JSON.stringify(known).length < 4_000);
const plain = cases.filter((known) => !known.files).map((known) => known.scenario);

const VALUES = [null, true, 0, -1, 1, 2, 1.5, 1e19, -1e19, 1e308, "", "x", "é\0", "9223372036854775807", [], {}, [[]]];
const WORDS =
  `SELECT DISTINCT FROM JOIN LEFT ON USING WHERE NOT NULL OVER ORDER BY LIMIT OFFSET SET AS IN ( ) , ; . * ' "
  \` -- /* - = 0 1e999 9223372036854775808 '2013-13-45' TIMESTAMP COUNT(*) é t v k`.split(/\s+/);
const BYTES = [...Buffer.from(',;\t|"\r\n {}[]:.-0e\\'), 0, 0x80, 0xef, 0xff];

const edits = (pieces) => fc.array(fc.tuple(fc.nat(), fc.nat(2), pieces), { minLength: 1, maxLength: 3 });
const spliced = (parts, changes) =>
  changes.reduce((all, [at, gone, put]) => all.toSpliced(at % (all.length + 1), gone, ...put), [...parts]);
const some = (pieces) => fc.array(pieces, { maxLength: 2 });

const places = (value) =>
  Object.entries(value).flatMap(([key, inner]) => [[value, key], ...(inner instanceof Object ? places(inner) : [])]);

function changed(scenario, changes) {
  const copy = structuredClone(scenario);
  for (const [at, how, value] of changes) {
    const all = places(copy);
    const [[holder, key], [other, otherKey]] = [all[at % all.length], all[(at >> 8) % all.length]];
    holder[key] = structuredClone([value, other[otherKey], undefined][how]);
  }
  return copy;
}

const columnData = [
  { name: "city", data: ["Oslo", null, "Lima"], type: "STRING" },
  { name: "n", data: [1n, 2n, 3n], type: "INT64" },
];
const files = [
  ...cases.flatMap((known) => Object.entries(known.files ?? {})).map(([name, text]) => [name, Buffer.from(text)]),
  ["t.csv", Buffer.from('at,price\n2013-01-02 03:04:05,1.5\n3 Jan 2013,"1,200.25"\n')],
  ["t.csv.gz", gzipSync("a,b\n1,2\n")],
  ...Array(4).fill(["t.parquet", Buffer.from(parquetWriteBuffer({ columnData }))]),
];

const profiles = casesIn("profiles.json").flatMap((known) => Object.values(known.files ?? {}));
const jsonProfiles = profiles.filter((text) => /^[[{]/.test(text)).map((text) => JSON.parse(text));
const LINES = [
  "",
  "->",
  "|--",
  "(actual rows=1e308 loops=-1)",
  "(never executed)",
  "99:é",
  "QUERY PLAN",
  "CTE x",
  "\n",
];

const MUTATIONS = {
  profiles: fc
    .oneof(
      fc
        .tuple(fc.constantFrom(...jsonProfiles), edits(fc.constantFrom(...VALUES)))
        .map((args) => JSON.stringify(changed(...args))),
      fc
        .tuple(fc.constantFrom(...profiles), edits(some(fc.constantFrom(...LINES))))
        .map(([text, changes]) => spliced(text.match(/\s+|\S+/g), changes).join("")),
    )
    .map((text) => ({ version: 1, profile: { text } })),
  scenarios: fc.tuple(fc.constantFrom(...plain), edits(fc.constantFrom(...VALUES))).map((args) => changed(...args)),
  SQL: fc
    .tuple(fc.constantFrom(...plain.filter(({ sql }) => sql)), edits(some(fc.constantFrom(...WORDS))))
    .map(([scenario, changes]) => ({ ...scenario, sql: spliced(scenario.sql.match(/\w+|\S/g), changes).join(" ") })),
  files: fc
    .tuple(fc.constantFrom(...files), edits(some(fc.constantFrom(...BYTES))), fc.boolean())
    .map(([[file, bytes], changes, keepsLength]) => {
      const made = keepsLength ? changes.map(([at, , put]) => [at, put.length, put]) : changes;
      const data = { [file]: Buffer.from(spliced(bytes, made)).toString("base64") };
      return { version: 1, tables: { t: { file } }, data, sql: "SELECT DISTINCT * FROM t" };
    }),
};

const ended = { ran: 0, refused: 0 };
for (const scenario of fc.sample(MUTATIONS[kind], { seed: Number(seed), numRuns: Number(count), unbiased: true })) {
  writeFileSync(current, JSON.stringify(scenario));
  try {
    await run(scenario);
    ended.ran++;
  } catch (thrown) {
    if (thrown.field === undefined || /unreachable|could not be read/.test(thrown.message)) throw thrown;
    ended.refused++;
  }
}
console.log(JSON.stringify(ended));
