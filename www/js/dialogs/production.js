// What comes from a real system and is not a table: profiles, SQL, sketches and segment metadata.
import { messageOf, refusal } from "../errors.js";
import { SKETCH } from "../files/own-table.js";
import { pickFiles } from "./dialog.js";

/** @import {Lab} from "../lab.js" */
/** @import {BroughtQuery} from "#wasm/cutoff-main.js" */
/** @typedef {"profile" | "sql" | "metadata" | "sketches"} Kind */

/** A file is recognised by this much of its start and of its end. A reply of Pinot's has its stages after its rows. */
const LOOKED_AT_BYTES = 2 ** 18;
const MOST_SCRIPT_BYTES = 2 ** 22;
const TABLE_NAME = /\.(csv|tsv|parquet|jsonl|ndjson)(\.gz)?$/i;

/**
 * Plans that Cutoff does not read are among the profiles, so that the importer can say what they are and what to give.
 * @type {[Kind, RegExp][]}
 */
const SIGNS = [
  ["profile", /"(profile_name|stageStats|Node Type|operator_type|intermediate_rows|extra_info|emittedRows)"+\s*:/],
  ["profile", /"(groupsTrimmed|numGroupsLimitReached)"\s*:\s*true/],
  ["profile", /"(query_block|segmentsConfig|dimensionFieldSpecs)"\s*:|"access_type"\s*:|"exceptions"\s*:\s*\[\s*\{/],
  [
    "profile",
    /<Node-Type>|Node Type: |select_type\W+table\W|<ShowPlanXML|Plan hash value|== Physical Plan ==|Output layout: /,
  ],
  ["profile", /Operator[\s|]+#Hosts|^Query \(id=|PLAN-ROOT SINK|\(cost=[\d.]+|\(actual (time|rows)=|╭─|┌─{9}[^]*SCAN/m],
  ["profile", /^│+\s*(Query Profiling Information|Total Time: )/m],
  ["metadata", /"(segment\.total\.docs|segment\.realtime\.status)"\s*:|"segmentName"\s*:[^]*"totalDocs"\s*:/],
  ["sql", /^(\s|--.*\n|\/\*[^]*?\*\/)*(SELECT\s|WITH\s+\S+\s+AS\b|SET\s+\S+\s*=)/i],
];

/** @param {File} file */
async function glimpse(file) {
  if (!/\.gz$/i.test(file.name)) {
    const end = file.slice(Math.max(LOOKED_AT_BYTES, file.size - LOOKED_AT_BYTES));
    return new Blob([file.slice(0, LOOKED_AT_BYTES), end]).text();
  }
  const unpacked = file.stream().pipeThrough(new DecompressionStream("gzip")).pipeThrough(new TextDecoderStream());
  const reader = unpacked.getReader();
  // Damaged data is for the reader of tables to explain.
  const { value = "" } = await reader.read().catch(() => ({ value: "" }));
  void reader.cancel().catch(() => {});
  return value;
}

/**
 * @param {File} file
 * @returns {Promise<Kind | undefined>} Anything else is taken for a table.
 */
export async function kindOf(file) {
  if (/\.sql$/i.test(file.name)) return "sql";
  const text = await glimpse(file);
  if (SKETCH.test(text.slice(0, 2 ** 12))) return "sketches";
  // A client saves a plan as CSV too.
  if (TABLE_NAME.test(file.name)) return /^\W*QUERY PLAN\W*\n/.test(text.slice(0, 99)) ? "profile" : undefined;
  return SIGNS.find(([, sign]) => sign.test(text))?.[0];
}

/** @param {File} file */
async function scriptOf(file) {
  if (file.size > MOST_SCRIPT_BYTES) throw refusal("limit", "file", `${file.name} is past the limit of 4 MiB of SQL.`);
  return file.text();
}

/**
 * One profile or query goes on the stage, and several go into the workload.
 * @param {Lab} lab
 * @param {File[]} files Each has a kind.
 */
export async function bring(lab, files) {
  const [file, second] = files;
  if (!file || second) return addToWorkload(lab, files);
  const kind = await kindOf(file);
  if (kind === "profile") return lab.app.bring({ profile: await lab.host.reader.profile(file.name, file) });
  if (kind === "sketches") return bringSketches(lab, file);
  if (kind === "metadata") return lab.app.bring({ metadata: await file.text() });
  const sql = await scriptOf(file);
  return (await queriesIn(lab, sql)).length > 1 ? addToWorkload(lab, files) : lab.app.bring({ sql });
}

/**
 * Pinot's reply is read as a table and kept among the user's files, so that it outlives a reload.
 * @param {Lab} lab
 * @param {File} file
 */
async function bringSketches(lab, file) {
  const [table] = await lab.shelf.add([file]);
  if (table?.good) return lab.app.bring({ sketches: table.name });
  throw refusal("data", "file", table?.problem ?? `${file.name} was not read.`);
}

/**
 * Each query of a script has the `SET`s before it, and is named by the comment above it.
 * @param {Lab} lab
 * @param {string} script
 * @returns {Promise<{ name: string | null, sql: string }[]>}
 */
async function queriesIn(lab, script) {
  return JSON.parse(await lab.host.reader.parse(JSON.stringify({ script })));
}

/**
 * What cannot be read is named, and holds up none of the others.
 * @param {Lab} lab
 * @param {File[]} files
 */
async function addToWorkload(lab, files) {
  /** @type {BroughtQuery[]} */
  const workload = [];
  /** @type {string[]} */
  const refused = [];
  for (const file of files) {
    const stem = file.name.replace(/(\.(sql|json|txt|gz))+$/i, "");
    const isNamedAfterFile = file.name !== "pasted";
    if ((await kindOf(file)) !== "sql") {
      const added = (/** @type {string} */ json) =>
        workload.push({ name: stem, isNamedAfterFile, isProfile: true, json });
      await lab.host.reader.profile(file.name, file).then(added, (thrown) => refused.push(messageOf(thrown)));
      continue;
    }
    const statements = await queriesIn(lab, await scriptOf(file));
    for (const [index, statement] of statements.entries()) {
      const name = statement.name ?? (statements.length > 1 ? `${stem}, query ${index + 1}` : stem);
      await lab.host.reader.parse(JSON.stringify({ statements: statement.sql })).then(
        (json) =>
          workload.push({ name, isNamedAfterFile: isNamedAfterFile && !statement.name, isProfile: false, json }),
        (thrown) => refused.push(`${name}: ${messageOf(thrown)}`),
      );
    }
  }
  if (workload.length > 0) lab.app.bring({ workload });
  if (refused.length === 0) return;
  const more = refused.length > 3 ? ` And ${refused.length - 3} more.` : "";
  throw refusal("data", "file", `Not added to the workload: ${refused.slice(0, 3).join(" ")}${more}`);
}

/** @param {Lab} lab */
export async function chooseWorkload(lab) {
  await addToWorkload(lab, await pickFiles(lab.host.outside));
}
