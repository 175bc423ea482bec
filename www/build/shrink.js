// Takes out of the page's download what no browser needs.
import { readFileSync, writeFileSync } from "node:fs";
import { EXPORT_SECTION, ModuleReader, leb128, sized } from "./wasm-bytes.js";

const HASH_DIGITS = 16;
const IMPORT_HASH = new RegExp(`(?<=__wbg_\\w+_)[0-9a-f]{${HASH_DIGITS}}\\b`, "g");

/**
 * wasm-bindgen keeps imports apart by a hash in each name, which gzip cannot shrink. A serial number does as well.
 * @param {string[]} paths A module and its glue.
 */
export function numberImports(paths) {
  /** @type {string[]} */
  const hashes = [];
  const numbered = (/** @type {string} */ hash) => {
    if (!hashes.includes(hash)) hashes.push(hash);
    return String(hashes.indexOf(hash)).padStart(HASH_DIGITS, "0");
  };
  for (const path of paths) writeFileSync(path, readFileSync(path, "latin1").replace(IMPORT_HASH, numbered), "latin1");
}

/**
 * Only Node.js uses `Headless`. Without its exports, wasm-opt can drop its code.
 * @param {string} path
 */
export function dropHeadless(path) {
  const module = new ModuleReader(readFileSync(path));
  module.skipTo(EXPORT_SECTION);
  const before = module.bytes.subarray(0, module.at);
  module.number();
  const all = Array.from({ length: module.number() }, () => ({
    name: module.sizedPart(),
    kindAndIndex: [module.number(), ...leb128(module.number())],
  }));
  const kept = all.filter(({ name }) => !name.includes("headless_"));
  const entries = kept.flatMap(({ name, kindAndIndex }) => [...sized([...name]), ...kindAndIndex]);
  const section = Uint8Array.from(sized([...leb128(kept.length), ...entries]));
  writeFileSync(path, Buffer.concat([before, section, module.bytes.subarray(module.at)]));
}
