// What the author chooses in the Embed dialog, and the attributes that it comes to.
import { html, nothing } from "lit-html";
import { checkbox, select } from "./dialog.js";

const PANELS = {
  story: "Sentence and playback",
  stage: "Stage",
  sql: "SQL",
  controls: "All controls",
  charts: "Charts",
  rule: "Your rule",
  tools: "Tools",
  rows: "Result rows",
};

const PARTS = {
  plan: "The plan",
  input: "The input",
  state: "What is held",
  sent: "What is sent on",
  result: "The result",
  sketch: "The sketch",
  chart: "The chart",
  rule: "The rule's editor",
  designs: "The designs, compared",
};

const SIZES = [
  ["panels", "Panels of the playground"],
  ["parts", "A compact figure"],
];

const THEMES = [
  ["auto", "The page's"],
  ["light", "Light"],
  ["dark", "Dark"],
];

export class FigureChoices {
  size = "panels";
  panels = new Set(["story", "stage"]);
  parts = new Set(["input", "state", "result"]);
  /** @type {Set<string>} */
  controls = new Set();
  from = "";
  to = "";
  theme = "auto";
  autoplay = false;
  loop = false;
  #about;

  /** @param {import("#wasm/cutoff-main.js").About} about */
  constructor(about) {
    this.#about = about;
    this.step = this.#shownStep();
  }

  /** The operator that a compact figure is to draw, as the attribute names it. */
  get #node() {
    return this.size === "parts" ? String(this.#about.node ?? "") : "";
  }

  /** A figure of one operator counts that operator's events. */
  get #steps() {
    return this.#node ? this.#about.nodeSteps : this.#about.steps;
  }

  /** @param {string} size */
  #resize(size) {
    const before = this.#steps;
    this.size = size;
    if (this.#steps !== before) [this.step, this.from, this.to] = [this.#shownStep(), "", ""];
  }

  /** The step on screen as the attribute names it, or nothing if only the scenario can. */
  #shownStep() {
    // An operator stays as its last event left it.
    if (this.#node) return String(this.#steps.findLastIndex((cursor) => cursor <= this.#about.cursor));
    const step = this.#steps.indexOf(this.#about.cursor);
    return step < 0 ? "" : String(step);
  }

  /** Where the figure's cursor stands when it opens, which is never outside From and To. */
  startingCursor() {
    const [steps, { cursor }] = [this.#steps, this.#about];
    const cursorAt = (/** @type {string} */ step) =>
      step ? steps.at({ start: 0, end: -1 }[step] ?? Number(step)) : undefined;
    return Math.min(Math.max(cursorAt(this.step) ?? cursor, cursorAt(this.from) ?? 0), cursorAt(this.to) ?? Infinity);
  }

  /** @returns {Record<string, string>} */
  attributes() {
    const { step, from, to, theme, autoplay, loop } = this;
    const [isCompact, controls] = [this.size === "parts", [...this.controls].join(" ")];
    return {
      ...(isCompact ? { parts: [...this.parts].join(" ") } : { panels: [...this.panels].join(" ") }),
      ...Object.fromEntries(Object.entries({ node: this.#node, controls, step, from, to }).filter(([, text]) => text)),
      ...(theme !== "auto" && { theme }),
      ...(autoplay && { autoplay: "true" }),
      ...(loop && { loop: "true" }),
    };
  }

  /**
   * @param {<Value>(change: (value: Value) => unknown) => (value: Value) => unknown} choose Makes a change's handler.
   * @param {unknown} hosting A field that goes before the long list of controls.
   */
  view(choose, hosting) {
    /** @param {"step" | "from" | "to" | "theme"} name */
    const text = (name) => choose((/** @type {string} */ value) => (this[name] = value));
    /** @param {"autoplay" | "loop"} name */
    const flag = (name) => choose((/** @type {boolean} */ value) => (this[name] = value));
    /**
     * @param {string} legend
     * @param {Set<string>} set
     * @param {[string, string][]} names
     */
    const members = (legend, set, names) => {
      const toggle = (/** @type {string} */ name) =>
        choose((/** @type {boolean} */ isIn) => (isIn ? set.add(name) : set.delete(name)));
      const boxes = names.map(([name, label]) => checkbox(label, set.has(name), toggle(name)));
      return html`<fieldset>
        <legend>${legend}</legend>
        ${boxes}
      </fieldset>`;
    };
    const mayHaveDistinct = ["distinct", "query"].includes(this.#about.page);
    const lacking = this.#node
      ? ["sent", "sketch", "chart", "rule", "designs"]
      : mayHaveDistinct
        ? []
        : ["sent", "sketch"];
    const parts = Object.entries(PARTS).filter(([name]) => !lacking.includes(name));
    const resize = choose((/** @type {string} */ size) => this.#resize(size));
    const steps = [
      [this.#shownStep(), `This step (${this.#about.cursor})`],
      ["start", "The start"],
      ["end", "The end"],
    ];
    // The author sees the timeline's numbers, which count more events than the attributes do.
    const between = this.#steps.map((cursor, step) => [String(step), `Step ${cursor}`]).slice(1, -1);
    return html`${this.#about.hasFigure ? select("Show", SIZES, this.size, resize) : nothing}
      ${this.size === "panels" ? members("Panels", this.panels, Object.entries(PANELS)) : nothing}
      ${this.size === "parts" ? members("Parts", this.parts, parts) : nothing}
      ${select("Starts at", steps, this.step, text("step"))}
      <div class="buttons asking" ?hidden=${between.length === 0}>
        ${select("From", [["", "The start"], ...between], this.from, text("from"))}
        ${select("To", [...between, ["", "The end"]], this.to, text("to"))}
      </div>
      ${select("Theme", THEMES, this.theme, text("theme"))}
      ${checkbox("Play when it comes into view", this.autoplay, flag("autoplay"))}
      ${checkbox("Repeat", this.loop, flag("loop"))} ${hosting}
      ${members("Controls that the reader may move", this.controls, this.#about.settings)}`;
  }
}
