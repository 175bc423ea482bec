import { fromUint8Array } from "js-base64";
import { refusal } from "../errors.js";

/** A scenario is one string in the browser's memory, several times over while it is saved. */
const MOST_BYTES = 64 * 2 ** 20;

/**
 * A scenario's `data`: the contents of its files in base64, by path.
 * @param {import("./store.js").Files} files
 * @param {import("./store.js").FileRequest[]} requests
 */
export async function encodedFiles(files, requests) {
  const blobs = await files.byPath(requests);
  if (blobs.reduce((sum, [, blob]) => sum + blob.size, 0) > MOST_BYTES) {
    throw refusal("limit", "data", "A scenario holds at most 64 MiB of files. Save it without them, and send both.");
  }
  const encode = async (/** @type {[string, Blob]} */ [path, blob]) => [
    path,
    fromUint8Array(new Uint8Array(await blob.arrayBuffer())),
  ];
  return Object.fromEntries(await Promise.all(blobs.map(encode)));
}
