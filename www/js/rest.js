// Links the second download into this thread's instance of the first. web/main says what each holds.
import { complete, initSync } from "#wasm/cutoff-main.js";

/** Once there is an instance, `initSync` only returns its exports. */
const exports = () => /** @type {() => ReturnType<typeof initSync> & WebAssembly.ModuleImports} */ (initSync)();

/** @type {Promise<void> | undefined} */
let linked;

/**
 * Linking again would reset the second download's statics, so later calls only wait for the first.
 * @param {WebAssembly.Module} rest
 */
export function linkRest(rest) {
  return (linked ??= WebAssembly.instantiate(rest, { __wasm_split: exports() }).then(complete));
}

/**
 * The first download calls this before it enters the second. Only `complete` leads there, so it is linked by then.
 * @param {number} callback An index in the table of functions.
 * @param {number} data
 */
export function confirmLinked(callback, data) {
  exports().__indirect_function_table.get(callback)(data, true);
}
