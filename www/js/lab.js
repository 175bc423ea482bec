import init, { Draft, Instance } from "#wasm/cutoff-main.js";
import { Crew } from "./crew.js";
import { ignoreSecondClicks } from "./double-click.js";
import { asRefusal } from "./errors.js";
import { encodedFiles } from "./files/encode.js";
import { Shelf } from "./files/shelf.js";
import { keepFocus } from "./focus.js";
import { Host } from "./host.js";
import { decodeLink, encodeLink, isLink } from "./link.js";

/** @type {Promise<unknown> | undefined} */
let started;
/** @type {Crew | undefined} */
let crew;

const dialogs = () => import("./dialogs/index.js");

/**
 * One instance of the playground, in an element of a shadow root. Instances share their downloads and their workers.
 * It has a `change` event for whatever would change its link.
 */
export class Lab extends EventTarget {
  /**
   * @param {import("./assets.js").Assets} assets
   * @param {ShadowRoot} shadow
   * @param {Partial<import("./host.js").Listener>} listener
   */
  static async start(assets, shadow, listener) {
    return new Lab(assets, await Lab.load(assets, shadow), listener);
  }

  /**
   * Gets what an instance needs, and returns the engine. A new instance draws itself as soon as its maker waits for anything.
   * @param {import("./assets.js").Assets} assets
   * @param {ShadowRoot} shadow
   */
  static async load(assets, shadow) {
    const [module, sheet] = await Promise.all([assets.module("main"), assets.sheet()]);
    await (started ??= init({ module_or_path: module }));
    if (!shadow.adoptedStyleSheets.includes(sheet)) shadow.adoptedStyleSheets = [...shadow.adoptedStyleSheets, sheet];
    return module;
  }

  root = document.createElement("div");
  /** Where the user says that Cutoff is hosted, if this copy has no address that others could open. */
  hosted = "";
  /** @type {Shelf | undefined} */
  #shelf;
  #isClosed = false;
  #openings = 0;

  /**
   * @param {import("./assets.js").Assets} assets
   * @param {WebAssembly.Module} engine
   * @param {Partial<import("./host.js").Listener>} listener
   */
  constructor(assets, engine, listener) {
    super();
    this.assets = assets;
    const asked = (/** @type {string} */ what) => void this.attempt(() => this.#answer(what));
    const changed = () => {
      listener.changed?.();
      this.dispatchEvent(new Event("change"));
    };
    crew ??= new Crew(assets, engine);
    this.host = new Host(assets, engine, crew, { told() {}, asked, ...listener, changed });
    keepFocus(this.root);
    ignoreSecondClicks(this.root);
    this.app = new Instance(this.root, this.host, matchMedia("(prefers-reduced-motion: reduce)").matches);
  }

  about() {
    return this.app.about();
  }

  /** Only the site has one, so an embed never opens the browser's storage. */
  get shelf() {
    return (this.#shelf ??= new Shelf(this));
  }

  /**
   * Opens a scenario, unless another is opened first. A refused one leaves the instance as it was.
   * @param {string | Promise<string>} source JSON, a link or a link's fragment.
   * @param {import("#wasm/cutoff-main.js").Arrival} [arrival] It decides what of the person's work gives way.
   */
  async open(source, arrival = "link") {
    const opening = ++this.#openings;
    const text = await source;
    const draft = new Draft(isLink(text) ? await decodeLink(text) : text);
    const parsed = await Promise.all(draft.sql().map((text) => this.host.resolve(text)));
    if (opening === this.#openings && !this.#isClosed) this.app.open(draft, parsed, arrival);
  }

  /**
   * Does something for the user, and shows why if it fails.
   * @param {() => unknown} action
   */
  async attempt(action) {
    try {
      await action();
    } catch (thrown) {
      if (this.#isClosed) return;
      const { message, field } = asRefusal(thrown, "", "That did not work");
      this.app.notify(message);
      this.host.tell({ type: "error", detail: { message, field } });
    }
  }

  /**
   * The scenario with its view. Without `withData`, fingerprints stand for the user's rows and files.
   * @param {boolean} withData
   * @param {number} [step] In place of the one on screen.
   */
  async scenario(withData, step) {
    return this.app.scenario(withData, await this.#data(withData), step);
  }

  /** @param {boolean} withData */
  async #data(withData) {
    if (!withData || this.about().files.length === 0) return {};
    return encodedFiles(this.host.files, this.about().files);
  }

  /** @param {boolean} withData */
  async link(withData) {
    return this.#linkTo(await this.scenario(withData));
  }

  /**
   * A link to the start of the open lesson.
   * @param {boolean} withData
   */
  async lessonLink(withData) {
    return this.#linkTo(this.app.lessonStart(withData, await this.#data(withData)));
  }

  /** @param {string} scenario */
  async #linkTo(scenario) {
    return `${this.assets.source.site || this.hosted}#${await encodeLink(scenario)}`;
  }

  /**
   * Takes what the user dropped, picked or pasted.
   * @param {File[]} files
   * @param {boolean} [asTables] Whether the user has said that they hold rows.
   */
  take(files, asTables = false) {
    return this.attempt(async () => (await dialogs()).take(this, files, asTables));
  }

  /** @param {string} what */
  async #answer(what) {
    const [, shipped] = /^open ([\w/]+)$/.exec(what) ?? [];
    if (shipped) return this.open(this.assets.load(`${shipped}.json`, (response) => response.text()));
    const { chooseAny, chooseMissing, chooseWorkload, showBring, showFiles, showShare } = await dialogs();
    if (what === "bring") return showBring(this);
    if (what === "workload") return chooseWorkload(this);
    if (what === "share") return showShare(this);
    if (what === "pick") return chooseAny(this);
    return what === "files" ? showFiles(this) : chooseMissing(this);
  }

  destroy() {
    this.#isClosed = true;
    this.app.destroy();
    this.host.dispose();
    this.root.remove();
  }
}
