import { assetsBeside, fetchOk } from "../assets.js";
import { messageOf } from "../errors.js";

const assets = assetsBeside(import.meta.url);

/** `<cutoff-lab>`: a live figure. docs/embedding.md describes its attributes, methods and events. */
class CutoffLab extends HTMLElement {
  static observedAttributes = ["scenario", "src", "panels", "controls", "step", "theme", "autoplay"];

  #shadow = this.attachShadow({ mode: "open" });
  #observer = new IntersectionObserver((entries) => this.#seen(entries.at(-1)?.isIntersecting ?? false), {
    rootMargin: "200px",
  });
  #full = Object.assign(document.createElement("a"), { className: "full", target: "_blank", text: "Open in full" });
  /** @type {import("../lab.js").Lab | undefined} */
  #lab;
  /** @type {object | undefined} Stands for the start that is under way. */
  #starting;
  #isNear = false;
  #links = 0;
  /** @type {number | undefined} A step that was asked for before there was a run. */
  #sought;

  constructor() {
    super();
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(":host { display: block } :host([hidden]) { display: none }");
    this.#shadow.adoptedStyleSheets = [sheet];
    this.#shadow.append(document.createElement("slot"));
  }

  /** @returns {string} The scenario on screen, as JSON. */
  get scenario() {
    return this.#lab?.app.scenario(true, {}) ?? this.getAttribute("scenario") ?? "";
  }

  /** @param {string | object} scenario An object, its JSON, or a link. */
  set scenario(scenario) {
    this.setAttribute("scenario", typeof scenario === "string" ? scenario : JSON.stringify(scenario));
  }

  /** @param {number} step From 0. Past the end, it is the last. */
  seek(step) {
    this.#sought = this.#lab ? undefined : step;
    this.#lab?.app.seek(step);
  }

  connectedCallback() {
    // A scenario that was set before the element was defined hides the setter.
    if (Object.hasOwn(this, "scenario")) {
      const { scenario } = this;
      Reflect.deleteProperty(this, "scenario");
      this.scenario = scenario;
    }
    this.#observer.observe(this);
  }

  disconnectedCallback() {
    this.#observer.disconnect();
    this.#lab?.destroy();
    this.#lab = this.#starting = undefined;
    this.#shadow.replaceChildren(document.createElement("slot"));
  }

  /** @param {string} name */
  attributeChangedCallback(name) {
    const lab = this.#lab;
    void lab?.attempt(() => (name === "scenario" || name === "src" ? this.#open(lab) : this.#configure(lab)));
  }

  /** @param {boolean} isNear */
  #seen(isNear) {
    this.#isNear = isNear;
    this.#lab?.app.rest(!isNear);
    if (!isNear) return this.#lab?.host.pool.rest();
    if (this.#starting) return;
    this.#start((this.#starting = {})).catch((thrown) => {
      const message = `Cutoff could not start: ${messageOf(thrown)}`;
      this.#shadow.replaceChildren(document.createElement("slot"), message);
      this.#starting = undefined;
      this.#tell("error", { message, field: "" });
    });
  }

  /** @param {object} starting */
  async #start(starting) {
    const { Lab } = await import("../lab.js");
    const lab = await Lab.start(assets, this.#shadow, {
      changed: () => void this.#relink(lab),
      told: ({ type, detail }) => this.#tell(type, detail),
    });
    if (starting !== this.#starting) return lab.destroy();
    this.#lab = lab;
    lab.host.outside.append(this.#full);
    lab.app.rest(!this.#isNear);
    const configured = lab.attempt(() => this.#configure(lab));
    this.#shadow.replaceChildren(lab.root);
    await configured;
    await lab.attempt(() => this.#open(lab));
    if (this.#sought !== undefined) this.seek(this.#sought);
  }

  /** @param {import("../lab.js").Lab} lab */
  #configure(lab) {
    const [panels, controls, step, theme, autoplay] = ["panels", "controls", "step", "theme", "autoplay"].map((name) =>
      this.getAttribute(name),
    );
    lab.app.embed({ panels, controls, step, theme, autoplay: autoplay !== null && autoplay !== "false" });
  }

  /** @param {import("../lab.js").Lab} lab */
  async #open(lab) {
    const [scenario, src] = [this.getAttribute("scenario"), this.getAttribute("src")];
    const base = (lab.host.files.base = scenario || !src ? undefined : new URL(src, document.baseURI));
    if (base) return lab.open(fetchOk(base).then((response) => response.text()));
    return scenario ? lab.open(scenario) : lab.app.begin();
  }

  /** @param {import("../lab.js").Lab} lab */
  async #relink(lab) {
    const number = ++this.#links;
    // An embed's rows are on a public page already, so its link carries them if they fit.
    const link = await lab.link(true).catch(() => lab.link(false).catch(() => assets.source.site));
    if (number === this.#links) this.#full.href = link;
  }

  /**
   * @param {string} type
   * @param {object} detail
   */
  #tell(type, detail) {
    this.dispatchEvent(new CustomEvent(`cutoff-${type}`, { detail, bubbles: true }));
  }
}

if (!customElements.get("cutoff-lab")) customElements.define("cutoff-lab", CutoffLab);
