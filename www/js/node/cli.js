#!/usr/bin/env node
// The `cutoff` command.
import { dirname } from "node:path";
import { parseArgs } from "node:util";
import { asRefusal, isRefusal, messageOf, refusal } from "../errors.js";
import { check } from "./check.js";
import { copyForFigures, copySite } from "./copy.js";
import { grade } from "./grade.js";
import { stillOf, withLab } from "./headless.js";
import { readText, report } from "./run.js";
import { serve } from "./site.js";

const USAGE = `Usage: cutoff COMMAND
  run FILE              run the scenario in FILE and print its report as JSON
  figure FILE           print a step of it as SVG; takes --parts, --node, --step, --set, --theme and --width
  check FILE...         run the lessons and figures in JSON, HTML or Markdown files, and fail on a false claim
  grade LESSON FOLDER   mark the answer files in FOLDER, and print CSV
  serve [PORT [PATH]]   serve the site to this machine (port 8080, path /)
  copy DIR              copy the whole site into DIR, for self-hosting
  copy DIR --figures    copy only what figures need; --sample flights adds the year of flights`;

const WIDTHS = { least: 280, most: 2_000 };

const TEXT = /** @type {const} */ ({ type: "string" });
const TEXTS = /** @type {const} */ ({ ...TEXT, multiple: true });

/**
 * @template {import("node:util").ParseArgsConfig["options"]} Options
 * @param {string[]} args
 * @param {Options} options
 */
function parsed(args, options) {
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch (thrown) {
    throw refusal("syntax", "arguments", `${messageOf(thrown).split(". ")[0]}.\n${USAGE}`);
  }
}

/** @param {string[]} words */
async function figure(words) {
  const options = { parts: TEXT, node: TEXT, step: TEXT, set: TEXTS, theme: TEXT, width: TEXT };
  const { values, positionals } = parsed(words, options);
  const [file, another] = positionals;
  if (!file || another) throw refusal("syntax", "arguments", USAGE);
  const width = Number(values.width ?? 700);
  if (!(width >= WIDTHS.least && width <= WIDTHS.most)) {
    throw refusal("limit", "width", `--width takes a number of pixels from ${WIDTHS.least} to ${WIDTHS.most}.`);
  }
  const attributes = { parts: "input state result", ...values, set: values.set?.join(" ") };
  return withLab({ text: await readText(file), folder: dirname(file), attributes }, (lab) => stillOf(lab, width));
}

/** @param {string[]} words */
function copy(words) {
  const { values, positionals } = parsed(words, /** @type {const} */ ({ figures: { type: "boolean" }, sample: TEXTS }));
  const [folder, another] = positionals;
  if (!folder || another || (values.sample && !values.figures)) throw refusal("syntax", "arguments", USAGE);
  if (!values.figures) copySite(folder);
  const leftOut = values.figures ? copyForFigures(folder, values.sample ?? []) : [];
  return [
    `Copied Cutoff to ${folder}. Load its cutoff.js to use <cutoff-lab>.`,
    ...leftOut.map((name) => `The large sample ${name} is left out. If a figure reads it, add --sample ${name}.`),
  ].join("\n");
}

/** @param {string[]} files */
async function checkAll(files) {
  const { runs, faults } = await check(files);
  if (faults.length === 0) return `Every claim holds. Figures and lessons run: ${runs}.`;
  process.exitCode = 1;
  return faults.join("\n");
}

/** @param {string[]} words */
async function main([command, ...words]) {
  const [first, second] = words;
  if ([command, first].includes("--help")) return USAGE;
  if (command === "serve" && words.length <= 2) {
    return `Cutoff is at ${await serve(first ?? "8080", `/${second ?? ""}/`.replace(/\/+/g, "/"))}`;
  }
  if (command === "figure") return figure(words);
  if (command === "check" && first) return checkAll(words);
  if (command === "grade" && first && second && words.length === 2) return (await grade(first, second)).trimEnd();
  if (command === "copy") return copy(words);
  if (command === "run" && first !== undefined && second === undefined)
    return report(await readText(first), dirname(first));
  throw refusal("syntax", "arguments", USAGE);
}

try {
  console.log(await main(process.argv.slice(2)));
} catch (thrown) {
  const { message, field, position } = asRefusal(thrown, "", "The engine failed");
  // What these print is usually sent to a file that should hold nothing else.
  if (!["figure", "grade"].includes(process.argv[2] ?? "")) {
    console.log(JSON.stringify({ error: { message, field, position } }));
  }
  console.error(message);
  process.exitCode = isRefusal(thrown) ? 2 : 1;
}
