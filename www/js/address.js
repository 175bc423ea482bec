import { messageOf } from "./errors.js";
import { encodeLink, isLink } from "./link.js";

/** Browsers refuse more than about ten changes of the history a second. */
const PAUSE_MS = 120;

/** Keeps the page's address and an instance in step, both ways. */
export class Address {
  #lab;
  /** @type {string | undefined} The place of the current entry in the history, once it is known. */
  #place;
  /** @type {string | undefined} A change that has not been written yet. */
  #waiting;
  #isBusy = false;
  /** Counts the user's moves through the history, so that a change from before one is not written after it. */
  #moves = 0;

  /** @param {import("./lab.js").Lab} lab */
  constructor(lab) {
    this.#lab = lab;
    addEventListener("popstate", () => void this.follow());
  }

  /** Opens what the address holds. */
  async follow() {
    this.#moves++;
    this.#place = this.#waiting = undefined;
    // Rows that the user wrote stay out of the address, and come back from the entry's private state.
    const source = history.state?.scenario ?? (isLink(location.hash) ? location.hash : undefined);
    if (source) await this.#lab.attempt(() => this.#lab.open(source));
  }

  /** @param {string} place */
  async changed(place) {
    this.#waiting = place;
    if (this.#isBusy) return;
    this.#isBusy = true;
    while (this.#waiting !== undefined) {
      await this.#write(this.#waiting).catch((thrown) => this.#lab.app.notify(messageOf(thrown)));
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    }
    this.#isBusy = false;
  }

  /** @param {string} place */
  async #write(place) {
    this.#waiting = undefined;
    const { app } = this.#lab;
    const moves = this.#moves;
    const state = this.#lab.about().hasRows ? { scenario: app.scenario(true, "{}") } : null;
    const fragment = `#${await encodeLink(app.scenario(false, "{}"))}`;
    if (moves !== this.#moves) return;
    const isNew = this.#place !== undefined && this.#place !== place;
    this.#place = place;
    history[isNew ? "pushState" : "replaceState"](state, "", fragment);
  }
}
