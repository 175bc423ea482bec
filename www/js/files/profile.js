// Reads a query profile's file. The page's reader and the command line both run this.
import { readProfile } from "#wasm/cutoff-import.js";
import { refusal, unreadable } from "../errors.js";

/** As `PROFILE_BYTES` in core/src/limits.rs, so that a larger file is refused before it is read. */
const MOST_BYTES = 64 * 2 ** 20;

/**
 * @param {string} name
 * @param {import("./import.js").Contents} file
 * @returns {Promise<string>} Its system and plan, as JSON.
 */
export async function profileOf(name, file) {
  if (file.size > MOST_BYTES) throw refusal("limit", "profile", `${name} is past the limit of 64 MiB for a profile.`);
  const reading = file.size > 0 ? file.slice(0, file.size).arrayBuffer() : Promise.resolve(new ArrayBuffer(0));
  const bytes = await reading.catch((thrown) => Promise.reject(unreadable(name, thrown)));
  return readProfile(name, new Uint8Array(bytes));
}
