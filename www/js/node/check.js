// `cutoff check`: runs the lessons and the figures in an author's files, and finds what they say that is false.
import { dirname, resolve } from "node:path";
import { parse } from "node-html-parser";
import { ATTRIBUTES } from "../embed/attributes.js";
import { messageOf, refusal } from "../errors.js";
import { withLab } from "./headless.js";
import { renderMarkdown } from "./markdown.js";
import { publishedPath } from "./published.js";
import { readText } from "./run.js";

/** @typedef {import("node-html-parser").HTMLElement} Element */
/** @typedef {import("#wasm/cutoff-main.js").Headless} Headless */

/** The element's own attributes, and those of HTML that an author might give it. Any other is a slip, such as `claim`. */
const KNOWN = [
  ...ATTRIBUTES,
  ..."scenario src claims id class classname style title hidden lang dir role slot".split(" "),
];

/**
 * What an element of a page would open.
 * @param {Element} figure
 * @param {string} folder The page's.
 * @param {(src: string) => string | undefined} [moved] Where a `src` leads, if the page is published in another place.
 * @returns {Promise<import("./headless.js").Source>}
 */
export async function sourceOf({ attributes }, folder, moved) {
  const { scenario, src } = attributes;
  if (scenario) return { text: scenario, folder, attributes };
  if (!src) throw refusal("data", "src", "It has neither a scenario nor a src.");
  const address = decodeURI(src.replace(/[?#].*/, ""));
  const path = moved?.(address) ?? resolve(folder, address);
  return { text: await readText(path), folder: dirname(path), attributes };
}

/** @param {Element} figure */
const claimsOf = (figure) =>
  (figure.getAttribute("claims") ?? "")
    .split(";")
    .map((claim) => claim.trim())
    .filter(Boolean);

/**
 * What a `<cutoff-number>` shows once its figure has run.
 * @param {Headless} lab
 * @param {Element} number
 */
export function valueOf(lab, { attributes }) {
  return attributes.setting === undefined ? lab.field(attributes.field ?? "") : lab.setting(attributes.setting);
}

/**
 * @param {Element} page
 * @param {Element} figure
 */
export const numbersOf = (page, figure) =>
  page.querySelectorAll("cutoff-number").filter((number) => figure.id && number.getAttribute("for") === figure.id);

/**
 * @param {Headless} lab
 * @param {Element} page
 * @param {Element} figure
 */
export function faultsOf(lab, page, figure) {
  const isKnown = (/** @type {string} */ name) => KNOWN.includes(name.toLowerCase()) || name.includes("-");
  const unknown = Object.keys(figure.attributes).filter((name) => !isKnown(name));
  return [
    ...unknown.map((name) => `It has no attribute ${name}.`),
    ...lab.faults(claimsOf(figure)),
    ...numbersOf(page, figure).flatMap((number) => faultOf(lab, number) ?? []),
  ];
}

/**
 * @param {Headless} lab
 * @param {Element} number
 */
function faultOf(lab, number) {
  const { setting, field, min = "-Infinity", max = "Infinity" } = number.attributes;
  try {
    const [name, written, value] = [setting ?? field, number.text.trim(), valueOf(lab, number)];
    const amount = Number(value.replaceAll(",", ""));
    if (amount < Number(min) || amount > Number(max)) return `${name} is ${value}, which is outside its min and max.`;
    return written === "" || written === value
      ? undefined
      : `The text gives ${name} as ${written}, but it is ${value}.`;
  } catch (thrown) {
    return messageOf(thrown);
  }
}

/**
 * The numbers that name no figure of their page.
 * @param {Element} page
 */
export function straysOf(page) {
  const ids = page.querySelectorAll("cutoff-lab").map((figure) => figure.id);
  const names = page.querySelectorAll("cutoff-number").map((number) => number.getAttribute("for") ?? "");
  return names
    .filter((name) => !name || !ids.includes(name))
    .map((name) => `A number is for "${name}", which is no figure's id.`);
}

/**
 * @param {string} file A scenario, or a page in HTML or Markdown.
 * @returns {Promise<{runs: number, faults: string[]}>}
 */
async function checkFile(file) {
  const [text, folder] = [await readText(file), dirname(file)];
  if (/\.json$/i.test(file)) {
    return { runs: 1, faults: await withLab({ text, folder, attributes: {} }, (lab) => lab.faults([])) };
  }
  const isMarkdown = /\.(mdx?|markdown)$/i.test(file);
  const page = parse(isMarkdown ? renderMarkdown(text, /\.mdx$/i.test(file)) : text);
  const figures = page.querySelectorAll("cutoff-lab");
  const faults = straysOf(page);
  for (const [index, figure] of figures.entries()) {
    const own = await sourceOf(figure, folder, (src) => (isMarkdown ? publishedPath(file, src) : undefined))
      .then((source) => withLab(source, (lab) => faultsOf(lab, page, figure)))
      .catch((thrown) => [messageOf(thrown)]);
    faults.push(...own.map((fault) => `figure ${figure.id || index + 1}: ${fault}`));
  }
  return { runs: figures.length, faults };
}

/** @param {string[]} files */
export async function check(files) {
  let runs = 0;
  const faults = [];
  for (const file of files) {
    const checked = await checkFile(file).catch((thrown) => ({ runs: 1, faults: [messageOf(thrown)] }));
    runs += checked.runs;
    faults.push(...checked.faults.map((fault) => `${file}: ${fault}`));
  }
  // A check of the wrong files must not pass.
  if (runs === 0) faults.push("These files have no lesson and no <cutoff-lab>.");
  return { runs, faults };
}
