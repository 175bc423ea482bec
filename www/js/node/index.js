// The package's JavaScript API. www/package/api.d.ts declares it.
import { isRefusal } from "../errors.js";
import { report } from "./run.js";

/**
 * @param {object | string} scenario
 * @param {{folder?: string}} [options]
 * @returns {Promise<object>}
 */
export async function run(scenario, { folder = "." } = {}) {
  const digits = (/** @type {string} */ _, /** @type {unknown} */ value) =>
    typeof value === "bigint" ? String(value) : value;
  try {
    const text = typeof scenario === "string" ? scenario : JSON.stringify(scenario ?? null, digits);
    return JSON.parse(await report(text, folder));
  } catch (thrown) {
    if (!isRefusal(thrown)) throw thrown;
    throw Object.assign(new Error(thrown.message), { field: thrown.field, position: thrown.position });
  }
}
