import { messageOf } from "../errors.js";

/** @typedef {import("#wasm/cutoff-main.js").TableSource} Source */

/** A count of docs, and then the start of a compact theta sketch with the default seed, in base64 or in hex. */
export const SKETCH = /\d"?\s*[,;\t]\s*"?(A[Qgw]MD[\w+/]{4}zJ|0[123]0303[\da-f]{6}cc93)/i;

/** @param {import("./import.js").Preview} preview */
export const holdsSketches = ({ firstRows }) => SKETCH.test(firstRows[0]?.join() ?? "");

/** A table that the user is making of their files: how to read them, and what came of the last reading. */
export class OwnTable {
  made = Date.now();
  /** What the browser's storage knows it by. */
  id = crypto.getRandomValues(new Uint32Array(2)).join("-");
  /** @type {Record<string, any>} The scenario's `read`, as the user has set it. */
  read = {};
  /** @type {Record<string, string>} The types that were set for columns which the present settings do not give. */
  idleTypes = {};
  /** @type {number | undefined} */
  rowsPerSegment;
  /** @type {{read: object, preview: import("./import.js").Preview} | undefined} It stays when a later reading fails. */
  good;
  /** @type {string | undefined} */
  problem;
  /** @type {{share: number, cancel: () => void} | undefined} */
  reading;

  /**
   * @param {string} name
   * @param {File[]} files
   */
  constructor(name, files) {
    this.name = name;
    this.files = files;
  }

  segments() {
    const { rows = 0, segments = 0 } = this.good?.preview ?? {};
    return this.rowsPerSegment ? Math.ceil(rows / this.rowsPerSegment) : segments;
  }

  /** What the browser's storage keeps of it. */
  record() {
    const { id, made, name, files, good, rowsPerSegment } = this;
    return { id, made, name, files, good, read: { ...good?.read }, rowsPerSegment };
  }

  /** The table as a scenario names it. */
  source() {
    if (!this.good) return undefined;
    const paths = this.files.map((file) => file.name);
    const { read, preview } = this.good;
    const file = paths.length === 1 ? paths[0] : paths;
    return { file, read, fingerprint: preview.fingerprint, rowsPerSegment: this.rowsPerSegment };
  }

  /**
   * Reads the files with the current settings.
   * @param {import("./store.js").Files} store
   * @param {() => void} changed
   */
  async load(store, changed) {
    this.cancel();
    const read = JSON.parse(JSON.stringify(this.read));
    const { done, cancel } = store.read({ paths: this.files.map((file) => file.name), read }, this.files, (share) => {
      reading.share = share;
      changed();
    });
    const reading = (this.reading = { share: 0, cancel });
    this.problem = undefined;
    changed();
    const outcome = await done.then(
      ({ preview }) => ({ good: { read, preview } }),
      (thrown) => ({ problem: messageOf(thrown) }),
    );
    if (this.reading !== reading) return;
    const isFirst = !this.good;
    Object.assign(this, outcome, { reading: undefined });
    // One segment would leave the engine nothing to decide, so a large file starts as 10 to 100 of them.
    const { rows = 0, segments } = this.good?.preview ?? {};
    if (isFirst && segments === 1 && rows >= 100) this.rowsPerSegment ??= 10 ** (String(rows).length - 2);
  }

  cancel() {
    if (!this.reading) return;
    this.reading.cancel();
    this.reading = undefined;
    this.problem = "You cancelled the reading.";
  }
}

/**
 * A name that SQL needs no quotes for, unless it is a keyword.
 * @param {string} fileName
 * @param {string[]} taken
 */
export function tableName(fileName, taken) {
  const stem = fileName.replace(/(\.[a-z]+)?(\.gz)?$/i, "").toLowerCase();
  const name = stem
    .replace(/[^\p{L}\p{N}]+/gu, "_")
    .replace(/^_|_$/g, "")
    .replace(/^(?=\d|$)/, "t");
  for (let number = 1; ; number++) {
    const candidate = number === 1 ? name : `${name}_${number}`;
    if (!taken.some((other) => other.toLowerCase() === candidate)) return candidate;
  }
}

/**
 * The file under a name that is not taken. A scenario knows its files by name, so two that shared one would be mixed up.
 * @param {File} file
 * @param {string[]} taken
 */
export function namedApart(file, taken) {
  for (let number = 1; ; number++) {
    const name = number === 1 ? file.name : file.name.replace(/(\.\w+)?(\.gz)?$/i, ` (${number})$&`);
    if (!taken.includes(name)) return number === 1 ? file : new File([file], name);
  }
}
