// Reads files in a thread of its own, which can be stopped.
import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { parentPort } from "node:worker_threads";
import { answer } from "../files/answer.js";

/**
 * A file on disk is read a piece at a time, as a Blob is.
 * @param {Blob | {path: string, size: number}} file
 * @returns {import("../files/import.js").Contents}
 */
function contentsOf(file) {
  if (!("path" in file)) return file;
  const slice = (/** @type {number} */ start, /** @type {number} */ end) => ({
    async arrayBuffer() {
      const piece = await buffer(createReadStream(file.path, { start, end: end - 1, highWaterMark: end - start }));
      return new Uint8Array(piece).buffer;
    },
  });
  return { size: file.size, slice };
}

parentPort?.on("message", (question) =>
  answer({ ...question, files: question.files?.map(contentsOf) }, (message, transfer) =>
    parentPort?.postMessage(message, transfer),
  ),
);
