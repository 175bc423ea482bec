import { encodeLink, isLink } from "./link.js";

/** Browsers refuse more than about ten changes of the history a second. */
const PAUSE_MS = 120;
/** This much of the pause comes before an entry is overwritten, so that the change's own run is drawn first. */
const DRAWING_MS = 50;
/** Writing blocks the page for longer the more is written, so a large entry earns a longer pause. */
const BYTES_PER_PAUSED_MS = 1_000;

const pause = (/** @type {number} */ ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Keeps the page's address and an instance in step, both ways. The user's rows stay out of the address, which
 * people copy, and come back after Back or Forward from the private state of its entry in the history.
 */
export class Address {
  #lab;
  /** @type {number | undefined} The place of the current entry in the history, once it is known. */
  #place;
  /** Whether a change has not been written yet. */
  #isWaiting = false;
  #isBusy = false;
  /** Counts the user's moves through the history, so that a change from before one is not written after it. */
  #moves = 0;
  #followed = 0;

  /** @param {import("./lab.js").Lab} lab */
  constructor(lab) {
    this.#lab = lab;
    addEventListener("popstate", () => void this.follow());
  }

  /** Opens what the address holds. */
  async follow() {
    const move = ++this.#moves;
    this.#place = undefined;
    this.#isWaiting = false;
    const { scenario = isLink(location.hash) && location.hash } = history.state ?? {};
    // Only an entry that this page has written has a state.
    const arrival = history.state ? "history" : "link";
    if (scenario) await this.#lab.attempt(() => this.#lab.open(scenario, arrival));
    this.#followed = Math.max(this.#followed, move);
  }

  async changed() {
    if (this.#followed !== this.#moves) return;
    this.#isWaiting = true;
    if (this.#isBusy) return;
    this.#isBusy = true;
    while (this.#isWaiting) {
      const before = this.#place === this.#lab.about().place ? DRAWING_MS : 0;
      if (before > 0) await pause(before);
      const bytes = this.#isWaiting ? ((await this.#write().catch(reportError)) ?? 0) : 0;
      await pause(PAUSE_MS - before + bytes / BYTES_PER_PAUSED_MS);
    }
    this.#isBusy = false;
  }

  /** @returns {Promise<number>} About how many bytes of scenario it wrote. */
  async #write() {
    this.#isWaiting = false;
    // The place is read with the scenario, so that a later one never overwrites an earlier one's entry.
    const [moves, { app }, about] = [this.#moves, this.#lab, this.#lab.about()];
    const [open, whole] = [app.scenario(false, {}), about.hasRows ? app.scenario(true, {}) : undefined];
    // Share says why a scenario is too large for a link. The entry's state still holds it.
    const code = await encodeLink(open).catch(() => "");
    if (moves !== this.#moves) return 0;
    const isNew = this.#place !== undefined && this.#place !== about.place;
    this.#place = about.place;
    const state = { scenario: code ? whole : (whole ?? open) };
    history[isNew ? "pushState" : "replaceState"](state, "", `#${code}`);
    return (whole ?? open).length;
  }
}
