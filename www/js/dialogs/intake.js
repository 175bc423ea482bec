// Decides what the files that a user hands over are: a scenario, the files that one asks for, a real system's
// output, or new tables.
import { Draft } from "#wasm/cutoff-main.js";
import { refusal } from "../errors.js";
import { baseName } from "../files/store.js";
import { isLink } from "../link.js";
import { pickFiles } from "./dialog.js";
import { FilesDialog } from "./files.js";
import { bring, kindOf } from "./production.js";

/** @import {Lab} from "../lab.js" */

const MOST_SCENARIO_BYTES = 100 * 2 ** 20;

/** @type {WeakMap<Lab, FilesDialog>} */
const dialogs = new WeakMap();

/** @param {Lab} lab */
export function showFiles(lab) {
  const dialog = dialogs.get(lab) ?? new FilesDialog(lab);
  dialogs.set(lab, dialog);
  dialog.show();
}

/**
 * A scenario is one JSON object with a version and tables. Rows of JSON Lines may have those keys too.
 * @param {File} file
 */
async function isScenario(file) {
  if (!/^pasted$|\.json$/i.test(file.name)) return false;
  const start = await file.slice(0, 2 ** 16).text();
  if (/^\s*(\w+:\/\/|#)\S+\s*$/.test(start)) return isLink(start);
  const [one, other] = [/"version"\s*:/, /"(tables|sql|query|catalog|profile|workload|describedStream)"\s*:/];
  return /^\s*\{/.test(start) && !/\}\s*\n\s*\{/.test(start) && one.test(start) && other.test(start);
}

/**
 * @param {Lab} lab
 * @param {File[]} given
 * @param {boolean} asTables Whether the user has said that they hold rows.
 */
export async function take(lab, given, asTables) {
  const kinds = await Promise.all(given.map(isScenario));
  const [scenario, second] = given.filter((_, index) => kinds[index]);
  if (second) throw refusal("data", "file", `${scenario?.name} and ${second.name} are both scenarios. Open one.`);
  if (scenario) return openScenario(lab, scenario, given);
  const wanted = wantedNames(lab);
  const files = given.filter((file) => !wanted.includes(file.name));
  if (files.length < given.length)
    supply(
      lab,
      given.filter((file) => !files.includes(file)),
      [],
    );
  const others = asTables ? [] : await Promise.all(files.map(kindOf));
  const tables = files.filter((_, index) => !others[index]);
  if (tables.length > 0) {
    showFiles(lab);
    await lab.shelf.add(tables);
  }
  // The tables come first, since the queries may read them.
  if (tables.length < files.length) {
    await bring(
      lab,
      files.filter((file) => !tables.includes(file)),
    );
  }
}

/**
 * While a file is being asked for, the names of all that the page and run A read.
 * @param {Lab} lab
 */
function wantedNames(lab) {
  const { missing, files } = lab.about();
  return missing ? files.flatMap(({ paths }) => paths.map(baseName)) : [];
}

/**
 * @param {Lab} lab
 * @param {File} scenario
 * @param {File[]} files Those that came with it.
 */
export async function openScenario(lab, scenario, files) {
  if (scenario.size > MOST_SCENARIO_BYTES) {
    throw refusal("limit", "file", `${scenario.name} is larger than the limit of 100 MiB for a scenario.`);
  }
  files.filter((file) => file !== scenario).forEach((file) => lab.host.files.add(file.name, file));
  lab.host.pool.forget();
  await lab.open(scenario.text());
  lab.host.outside.querySelectorAll("dialog").forEach((dialog) => dialog.close());
}

/** @param {Lab} lab */
export async function chooseAny(lab) {
  await take(lab, await pickFiles(lab.host.outside), false);
}

/** @param {Lab} lab */
export async function chooseMissing(lab) {
  const paths = lab.about().missing?.paths ?? [];
  const files = await pickFiles(lab.host.outside);
  if (paths.length === 0) return supplyRows(lab, files);
  // A file may have been renamed since. Its fingerprint tells whether it is the right one.
  const isRenamed = files.length === paths.length && !files.some((file) => wantedNames(lab).includes(file.name));
  if (files.length > 0) supply(lab, files, isRenamed ? paths : []);
}

/**
 * @param {Lab} lab
 * @param {File[]} files
 * @param {string[]} paths The names to give them instead of their own.
 */
function supply(lab, files, paths) {
  files.forEach((file, index) => lab.host.files.add(paths[index] ?? file.name, file));
  lab.host.pool.forget();
  lab.app.retry();
}

/**
 * Fills in the inline tables that a link left out.
 * @param {Lab} lab
 * @param {File[]} files
 */
async function supplyRows(lab, files) {
  for (const file of files) {
    if (!(await isScenario(file)) || !lab.app.supplyRows(new Draft(await file.text()))) {
      throw refusal("data", "file", `${file.name} is not a scenario with the rows that this link was made with.`);
    }
  }
}
