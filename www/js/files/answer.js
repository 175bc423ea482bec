// The importer's side of a Reader, in a browser's worker or a thread of Node.js.
import init, { parseSql } from "#wasm/cutoff-import.js";
import { isRefusal, messageOf } from "../errors.js";
import { importFiles } from "./import.js";

/** @import {Question, Answer} from "./reader.js" */

/** @type {Promise<unknown> | undefined} */
let started;

/**
 * @param {Question & {id: number, module: WebAssembly.Module}} question
 * @param {(answer: Answer & {id: number}) => void} send
 */
export async function answer(question, send) {
  /** @param {Answer} answer */
  const tell = (answer) => send({ id: question.id, ...answer });
  try {
    await (started ??= init({ module_or_path: question.module }));
    if ("sql" in question) return tell({ result: parseSql(question.sql) });
    const { request, blobs } = question;
    tell({ result: await importFiles(request, blobs, (progress, deadline) => tell({ progress, deadline })) });
  } catch (thrown) {
    tell({ failure: isRefusal(thrown) ? thrown : messageOf(thrown) });
  }
}
