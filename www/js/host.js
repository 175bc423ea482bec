import { asRefusal } from "./errors.js";
import { Reader } from "./files/reader.js";
import { Files } from "./files/store.js";
import { profileFileOf } from "./files/texts.js";
import { fitToWindow } from "./fit.js";
import { Pool } from "./pool.js";
/** @import {Editor, Host as Declared, News, Refusal} from "#wasm/cutoff-main.js" */

/**
 * What an instance tells whoever mounted it.
 * @typedef {object} Listener
 * @property {() => void} changed Its link has changed.
 * @property {(news: News) => void} told A run has ended, or the cursor has reached a decision.
 * @property {(what: string) => void} asked The user wants a dialog, a lesson or a file picker.
 */

/**
 * The browser as the Rust front end sees it.
 * @implements {Declared} as `web/ui/src/host.rs` declares it.
 */
export class Host {
  /** The front end places this element within its frame, and leaves its contents to JavaScript. */
  outside = document.createElement("div");
  #listener;

  /**
   * @param {import("./assets.js").Assets} assets
   * @param {WebAssembly.Module} engine
   * @param {Listener} listener
   */
  constructor(assets, engine, listener) {
    this.reader = new Reader(assets);
    this.#listener = listener;
    this.files = new Files(assets);
    this.pool = new Pool(engine, () => assets.worker(), {
      sample: (name) => assets.sample(name),
      sql: (text) => this.reader.parse(text),
      files: async (request) => ({ table: (await this.files.table(JSON.parse(request))).table, notes: [] }),
    });
  }

  /** @type {Declared["submit"]} */
  submit = (...order) => this.pool.submit(...order);

  /**
   * What the importer makes of one of a scenario's texts.
   * @param {string} text
   */
  async resolve(text) {
    const file = profileFileOf(text);
    if (!file) return this.reader.parse(text);
    const [blob] = file.held ? [file.held] : await this.files.blobs({ paths: [file.path] });
    return this.reader.profile(file.path, /** @type {Blob} */ (blob));
  }

  /** @param {number} id */
  cancel(id) {
    this.pool.cancel(id);
  }

  outsideElement() {
    return this.outside;
  }

  /**
   * @param {string} text
   * @param {(statements: string | Refusal) => void} hear
   */
  parseSql(text, hear) {
    this.reader.parse(text).then(hear, hear);
  }

  /**
   * @param {string} path
   * @param {string} base64
   */
  keep(path, base64) {
    this.files.addEncoded(path, base64);
    this.pool.forget();
  }

  /**
   * Puts an SQL editor in `parent`, once it has been downloaded.
   * @param {HTMLElement} parent
   * @param {string} label
   * @param {boolean} focus
   * @param {(text: string) => void} typed
   * @returns {Editor}
   */
  editor(parent, label, focus, typed) {
    const editor = import("./editor.js").then(({ Editor }) => new Editor(parent, label, focus, typed));
    editor.catch((thrown) => parent.replaceChildren(asRefusal(thrown, "", "The editor could not be loaded").message));
    /** @param {(editor: import("./editor.js").Editor) => void} action */
    const later = (action) => void editor.then(action, () => {});
    return {
      write: (text) => later((editor) => editor.write(text)),
      offer: (words) => later((editor) => editor.offer(words)),
      mark: (message, line, column) => later((editor) => editor.mark(message, line, column)),
      highlight: (ends) => later((editor) => editor.highlight(ends)),
      destroy: () => later((editor) => editor.destroy()),
    };
  }

  /**
   * @param {string} name
   * @param {BlobPart} contents
   */
  download(name, contents) {
    const href = URL.createObjectURL(contents instanceof Blob ? contents : new Blob([contents]));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  /** @param {HTMLElement} stage */
  fit(stage) {
    return fitToWindow(stage);
  }

  // The front end calls these while it renders, and a listener may call it back, so they wait for the render to end.

  changed() {
    queueMicrotask(() => this.#listener.changed());
  }

  /** @param {News} news */
  tell(news) {
    queueMicrotask(() => this.#listener.told(news));
  }

  /** @param {string} what */
  ask(what) {
    queueMicrotask(() => this.#listener.asked(what));
  }

  dispose() {
    this.#listener = { changed() {}, told() {}, asked() {} };
    this.pool.dispose();
    this.files.dispose();
    this.reader.stop("the playground was closed");
  }
}
