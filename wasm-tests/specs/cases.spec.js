// Scenarios with known results, run through dist/cli.js. See ../cases/README.md.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { root, runScenario } from "./cli.js";

const folder = join(root, "wasm-tests/cases");

const ARRANGE = {
  exact: (rows) => rows,
  any: (rows) => rows.map((row) => JSON.stringify(row)).sort(),
  perKey: (rows) => rows.toSorted((one, other) => String(one[0]).localeCompare(String(other[0]))),
};

/** Numbers to 12 digits. A report has decimals as text. */
const rounded = (rows) =>
  rows.map((row) => row.map((cell) => (/^-?[\d.]+$/.test(cell) ? Number(Number(cell).toPrecision(12)) : cell)));

function expectField(report, path, wanted) {
  const found = path.split(".").reduce((object, key) => object?.[key], report);
  if (wanted?.oneOf) return expect(wanted.oneOf, path).toContainEqual(found);
  if (wanted?.min === undefined) return expect(found, path).toEqual(wanted);
  expect(found, path).toBeGreaterThanOrEqual(wanted.min);
  expect(found, path).toBeLessThanOrEqual(wanted.max);
}

const lacking = (text, words = []) => words.filter((word) => !text.toLowerCase().includes(word.toLowerCase()));

function expectRefusal({ status, stderr, report }, { error, never = [] }) {
  expect(status).toBe(2);
  const { field, message } = report.error;
  expect(field).not.toBe("");
  expect(stderr.trim()).toBe(message);
  expect(lacking(message, error), message).toEqual([]);
  expect(lacking(message, never), message).toEqual(never);
}

function expectCounterexample(found, { scenario, counterexample: { maxRows, status } }) {
  expect(Object.values(found.tables).flatMap((table) => table.segments.flat()).length).toBeLessThanOrEqual(maxRows);
  expect(found.rules).toEqual(scenario.rules);
  expect(runScenario(found).report.status).toBe(status);
}

function filesOf({ files, base64 = {} }) {
  const decoded = Object.entries(base64).map(([name, text]) => [name, Buffer.from(text, "base64")]);
  return { ...files, ...Object.fromEntries(decoded) };
}

for (const file of readdirSync(folder).filter((name) => name.endsWith(".json"))) {
  for (const known of JSON.parse(readFileSync(join(folder, file), "utf8"))) {
    test(`${file}: ${known.about}`, () => {
      const outcome = runScenario(known.scenario, filesOf(known));
      if (known.error) return expectRefusal(outcome, known);
      const { status, stderr, report } = outcome;
      const notes = report.notes?.join("\n") ?? "";
      if (known.orTold && lacking(stderr + notes, known.orTold).length === 0) return;
      expect(status, stderr).toBe(0);
      expect(lacking(notes, known.noted), notes).toEqual([]);
      expect(lacking(notes, known.neverNoted), notes).toEqual(known.neverNoted ?? []);
      expect(lacking(report.message ?? "", known.told), report.message).toEqual([]);
      Object.entries(known.expect ?? {}).forEach(([path, wanted]) => expectField(report, path, wanted));
      const arrange = ARRANGE[known.rowOrder ?? "any"];
      const compared = known.approx ? rounded : (rows) => rows;
      if (known.rows) expect(arrange(compared(report.rows))).toEqual(arrange(compared(known.rows)));
      if (known.counterexample) expectCounterexample(report.challenge.counterexample, known);
      if (known.rowsFromInput) {
        const input = new Set(ARRANGE.any(known.scenario.tables.t.segments.flat()));
        expect(ARRANGE.any(report.rows).filter((row) => input.delete(row))).toHaveLength(report.rowCount);
      }
    });
  }
}
