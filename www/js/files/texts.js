import { decodedFile } from "./store.js";

/**
 * One of a scenario's texts as a file, if it is a profile. `Text` in core/src/scenario/text.rs has the forms.
 * @param {string} text
 * @returns {{path: string, held?: Blob} | undefined} `held` is its contents, if the scenario holds them.
 */
export function profileFileOf(text) {
  const { profile, profileFile: { path, base64 } = {} } = JSON.parse(text);
  if (profile !== undefined) return { path: "The profile's text", held: new Blob([profile]) };
  return path === undefined ? undefined : { path, held: base64 === null ? undefined : decodedFile(path, base64) };
}
