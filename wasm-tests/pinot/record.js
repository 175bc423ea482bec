// Records a real Pinot's replies to questions.js in replies.json. It needs Java 17 and Maven, so no test runs it.
// Usage: node wasm-tests/pinot/record.js
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { questions, tables } from "./questions.js";

const beside = (/** @type {string} */ name) => fileURLToPath(new URL(name, import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "cutoff-pinot-"));
const scratch = (/** @type {string} */ name) => join(folder, name);
const run = (/** @type {string} */ program, /** @type {string[]} */ ...words) =>
  execFileSync(program, words, { stdio: "inherit" });

run("mvn", "-B", "-q", "-f", beside("pom.xml"), "dependency:build-classpath", `-Dmdep.outputFile=${scratch("jars")}`);
writeFileSync(scratch("questions"), JSON.stringify({ tables, questions }));
// Pinot maps its segments into memory itself.
const opened = ["java.nio", "sun.nio.ch", "java.lang", "jdk.internal.misc"].map(
  (name) => `--add-opens=java.base/${name}=ALL-UNNAMED`,
);
const jars = readFileSync(scratch("jars"), "utf8");
run("java", ...opened, "-cp", jars, beside("Answer.java"), scratch("questions"), scratch("replies"), folder);

/** @type {any[]} */
const replies = JSON.parse(readFileSync(scratch("replies"), "utf8"));
const lines = questions.map(({ kind, servers, sql }, place) => {
  const { resultTable, groupsTrimmed, numGroupsLimitReached, numDocsScanned, exceptions } = replies[place];
  if (exceptions.length > 0) throw new Error(`${sql}: ${exceptions[0].message}`);
  const facts = kind === "docs" ? { numDocsScanned } : { rows: resultTable.rows, groupsTrimmed, numGroupsLimitReached };
  return JSON.stringify({ sql, servers, reply: ["sketches", "whole"].includes(kind) ? replies[place] : facts });
});
writeFileSync(beside("replies.json"), `[\n${lines.join(",\n")}\n]\n`);
rmSync(folder, { recursive: true });
