/**
 * Why the engine, the importer or a download refused. It is plain data, so it can cross between threads.
 * @typedef {import("#wasm/cutoff-main.js").Refusal} Refusal
 */

/**
 * @param {unknown} thrown
 * @returns {thrown is Refusal}
 */
export function isRefusal(thrown) {
  return typeof thrown === "object" && thrown !== null && "kind" in thrown && "field" in thrown;
}

/**
 * @param {Refusal["kind"]} kind
 * @param {string} field
 * @param {string} message
 * @returns {Refusal}
 */
export function refusal(kind, field, message) {
  return { kind, field, message };
}

/** @param {unknown} thrown */
export function messageOf(thrown) {
  return thrown instanceof Error || isRefusal(thrown) ? thrown.message : String(thrown);
}

/**
 * @param {string} name A file's.
 * @param {unknown} thrown
 */
export function unreadable(name, thrown) {
  return refusal("data", "file", `${name} cannot be read: ${messageOf(thrown)}`);
}

/**
 * What was thrown as a refusal. Anything else becomes an internal one that begins with `lead`.
 * @param {unknown} thrown
 * @param {string} field
 * @param {string} lead
 */
export function asRefusal(thrown, field, lead) {
  return isRefusal(thrown) ? thrown : refusal("internal", field, `${lead}: ${messageOf(thrown)}`);
}
