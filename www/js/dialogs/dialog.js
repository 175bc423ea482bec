// The frame and the fields that the dialogs share. lit-html keeps users' text as text.
import { html, nothing, render } from "lit-html";
import { live } from "lit-html/directives/live.js";
import { messageOf } from "../errors.js";

/** A modal dialog whose contents are a function of its owner's state. */
export class Dialog {
  element = document.createElement("dialog");
  #title;
  #view;
  #problem = "";
  #status = "";

  /**
   * @param {import("../lab.js").Lab} lab
   * @param {string} title
   * @param {() => unknown} view
   */
  constructor(lab, title, view) {
    this.#title = title;
    this.#view = view;
    this.element.ariaLabel = title;
    lab.host.outside.append(this.element);
  }

  show() {
    this.#problem = this.#status = "";
    this.draw();
    if (!this.element.open) this.element.showModal();
  }

  draw() {
    const contents = html`
      <div class="heading">
        <h2>${this.#title}</h2>
        <p class="note" role="status">${this.#status}</p>
        ${button("Close", () => this.element.close())}
      </div>
      ${problem(this.#problem)} ${this.#view()}
    `;
    render(contents, this.element);
  }

  /**
   * A handler that runs `action`, shows the text that it returns or the cause of its failure, and draws again.
   * @template {unknown[]} Inputs
   * @param {(...inputs: Inputs) => unknown} action
   * @returns {(...inputs: Inputs) => Promise<void>}
   */
  act(action) {
    return async (...inputs) => {
      this.#problem = this.#status = "";
      try {
        const status = await action(...inputs);
        if (typeof status === "string") this.#status = status;
      } catch (thrown) {
        this.#problem = messageOf(thrown);
      }
      this.draw();
    };
  }

  /**
   * A text to copy, in a field that can also be selected by hand.
   * @param {string} label
   * @param {string} text
   * @param {number} rows
   */
  copyable(label, text, rows) {
    const copy = this.act(async () => {
      if (!navigator.clipboard) throw new Error("This page may not use the clipboard. Select the text and copy it.");
      await navigator.clipboard.writeText(text);
      return "Copied.";
    });
    return html`<div class="copyable">
      <textarea readonly aria-label=${label} rows=${rows} .value=${text}></textarea>
      <button class="primary" aria-label=${`Copy ${label}`} ?disabled=${!text} @click=${copy}>Copy</button>
    </div>`;
  }
}

/** @param {string | undefined} message */
export const problem = (message) => (message ? html`<p class="problem" role="alert">${message}</p>` : nothing);

/**
 * @param {string} title
 * @param {string} reason
 */
export const warning = (title, reason) =>
  html`<p class="badge warn" role="status"><strong>${title}</strong> ${reason}</p>`;

/**
 * @param {string} label
 * @param {() => unknown} press
 * @param {string} [kind]
 */
export const button = (label, press, kind = "") =>
  html`<button class=${kind} @click=${() => press()}>${label}</button>`;

/** @param {Event} event */
const inputOf = (event) => /** @type {HTMLInputElement} */ (event.target);

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {(checked: boolean) => unknown} change
 */
export const checkbox = (label, checked, change) =>
  html`<label class="check">
    <input
      type="checkbox"
      .checked=${live(checked)}
      @change=${(/** @type {Event} */ e) => change(inputOf(e).checked)}
    />
    ${label}
  </label>`;

/**
 * @param {string} label
 * @param {string[][]} options Each is a value and its text.
 * @param {string} chosen
 * @param {(value: string) => unknown} change
 */
export const bareSelect = (label, options, chosen, change) =>
  html`<select aria-label=${label} @change=${(/** @type {Event} */ event) => change(inputOf(event).value)}>
    ${options.map(([value, text]) => html`<option value=${value} .selected=${live(value === chosen)}>${text}</option>`)}
  </select>`;

/** @type {typeof bareSelect} */
export const select = (label, ...rest) =>
  html`<label class="select"><span>${label}</span>${bareSelect(label, ...rest)}</label>`;

/**
 * @param {string} label
 * @param {string} value
 * @param {string} placeholder
 * @param {(value: string) => unknown} change
 */
export const field = (label, value, placeholder, change) =>
  html`<label class="select">
    <span>${label}</span>
    <input
      type="text"
      placeholder=${placeholder}
      .value=${value}
      @change=${(/** @type {Event} */ event) => change(inputOf(event).value.trim())}
    />
  </label>`;

/**
 * Opens the system's file picker.
 * @param {HTMLElement} parent
 * @returns {Promise<File[]>}
 */
export function pickFiles(parent) {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true, hidden: true });
  parent.append(input);
  return new Promise((resolve) => {
    input.onchange = input.oncancel = (/** @type {Event} */ event) => {
      event.stopPropagation();
      resolve([...(input.files ?? [])]);
      input.remove();
    };
    input.click();
  });
}
