// Parses SQL and reads files off the main thread.
import init, { parseSql } from "#wasm/cutoff-import.js";
import { isRefusal, messageOf } from "../../www/js/errors.js";
import { importFiles } from "../../www/js/files/import.js";

/** @import {Question, Answer} from "../../www/js/files/reader.js" */

/** @type {Promise<unknown> | undefined} */
let started;

self.onmessage = async (/** @type {MessageEvent<Question & {id: number, module: WebAssembly.Module}>} */ { data }) => {
  /** @param {Answer} answer */
  const tell = (answer) => self.postMessage({ id: data.id, ...answer });
  try {
    await (started ??= init({ module_or_path: data.module }));
    if ("sql" in data) return tell({ result: parseSql(data.sql) });
    tell({ result: await importFiles(data.request, data.blobs, (progress) => tell({ progress })) });
  } catch (thrown) {
    tell({ failure: isRefusal(thrown) ? thrown : messageOf(thrown) });
  }
};
