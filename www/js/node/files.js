// Tables from files on disk, read as the page reads them.
import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { Worker } from "node:worker_threads";
import { unreadable } from "../errors.js";
import { Reader } from "../files/reader.js";
import { decodedFile } from "../files/store.js";
import { ASSETS } from "./site.js";

/** After a larger table than this, or a refusal, the thread is ended to give its memory back. */
const SMALL_BYTES = 2 ** 24;

/** @type {Worker | undefined} */
let thread;
/** @type {WebAssembly.Module | undefined} */
let compiled;
/** @type {Promise<unknown>} Tables are read one at a time, so that a deadline times only its own file. */
let queue = Promise.resolve();

function startWorker() {
  const own = (thread = new Worker(new URL("reader-thread.js", import.meta.url), { execArgv: [] }));
  /** @type {any} */
  const worker = { postMessage: own.postMessage.bind(own), terminate: own.terminate.bind(own) };
  own.on("message", (data) => worker.onmessage({ data }));
  own.on("error", ({ message }) => worker.onerror({ message, preventDefault() {} }));
  return worker;
}

const reader = new Reader({
  module: async () => (compiled ??= new WebAssembly.Module(readFileSync(resolve(ASSETS, "cutoff-import_bg.wasm")))),
  source: { startWorker },
});

/**
 * @param {string} folder
 * @param {string} path
 */
function open(folder, path) {
  try {
    const found = statSync(resolve(folder, path));
    if (!found.isFile()) throw new Error("it is not a file.");
    return { path: resolve(folder, path), size: found.size };
  } catch (thrown) {
    throw unreadable(path, thrown);
  }
}

/**
 * @param {string} folder What paths are relative to.
 * @param {string} request
 * @param {Map<string, string>} held The files that the scenario holds, in base64.
 */
export function readTable(folder, request, held) {
  const find = (/** @type {string} */ path) => {
    const base64 = held.get(path);
    return base64 === undefined ? open(folder, path) : decodedFile(path, base64);
  };
  const table = queue.then(async () => {
    thread?.ref();
    let isSmall = false;
    try {
      const { table, preview } = await reader.read(request, JSON.parse(request).paths.map(find), () => {});
      isSmall = table.length <= SMALL_BYTES;
      return { table, notes: preview.notes };
    } finally {
      if (!isSmall) {
        reader.stop("it has finished");
        await thread?.terminate();
      }
    }
  });
  queue = table.catch(() => {}).then(() => thread?.unref());
  return table;
}
