// Runs a page's figures as the site is built: checks their claims, fills in their numbers and draws their stills.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { messageOf } from "../js/errors.js";
import { faultsOf, numbersOf, sourceOf, straysOf, valueOf } from "../js/node/check.js";
import { stillOf, withLab } from "../js/node/headless.js";
import { cardOf } from "./card.js";
import { figurePath } from "./topics.js";

/** @typedef {import("node-html-parser").HTMLElement} Element */

/** A figure's widths in pages.css: on a phone, and at its widest. */
const WIDTHS = { narrow: 328, wide: 780 };
/** In the prose, `[[hook:rowCount]]` is that field of the figure `hook` as it is written. It does not follow a control. */
const FIXED_NUMBER = /\[\[([\w-]+):([\w.]+)\]\]/g;

/**
 * @param {string} path
 * @param {string} text
 */
function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/**
 * A draft keeps what it has run, even across changes to the engine, so that a change to the text shows at once.
 * @template Result
 * @param {unknown} inputs
 * @param {() => Promise<Result>} run
 * @returns {Promise<Result>}
 */
async function remembered(inputs, run) {
  if (!process.env.CUTOFF_DRAFT) return run();
  const path = join("target/figures", createHash("sha256").update(JSON.stringify(inputs)).digest("hex"));
  if (!existsSync(path)) write(path, JSON.stringify(await run()));
  return JSON.parse(readFileSync(path, "utf8"));
}

/**
 * A scenario in the form that opens without the SQL parser.
 * @param {string} path
 */
export function typed(path) {
  const text = readFileSync(path, "utf8");
  return remembered(text, () =>
    withLab({ text, folder: dirname(path), attributes: {} }, (lab) => {
      const [fault] = lab.faults([]);
      if (fault) throw new Error(`${path}: ${fault}`);
      // A lesson that names its start counts as one that a learner has begun.
      const { lesson: { start, ...lesson } = {}, ...scenario } = JSON.parse(lab.scenario());
      return JSON.stringify({ ...(start ? { ...start, lesson } : scenario), view: JSON.parse(text).view });
    }),
  );
}

/**
 * @param {Element} page
 * @param {Element} figure
 * @param {string} folder The one that its `src` is relative to.
 * @param {{fields: string[], isPicture: boolean}} uses The fields that the prose has as fixed numbers, and whether it
 *   stands for its essay.
 */
async function run(page, figure, folder, { fields, isPicture }) {
  const source = await sourceOf(figure, folder);
  const numbers = numbersOf(page, figure);
  const widths = figure.hasAttribute("parts") && !figure.hasAttribute("hidden") ? Object.values(WIDTHS) : [];
  return remembered([source, fields, isPicture, numbers.map(String)], () =>
    withLab(source, (lab) => ({
      faults: faultsOf(lab, page, figure),
      numbers: numbers.map((number) => valueOf(lab, number)),
      fields: Object.fromEntries(fields.map((field) => [field, lab.field(field)])),
      stills: widths.map((width) => stillOf(lab, width)),
      caption: lab.caption(),
      card: isPicture ? cardOf(lab) : undefined,
    })),
  );
}

/**
 * Writes a figure's stills beside its page, and puts them in the element.
 * @param {Element} figure
 * @param {{stills: string[], caption: string}} drawn
 * @param {string} stem The start of their paths.
 */
function addStills(figure, { stills, caption }, stem) {
  const [narrow, wide] = stills.map((svg, index) => {
    const path = `${stem}-${Object.keys(WIDTHS)[index]}.svg`;
    write(path, svg);
    return { name: basename(path), size: / width="\S+" height="\S+"/.exec(svg)?.[0] };
  });
  if (!narrow || !wide) return;
  figure.innerHTML =
    `<picture><source media="(max-width: 560px)" srcset="${narrow.name}"${narrow.size}>` +
    `<img src="${wide.name}"${wide.size} loading="lazy"></picture>`;
  figure.querySelector("img")?.setAttribute("alt", caption);
}

/**
 * A figure that is `hidden` is run only for its numbers and its claims.
 * @param {Element} page
 * @param {{root: string, output: string, picture?: string}} about The way from it to the site's top, the path of its
 *   HTML, and the id of the figure that its card shows.
 */
export async function runFigures(page, { root, output, picture }) {
  const paragraphs = page.querySelectorAll("main p, main li");
  const fixed = paragraphs.flatMap((block) => [...block.text.matchAll(FIXED_NUMBER)]);
  const faults = straysOf(page);
  /** @type {Record<string, Record<string, string>>} */
  const fieldsOf = {};
  for (const [index, figure] of page.querySelectorAll("cutoff-lab").entries()) {
    const [name, src] = [figure.id || String(index + 1), figure.getAttribute("src")];
    const fields = fixed.filter(([, id]) => id === figure.id).map(([, , field = ""]) => field);
    try {
      const file = src && basename(src);
      if (file) figure.setAttribute("src", file);
      const uses = { fields, isPicture: name === picture };
      const result = await run(page, figure, file ? dirname(figurePath(file)) : ".", uses);
      if (result.card) write(output.replace(/\.html$/, "-card.svg"), result.card);
      faults.push(...result.faults.map((fault) => `Figure ${name}: ${fault}`));
      fieldsOf[name] = result.fields;
      numbersOf(page, figure).forEach((number, place) => (number.textContent = result.numbers[place] ?? ""));
      addStills(figure, result, output.replace(/\.html$/, `-${name}`));
      if (file) {
        figure.setAttribute("src", `${root}figures/${file}`);
        write(join(dirname(output), root, "figures", file), await typed(figurePath(file)));
      }
      if (figure.hasAttribute("hidden")) figure.remove();
    } catch (thrown) {
      faults.push(`Figure ${name}: ${messageOf(thrown)}`);
    }
  }
  faults.push(...fixed.filter(([, id = ""]) => !fieldsOf[id]).map(([whole]) => `${whole} names no figure that ran.`));
  if (picture && !fieldsOf[picture]) faults.push(`Its picture, ${picture}, names no figure that ran.`);
  if (faults.length > 0) throw new Error(`${basename(output)}:\n${faults.join("\n")}`);
  for (const block of paragraphs) {
    block.innerHTML = block.innerHTML.replace(FIXED_NUMBER, (_, id, field) => fieldsOf[id]?.[field] ?? "");
  }
}
