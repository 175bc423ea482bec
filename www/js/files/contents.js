// Reads a file's bytes as a stream, which in Chromium is twice as fast as asking for one slice after another.
import { unreadable } from "../errors.js";

/** @typedef {{size: number, stream(): ReadableStream<Uint8Array>}} Contents As a Blob has them. */

const CHANGED = "it has been changed or removed since it was chosen.";

/**
 * @param {string} name
 * @param {Contents} file
 * @param {(piece: Uint8Array, offset: number) => void} take Given each piece in turn.
 */
export async function readPieces(name, file, take) {
  if (file.size === 0) return;
  const reader = file.stream().getReader();
  // A browser fails with a TypeError that speaks of the network, whatever is wrong with the file.
  const refuse = (/** @type {unknown} */ thrown) =>
    Promise.reject(unreadable(name, thrown instanceof TypeError ? CHANGED : thrown));
  try {
    for (let offset = 0; offset < file.size;) {
      const { value: piece } = await reader.read().catch(refuse);
      if (!piece) throw unreadable(name, CHANGED);
      take(piece, offset);
      offset += piece.length;
    }
  } catch (thrown) {
    // A piece that is refused must not leave the file open.
    reader.cancel().catch(() => {});
    throw thrown;
  }
}
