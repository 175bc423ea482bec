// The answering side of a Reader, in a browser's worker or a thread of Node.js.
import initImporter from "#wasm/cutoff-import.js";
import initParser, { parseSql } from "#wasm/cutoff-parser.js";
import { isRefusal, messageOf } from "../errors.js";
import { importFiles } from "./import.js";
import { profileOf } from "./profile.js";

/** @import {Answer} from "./reader.js" */
/** @import {Contents} from "./contents.js" */

/** @type {Partial<Record<"parser" | "importer", Promise<unknown>>>} */
const started = {};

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
    if ("sql" in question) {
      await (started.parser ??= initParser({ module_or_path: question.module }));
      return tell({ result: parseSql(question.sql) });
    }
    await (started.importer ??= initImporter({ module_or_path: question.module }));
    if ("profile" in question) return tell({ result: await profileOf(question.profile, question.files[0]) });
    const result = await importFiles(question.request, question.files, (progress, deadline) =>
      tell({ progress, deadline }),
    );
    tell({ result }, result.table.buffer);
  } catch (thrown) {
    tell({ failure: isRefusal(thrown) ? thrown : messageOf(thrown) });
  }
}
