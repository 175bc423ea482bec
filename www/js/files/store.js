import { toUint8Array } from "js-base64";
import { fetchOk } from "../assets.js";
import { refusal, unreadable } from "../errors.js";
import { Reader } from "./reader.js";

/** @import {Imported} from "./import.js" */

/** @typedef {import("#wasm/cutoff-main.js").FileRequest} FileRequest */

/** @param {string} path */
export const baseName = (path) => path.split(/[\\/]/).at(-1) ?? path;

/** Tables beyond this many are read again when next needed. */
const TABLES_KEPT = 12;

/** The files that a user has given one instance, and the tables made of them. They never leave the browser. */
export class Files {
  #assets;
  /** @type {Map<string, Blob>} The newest file under each path. */
  #named = new Map();
  /** @type {Map<string, Blob[]>} Files that have been read, by their fingerprint. */
  #known = new Map();
  /** @type {Map<string, Promise<Imported>>} */
  #tables = new Map();
  /** @type {Set<Reader>} */
  #readers = new Set();
  /** @type {URL | undefined} The address of a scenario whose files lie beside it. */
  base;

  /** @param {import("../assets.js").Assets} assets */
  constructor(assets) {
    this.#assets = assets;
  }

  /**
   * @param {string} path
   * @param {Blob} blob
   */
  add(path, blob) {
    this.#named.set(path, blob);
    for (const key of this.#tables.keys()) if (!JSON.parse(key).fingerprint) this.#tables.delete(key);
  }

  /**
   * @param {string} path
   * @param {string} base64
   */
  addEncoded(path, base64) {
    this.add(path, decodedFile(path, base64));
  }

  /**
   * Notes that some files, in this order, have a fingerprint.
   * @param {File[]} files
   * @param {string} fingerprint
   */
  know(files, fingerprint) {
    this.#known.set(fingerprint, files);
    files.forEach((file) => this.#named.set(file.name, file));
  }

  /**
   * Lets go of some files, and of the tables that were made of them.
   * @param {File[]} files
   */
  forget(files) {
    const names = files.map((file) => file.name);
    names.forEach((name) => [name, baseName(name)].forEach((path) => this.#named.delete(path)));
    for (const [fingerprint, blobs] of this.#known) {
      if (files.some((file) => blobs.includes(file))) this.#known.delete(fingerprint);
    }
    for (const key of this.#tables.keys()) {
      if (names.some((name) => JSON.parse(key).paths.includes(name))) this.#tables.delete(key);
    }
  }

  /**
   * The table that a scenario asks for.
   * @param {FileRequest} request
   */
  table(request) {
    const key = keyOf(request);
    const table = this.#tables.get(key) ?? this.blobs(request).then((blobs) => this.read(request, blobs).done);
    this.#keep(key, table);
    return table;
  }

  /** @param {FileRequest} request */
  async blobs({ paths, fingerprint = "" }) {
    return this.#known.get(fingerprint) ?? Promise.all(paths.map((path) => this.#find(path)));
  }

  /** @param {FileRequest[]} requests */
  async byPath(requests) {
    /** @type {Map<string, Blob>} */
    const blobs = new Map();
    for (const request of requests) {
      (await this.blobs(request)).forEach((blob, index) => blobs.set(request.paths[index] ?? "", blob));
    }
    return [...blobs];
  }

  /**
   * Reads in a worker of its own, so that cancelling is immediate and the memory is returned afterwards.
   * @param {FileRequest} request
   * @param {Blob[]} blobs
   * @param {(share: number) => void} [progress]
   */
  read(request, blobs, progress = () => {}) {
    const reader = new Reader(this.#assets);
    this.#readers.add(reader);
    const cancel = () => {
      this.#readers.delete(reader);
      reader.stop("it was cancelled");
    };
    const done = reader.read(JSON.stringify(request), blobs, progress).then((imported) => {
      const { fingerprint } = imported.preview;
      if (!this.#known.has(fingerprint)) this.#known.set(fingerprint, blobs);
      this.#keep(keyOf({ ...request, fingerprint }), Promise.resolve(imported));
      return imported;
    });
    return { done: done.finally(cancel), cancel };
  }

  dispose() {
    this.#readers.forEach((reader) => reader.stop("the playground was closed"));
  }

  /**
   * @param {string} key
   * @param {Promise<Imported>} table
   */
  #keep(key, table) {
    this.#tables.delete(key);
    this.#tables.set(key, table);
    table.catch(() => this.#tables.delete(key));
    [...this.#tables.keys()].slice(0, -TABLES_KEPT).forEach((oldest) => this.#tables.delete(oldest));
  }

  /** @param {string} path */
  async #find(path) {
    const blob = this.#named.get(path) ?? this.#named.get(baseName(path));
    if (blob) return blob;
    if (!this.base) {
      throw refusal("data", "file", `This scenario reads ${path}. Files stay on their owner's computer, so choose it.`);
    }
    try {
      return await (await fetchOk(new URL(path, this.base))).blob();
    } catch (thrown) {
      throw unreadable(path, thrown);
    }
  }
}

/**
 * A file from a scenario's `data`.
 * @param {string} path
 * @param {string} base64
 */
export function decodedFile(path, base64) {
  try {
    return new Blob([/** @type {Uint8Array<ArrayBuffer>} */ (toUint8Array(base64))]);
  } catch {
    throw refusal("data", "data", `The scenario's data for ${path} is not base64.`);
  }
}

/**
 * The same text for equal requests, whatever the order of their fields.
 * @param {FileRequest} request
 */
function keyOf({ paths, read = {}, fingerprint }) {
  const sorted = (/** @type {string} */ _, /** @type {any} */ value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value;
  return JSON.stringify({ paths, read, fingerprint }, sorted);
}
