import { readFile } from "node:fs/promises";
import { unreadable } from "../errors.js";
import { prepare } from "../prepare.js";
import { newEngine, supplierIn } from "./engine.js";

/** @param {string} file */
export async function readText(file) {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await readFile(file));
  } catch (thrown) {
    throw unreadable(file, thrown);
  }
}

/**
 * The report of a scenario, as JSON. Bad input is thrown as a refusal.
 * @param {string} scenario
 * @param {string} folder What its files' paths are relative to.
 */
export async function report(scenario, folder) {
  const engine = newEngine();
  try {
    return engine.report(0, await prepare(engine, 0, scenario, supplierIn(folder)));
  } finally {
    engine.free();
  }
}
