// Tables from files on disk, read as the page reads them.
import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { Worker } from "node:worker_threads";
import { isRefusal, unreadable } from "../errors.js";
import { Reader } from "../files/reader.js";
import { decodedFile } from "../files/store.js";
import { ASSETS } from "./site.js";

/** After larger files than this, or a larger table, the thread is ended to give its memory back. */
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
 * @param {string} folder
 * @param {{path: string, held?: Blob}} file
 */
export function readProfile(folder, { path, held }) {
  const profile = queue.then(() => {
    thread?.ref();
    return reader.profile(path, held ?? open(folder, path));
  });
  queue = profile.catch(() => {}).then(() => thread?.unref());
  return profile;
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
    let isSmall = true;
    try {
      const files = /** @type {string[]} */ (JSON.parse(request).paths).map(find);
      isSmall = files.reduce((bytes, file) => bytes + file.size, 0) <= SMALL_BYTES;
      const { table, preview } = await reader.read(request, files, () => {});
      isSmall &&= table.length <= SMALL_BYTES;
      return { table, notes: preview.notes };
    } catch (thrown) {
      // A small file can unpack to a limit, or run the reader out of memory.
      if (isRefusal(thrown) && thrown.kind === "limit") isSmall = false;
      throw thrown;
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
