import { asRefusal } from "../errors.js";

/** @typedef {{sql: string} | {profile: string, files: Stored[]} | {request: string, files: Stored[]}} Question */
/** @typedef {Blob | {path: string, size: number}} Stored In Node.js, a file on disk is named by its path. */
/**
 * @typedef {object} Answer
 * @property {number} [progress]
 * @property {import("./import.js").Deadline} [deadline]
 * @property {unknown} [result]
 * @property {import("../errors.js").Refusal | string} [failure]
 */
/** @typedef {Pick<Worker, "onmessage" | "onerror" | "terminate"> & {postMessage(message: unknown): void}} Thread */
/** @typedef {{module(name: "import" | "parser"): Promise<WebAssembly.Module>, source: {startWorker(name: "reader.js"): Thread}}} Tools */

/** Asks the SQL parser and the importer, in a worker. Each is downloaded when it is first asked. */
export class Reader {
  #assets;
  /** @type {Thread | undefined} */
  #worker;
  /** @type {Map<number, (answer: Answer) => void>} */
  #asked = new Map();
  #nextId = 0;

  /** @param {Tools} assets */
  constructor(assets) {
    this.#assets = assets;
  }

  /**
   * @param {string} sql
   * @returns {Promise<string>}
   */
  parse(sql) {
    return this.#ask({ sql }, () => {}).catch((thrown) => {
      throw asRefusal(thrown, "sql", "The SQL reader failed");
    });
  }

  /**
   * @param {string} name
   * @param {Stored} file
   * @returns {Promise<string>}
   */
  profile(name, file) {
    return this.#ask({ profile: name, files: [file] }, () => {}).catch((thrown) => {
      throw asRefusal(thrown, "profile", "The profile reader stopped");
    });
  }

  /**
   * @param {string} request
   * @param {Stored[]} files
   * @param {(share: number) => void} progress
   * @returns {Promise<import("./import.js").Imported>}
   */
  read(request, files, progress) {
    return this.#ask({ request, files }, progress).catch((thrown) => {
      throw asRefusal(thrown, "file", "The file reader stopped");
    });
  }

  /** Lets the worker go, unless it has a question to answer. */
  rest() {
    if (this.#asked.size === 0) this.stop("it was not needed");
  }

  /**
   * Frees the worker's memory. What was asked and not answered fails.
   * @param {NonNullable<Answer["failure"]>} cause
   */
  stop(cause) {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#asked.forEach((hear) => hear({ failure: cause }));
  }

  /**
   * @param {Question} question
   * @param {(share: number) => void} onProgress
   * @returns {Promise<any>}
   */
  #ask(question, onProgress) {
    const id = this.#nextId++;
    return new Promise((resolve, reject) => {
      /** @type {ReturnType<typeof setTimeout> | undefined} */
      let timer;
      this.#asked.set(id, ({ progress, deadline, result, failure }) => {
        clearTimeout(timer);
        if (deadline) timer = setTimeout(() => this.stop(deadline.refusal), deadline.ms);
        if (progress !== undefined) return onProgress(progress);
        this.#asked.delete(id);
        if (failure === undefined) return resolve(result);
        reject(failure);
        // Anything but a refusal may have left the importer's memory in any state.
        if (typeof failure === "string") this.stop(failure);
      });
      this.#assets.module("sql" in question ? "parser" : "import").then(
        (module) => this.#asked.has(id) && (this.#worker ??= this.#hire()).postMessage({ id, module, ...question }),
        (thrown) => this.stop(thrown.message),
      );
    });
  }

  #hire() {
    const worker = this.#assets.source.startWorker("reader.js");
    worker.onmessage = ({ data }) => this.#asked.get(data.id)?.(data);
    worker.onerror = (event) => {
      event.preventDefault();
      this.stop(event.message || "its script could not be loaded");
    };
    return worker;
  }
}
