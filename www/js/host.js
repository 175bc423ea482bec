import { asRefusal } from "./errors.js";

import { Files } from "./files/store.js";
import { profileFileOf } from "./files/texts.js";
import { fitToWindow } from "./fit.js";
import { claimFocus } from "./focus.js";
import { Pool } from "./pool.js";
/** @import {Editor, Host as Declared, News, Refusal} from "#wasm/cutoff-main.js" */

/** Loading the editor would slow the first run down. It waits for that run's first reply, but no longer than this. */
const EDITOR_WAIT_MS = 500;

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
  #crew;
  #site;
  #isResting = false;
  #letEditorLoad = () => {};
  /** @type {Promise<void>} */
  #editorMayLoad = new Promise((resolve) => {
    this.#letEditorLoad = resolve;
    setTimeout(resolve, EDITOR_WAIT_MS);
  });

  /**
   * @param {import("./assets.js").Assets} assets
   * @param {WebAssembly.Module} engine
   * @param {import("./crew.js").Crew} crew
   * @param {Listener} listener
   */
  constructor(assets, engine, crew, listener) {
    this.#crew = crew;
    this.#listener = listener;
    this.#site = assets.source.home;
    this.reader = crew.reader;
    this.files = new Files(assets);
    /** Workers know a file by its name, which may mean another file to another instance. So this pool is not shared. */
    this.pool = new Pool(engine, () => assets.worker(), {
      ...crew.supplier,
      files: async (request) => ({ table: (await this.files.table(JSON.parse(request))).table, notes: [] }),
    });
    crew.wake(this);
  }

  /** @type {Declared["submit"]} */
  submit = (scenario, task, priority, readsFiles, hear) =>
    (readsFiles ? this.pool : this.#crew.pool).submit(scenario, task, priority, (reply) => {
      hear(reply);
      this.#letEditorLoad();
    });

  /** @param {boolean} isResting Whether the instance is far from the viewport. */
  rest(isResting) {
    this.#isResting = isResting;
    if (!isResting) return this.#crew.wake(this);
    this.pool.rest();
    this.#crew.rest(this);
  }

  /** @param {string} path */
  addressOf(path) {
    return this.#site && new URL(path, this.#site).href;
  }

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
    this.#crew.pool.cancel(id);
    // This job may be what kept the workers from going.
    if (this.#isResting) this.rest(true);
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
    const mayFocus = focus ? claimFocus(parent) : () => false;
    const editor = this.#editorMayLoad
      .then(() => import("./editor.js"))
      .then(({ Editor }) => new Editor(parent, label, mayFocus(), typed));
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
    this.rest(true);
  }
}
