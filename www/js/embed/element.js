import { assetsBeside, fetchOk } from "../assets.js";
import { checkBrowser } from "../browser.js";
import { messageOf } from "../errors.js";
import { ATTRIBUTES, readAttributes } from "./attributes.js";
import { figures, news } from "./figures.js";
import { CutoffNumber } from "./number.js";
import { isDarkAround, watchTheme } from "./theme.js";

const assets = assetsBeside(import.meta.url);

/** A run that takes longer than this is shown with its progress, in place of the still. */
const STILL_MS = 500;

/** The author's own content is the still. The live figure is laid out unseen behind it, and then takes its place. */
const sheet = new CSSStyleSheet();
sheet.replaceSync(`
  :host { display: block; position: relative !important }
  :host([hidden]) { display: none !important }
  slot { display: block }
  :host([parts]) slot.empty { min-height: 280px }
  slot:not(.replaced) + div { position: absolute; inset: 0 0 auto; visibility: hidden }
  @media not print { slot.replaced { display: none } }
  @media print { slot.replaced.empty, slot.replaced:not(.empty) + div { display: none } }`);

/** @type {Set<() => void>} */
const themed = new Set();
watchTheme(() => themed.forEach((follow) => follow()));

/** `<cutoff-lab>`: a live figure. docs/embedding.md describes its attributes, methods and events. */
class CutoffLab extends HTMLElement {
  static observedAttributes = ["scenario", "src", ...ATTRIBUTES];

  #shadow = this.attachShadow({ mode: "open" });
  #still = document.createElement("slot");
  #observers = [
    observer("200px", (isNear) => this.#approached(isNear)),
    observer("-60px 0px", (isInView) => this.#seen(isInView)),
  ];
  #full = Object.assign(document.createElement("a"), { className: "full", target: "_blank", text: "Open in full" });
  /** @type {import("../lab.js").Lab | undefined} */
  #lab;
  /** @type {{done?: Promise<void>} | undefined} Stands for the start that is under way. */
  #starting;
  #isNear = false;
  #isInView = false;
  /** @type {boolean | undefined} */
  #isHostDark;
  #followTheme = () => {
    const lab = this.#lab;
    if (lab && this.#isHostDark !== isDarkAround(this)) void lab.attempt(() => this.#configure(lab));
  };
  #links = 0;
  /** @type {number | undefined} A step that was asked for before there was a run. */
  #sought;

  constructor() {
    super();
    this.#shadow.adoptedStyleSheets = [sheet];
    this.#shadow.append(this.#still);
    this.#still.addEventListener("slotchange", () => this.#noteStill());
    figures.set(this, { lab: () => this.#lab, start: () => this.#startOnce() });
  }

  /** @returns {object | null} The report of the last run that finished. */
  get report() {
    return JSON.parse(this.#lab?.app.report() ?? "null");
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
    this.#noteStill();
    this.#observers.forEach((observer) => observer.observe(this));
    themed.add(this.#followTheme);
  }

  disconnectedCallback() {
    this.#observers.forEach((observer) => observer.disconnect());
    themed.delete(this.#followTheme);
    this.#lab?.destroy();
    this.#lab = this.#starting = undefined;
    this.#still.classList.remove("replaced");
    this.#shadow.replaceChildren(this.#still);
  }

  /** @param {string} name */
  attributeChangedCallback(name) {
    const lab = this.#lab;
    void lab?.attempt(async () => {
      if (ATTRIBUTES.includes(name)) this.#configure(lab);
      if (["scenario", "src", "set"].includes(name)) await this.#open(lab);
    });
  }

  #noteStill() {
    this.#still.classList.toggle("empty", this.childElementCount === 0);
  }

  /** @param {boolean} isNear */
  #approached(isNear) {
    this.#isNear = isNear;
    this.#lab?.host.rest(!isNear);
    if (isNear) void this.#startOnce();
  }

  /** @param {boolean} isInView */
  #seen(isInView) {
    this.#isInView = isInView;
    this.#lab?.app.rest(!isInView);
  }

  #startOnce() {
    const starting = (this.#starting ??= {});
    return (starting.done ??= this.#start(starting).catch((thrown) => {
      const message = `Cutoff could not start: ${messageOf(thrown)}`;
      this.#shadow.replaceChildren(this.#still, Object.assign(document.createElement("p"), { textContent: message }));
      this.#starting = undefined;
      this.#tell("error", { message, field: "" });
    }));
  }

  /** @param {object} starting */
  async #start(starting) {
    checkBrowser();
    // Whoever is shown a rule's editor is about to type in it.
    if (/\brule\b/i.test(this.getAttribute("parts") ?? "")) assets.module("parser").catch(() => {});
    const { Lab } = await import("../lab.js");
    const replaceStill = () => starting === this.#starting && this.#still.classList.add("replaced");
    const lab = await Lab.start(assets, this.#shadow, {
      changed: () => {
        void this.#relink(lab);
        news.dispatchEvent(new Event("change"));
      },
      told: ({ type, detail }) => {
        replaceStill();
        lab.root.style.minHeight = "";
        this.#tell(type, detail);
      },
    });
    if (starting !== this.#starting) return lab.destroy();
    this.#lab = lab;
    lab.host.outside.append(this.#full);
    lab.host.rest(!this.#isNear);
    lab.app.rest(!this.#isInView);
    const configured = lab.attempt(() => this.#configure(lab));
    this.#shadow.replaceChildren(this.#still, lab.root);
    await configured;
    await lab.attempt(() => this.#open(lab));
    setTimeout(() => {
      // The progress is lower than the still, and the text below should not jump up and back.
      if (this.#still.offsetHeight > 0) lab.root.style.minHeight = `${this.#still.offsetHeight}px`;
      replaceStill();
    }, STILL_MS);
    if (this.#sought !== undefined) this.seek(this.#sought);
  }

  /** @param {import("../lab.js").Lab} lab */
  #configure(lab) {
    this.#isHostDark = isDarkAround(this);
    lab.app.embed({ ...readAttributes((name) => this.getAttribute(name)), isHostDark: this.#isHostDark });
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

/**
 * @param {string} rootMargin How far beyond the viewport to look.
 * @param {(isWithin: boolean) => void} changed
 */
function observer(rootMargin, changed) {
  return new IntersectionObserver((entries) => changed(entries.at(-1)?.isIntersecting ?? false), { rootMargin });
}

if (!customElements.get("cutoff-lab")) {
  customElements.define("cutoff-lab", CutoffLab);
  customElements.define("cutoff-number", CutoffNumber);
}
