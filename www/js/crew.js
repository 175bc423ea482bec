import { Reader } from "./files/reader.js";
import { refusal } from "./errors.js";
import { Pool } from "./pool.js";

/** The workers that all the instances on a page share: the SQL reader, and a pool for runs that read nobody's files. */
export class Crew {
  /** @type {Set<object>} */
  #awake = new Set();

  /**
   * @param {import("./assets.js").Assets} assets
   * @param {WebAssembly.Module} engine
   */
  constructor(assets, engine) {
    this.reader = new Reader(assets);
    /** @type {import("./prepare.js").Supplier} */
    this.supplier = {
      sample: (name) => assets.sample(name),
      sql: (text) => this.reader.parse(text),
      files: () => Promise.reject(refusal("internal", "file", "A shared worker was asked for an instance's files.")),
    };
    this.pool = new Pool(engine, () => assets.worker(), this.supplier);
  }

  /** @param {object} instance */
  wake(instance) {
    this.#awake.add(instance);
    this.pool.warm();
  }

  /**
   * The workers go once no instance is awake.
   * @param {object} instance
   */
  rest(instance) {
    this.#awake.delete(instance);
    if (this.#awake.size > 0) return;
    this.pool.rest();
    this.reader.rest();
  }
}
