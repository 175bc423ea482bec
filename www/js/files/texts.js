import { decodedFile } from "./store.js";

/**
 * The file that one of a scenario's texts stands for, if it is a profile's. `Text` in core/src/scenario/text.rs has the forms.
 * @param {string} text
 * @returns {{path: string, held?: Blob} | undefined} `held` is its contents, if the scenario holds them.
 */
export function profileFileOf(text) {
  const { path, base64 } = JSON.parse(text).profileFile ?? {};
  return path === undefined ? undefined : { path, held: base64 === null ? undefined : decodedFile(path, base64) };
}
