import { messageOf } from "../errors.js";
import { figures, news } from "./figures.js";

/** A drag moves the number by one stop for each so many pixels. */
const PIXELS_PER_STOP = 10;
/** In a range that is no wider than this, every whole number is a stop. */
const MOST_WHOLE_STOPS = 50;

const sheet = new CSSStyleSheet();
sheet.replaceSync(`
  input { all: unset; border-bottom: 2px solid var(--cutoff-accent, light-dark(#2456d6, #7da2ff)); line-height: 1.2;
    text-align: center; font-weight: 600; cursor: ew-resize; touch-action: pan-y; min-width: 24px }
  input:focus { outline: 2px solid var(--cutoff-accent, Highlight); outline-offset: 2px; border-radius: 2px }
  input[aria-invalid=true] { border-color: #d33 }
  span { font-size: 0.8em; font-style: italic }`);

/** @param {string} text */
const numberIn = (text) => Number(text.replaceAll(",", ""));

/** `<cutoff-number>`: a field of a figure's report, or one of its settings, within a sentence. See docs/figures.md. */
export class CutoffNumber extends HTMLElement {
  #input = Object.assign(document.createElement("input"), { role: "spinbutton", autocomplete: "off" });
  #problem = Object.assign(document.createElement("span"), { role: "status" });
  #follow = () => this.#show();
  #hasWarned = false;
  /** @type {{x: number, from: string} | undefined} */
  #drag;

  connectedCallback() {
    if (this.hasAttribute("setting") && !this.shadowRoot) this.#becomeControl();
    news.addEventListener("change", this.#follow);
    this.#show();
  }

  disconnectedCallback() {
    news.removeEventListener("change", this.#follow);
  }

  get #figure() {
    const element = /** @type {Document} */ (this.getRootNode()).getElementById?.(this.getAttribute("for") ?? "");
    return element ? figures.get(element) : undefined;
  }

  get #setting() {
    return this.getAttribute("setting") ?? "";
  }

  /** Until its figure has run, the number is what the author wrote. */
  #show() {
    const lab = this.#figure?.lab();
    if (!this.shadowRoot) {
      const text = lab?.app.field(this.getAttribute("field") ?? "");
      if (text !== undefined && text !== this.textContent) this.textContent = text;
      if (text === undefined && lab?.app.report() && !this.#hasWarned) {
        this.#hasWarned = true;
        console.warn("This number's field is not in its figure's report:", this);
      }
    } else if (this.shadowRoot.activeElement !== this.#input) {
      this.#trying(() => this.#write(lab?.app.report() ? lab.app.setting(this.#setting) : this.textContent));
    }
  }

  /** @param {string | null} text */
  #write(text) {
    const input = this.#input;
    input.value = input.ariaValueText = text?.trim() ?? "";
    input.ariaValueNow = String(numberIn(input.value) || 0);
    input.style.width = `${input.value.length + 0.5}ch`;
  }

  #becomeControl() {
    const input = this.#input;
    const shadow = this.attachShadow({ mode: "open" });
    shadow.adoptedStyleSheets = [sheet];
    shadow.append(input, this.#problem);
    input.ariaLabel = this.title || this.#setting;
    input.onchange = () => this.#change(() => input.value);
    input.oninput = () => (input.style.width = `${input.value.length + 0.5}ch`);
    input.onkeydown = (event) => {
      const stops = { ArrowUp: 1, ArrowDown: -1 }[event.key];
      if (!stops) return;
      event.preventDefault();
      void this.#change((lab) => this.#moved(lab, input.value, stops));
    };
    input.onpointerdown = (event) => {
      input.setPointerCapture(event.pointerId);
      this.#drag = { x: event.clientX, from: input.value };
    };
    input.onpointermove = ({ clientX }) => {
      const drag = this.#drag;
      if (!drag) return;
      const stops = Math.trunc((clientX - drag.x) / PIXELS_PER_STOP);
      if (stops !== 0 || input.value !== drag.from) void this.#change((lab) => this.#moved(lab, drag.from, stops));
    };
    input.onlostpointercapture = () => (this.#drag = undefined);
    // Dragging selected text would take the pointer away.
    input.ondragstart = (event) => event.preventDefault();
  }

  get #range() {
    return { min: Number(this.getAttribute("min") ?? -Infinity), max: Number(this.getAttribute("max") ?? Infinity) };
  }

  /** @param {string} text */
  #isOutOfRange(text) {
    return numberIn(text) < this.#range.min || numberIn(text) > this.#range.max;
  }

  /**
   * The value that lies some stops above or below another.
   * @param {import("../lab.js").Lab} lab
   * @param {string} from
   * @param {number} stops
   */
  #moved(lab, from, stops) {
    const { min, max } = this.#range;
    const all =
      max - min <= MOST_WHOLE_STOPS
        ? Array.from({ length: max - min + 1 }, (_, index) => String(min + index))
        : lab.app.stops(this.#setting).filter((stop) => !this.#isOutOfRange(stop));
    if (stops === 0) return from;
    const stopsBelow = all.filter((stop) => numberIn(stop) < numberIn(from)).length;
    // A typed value between two stops is half a step from each.
    const place = all.includes(from) ? all.indexOf(from) : stopsBelow - (stops > 0 ? 1 : 0);
    return all[Math.max(0, Math.min(all.length - 1, place + stops))] ?? from;
  }

  /** @param {(lab: import("../lab.js").Lab) => string} chosen */
  async #change(chosen) {
    await this.#figure?.start();
    this.#trying(() => {
      const lab = this.#figure?.lab();
      if (!lab) throw new Error(`There is no figure "${this.getAttribute("for")}".`);
      const text = chosen(lab);
      const { min, max } = this.#range;
      if (this.#isOutOfRange(text)) throw new Error(numberIn(text) < min ? `At least ${min}.` : `At most ${max}.`);
      if (text !== lab.app.setting(this.#setting)) lab.app.set(this.#setting, text);
      this.#write(lab.app.setting(this.#setting));
    });
  }

  /** @param {() => void} action */
  #trying(action) {
    let problem = "";
    try {
      action();
    } catch (thrown) {
      problem = ` (${messageOf(thrown)})`;
    }
    this.#problem.textContent = problem;
    this.#input.ariaInvalid = String(problem !== "");
  }
}
