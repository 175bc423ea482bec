// Reads a query profile's file. The page's reader and the command line both run this.
import { readProfile } from "#wasm/cutoff-import.js";
import { refusal } from "../errors.js";
import { readPieces } from "./contents.js";

/** As `PROFILE_BYTES` in core/src/limits.rs, so that a larger file is refused before it is read. */
const MOST_BYTES = 64 * 2 ** 20;

/**
 * @param {string} name
 * @param {import("./contents.js").Contents} file
 * @returns {Promise<string>} Its system and plan, as JSON.
 */
export async function profileOf(name, file) {
  if (file.size > MOST_BYTES) throw refusal("limit", "profile", `${name} is past the limit of 64 MiB for a profile.`);
  const bytes = new Uint8Array(file.size);
  await readPieces(name, file, (piece, offset) => bytes.set(piece, offset));
  return readProfile(name, bytes);
}
