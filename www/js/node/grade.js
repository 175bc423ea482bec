import { readdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { refusal, unreadable } from "../errors.js";
import { withLab } from "./headless.js";
import { readText } from "./run.js";

/**
 * `cutoff grade`: the marks of a folder's answer files, as CSV.
 * @param {string} lesson The teacher's file.
 * @param {string} folder
 */
export async function grade(lesson, folder) {
  const text = await readText(lesson);
  const all = await readdir(folder, { recursive: true }).catch((thrown) => Promise.reject(unreadable(folder, thrown)));
  const names = all.filter((name) => /\.json$/i.test(name)).sort();
  if (names.length === 0) throw refusal("data", "arguments", `${folder} has no answer files, which end in .json.`);
  /** @type {string[]} */
  const answers = [];
  // A file that cannot be read gets a row that says it is no answer file, and holds up none of the others.
  for (const name of names) answers.push(await readText(join(folder, name)).catch(() => ""));
  return withLab({ text, folder: dirname(lesson), attributes: {} }, (lab) => lab.grade(names, answers));
}
