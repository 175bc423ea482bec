// Reads files in a thread of its own, which can be stopped.
import { createReadStream } from "node:fs";
import { Readable } from "node:stream";
import { parentPort } from "node:worker_threads";
import { answer } from "../files/answer.js";

/**
 * A file on disk is read a piece at a time, as a Blob is.
 * @param {Blob | {path: string, size: number}} file
 * @returns {import("../files/contents.js").Contents}
 */
function contentsOf(file) {
  if (!("path" in file)) return file;
  const stream = () => Readable.toWeb(createReadStream(file.path, { end: file.size - 1 }));
  return { size: file.size, stream: /** @type {() => ReadableStream<Uint8Array>} */ (stream) };
}

parentPort?.on("message", (question) =>
  answer({ ...question, files: question.files?.map(contentsOf) }, (message, transfer) =>
    parentPort?.postMessage(message, transfer),
  ),
);
