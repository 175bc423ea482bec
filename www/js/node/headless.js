// The playground with no page. web/ui/src/headless.rs is the other side.
import { Draft, Headless } from "#wasm/cutoff-main.js";
import { readAttributes } from "../embed/attributes.js";
import { decodeLink, isLink } from "../link.js";
import { prepare } from "../prepare.js";
import { asset, newEngine, parse, supplierIn } from "./engine.js";

/** The scenario stays open under this id, so that the engine keeps its tables for the jobs. */
const KEEPER = 0;
const JOB = 1;

/**
 * @typedef {object} Source
 * @property {string} text A scenario's JSON, or a link.
 * @property {string} folder What its files' paths are relative to.
 * @property {Record<string, string | undefined>} attributes As the element takes them.
 */

/**
 * Opens a scenario as `<cutoff-lab>` would, for as long as `use` runs.
 * @template Result
 * @param {Source} source
 * @param {(lab: Headless) => Result} use
 */
export async function withLab({ text, folder, attributes }, use) {
  const scenario = isLink(text) ? await decodeLink(text) : text;
  const [engine, supplier] = [newEngine(), supplierIn(folder)];
  /** @type {Headless | undefined} */
  let lab;
  try {
    await prepare(engine, KEEPER, scenario, supplier);
    const draft = new Draft(scenario);
    const parsed = await Promise.all(draft.sql().map(supplier.sql));
    const written = readAttributes((name) => attributes[name]);
    lab = new Headless(draft, parsed, written, (scenario, task) => runJob(engine, scenario, task));
    return use(lab);
  } finally {
    lab?.free();
    engine.free();
  }
}

/**
 * @param {import("#wasm/cutoff-main.js").Engine} engine
 * @param {string} scenario
 * @param {Uint8Array} task
 */
function runJob(engine, scenario, task) {
  try {
    engine.supplySql(JOB, engine.open(JOB, scenario).texts.map(parse));
    engine.start(JOB, task);
    while (!engine.advance(JOB));
    return engine.reply(JOB) ?? new Uint8Array();
  } finally {
    engine.close(JOB);
  }
}

/**
 * @param {Headless} lab
 * @param {number} width
 */
export const stillOf = (lab, width) => lab.still(width, String(asset("still.css")).trim());
