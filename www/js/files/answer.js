// The importer's side of a Reader, in a browser's worker or a thread of Node.js.
import init, { parseSql } from "#wasm/cutoff-import.js";
import { isRefusal, messageOf } from "../errors.js";
import { importFiles } from "./import.js";
import { profileOf } from "./profile.js";

/** @import {Answer} from "./reader.js" */
/** @import {Contents} from "./import.js" */

/** @type {Promise<unknown> | undefined} */
let started;

/**
 * @param {({sql: string} | {profile: string, files: [Contents]} | {request: string, files: Contents[]}) & {id: number, module: WebAssembly.Module}} question
 * @param {(answer: Answer & {id: number}, handedOver: ArrayBuffer[]) => void} send
 */
export async function answer(question, send) {
  /**
   * @param {Answer} answer
   * @param {ArrayBuffer[]} handedOver
   */
  const tell = (answer, ...handedOver) => send({ id: question.id, ...answer }, handedOver);
  try {
    await (started ??= init({ module_or_path: question.module }));
    if ("sql" in question) return tell({ result: parseSql(question.sql) });
    if ("profile" in question) return tell({ result: await profileOf(question.profile, question.files[0]) });
    const result = await importFiles(question.request, question.files, (progress, deadline) =>
      tell({ progress, deadline }),
    );
    tell({ result }, result.table.buffer);
  } catch (thrown) {
    tell({ failure: isRefusal(thrown) ? thrown : messageOf(thrown) });
  }
}
