import { Address } from "./address.js";
import { checkBrowser } from "./browser.js";
import { messageOf } from "./errors.js";
import { readStoredTables } from "./files/shelf.js";
import { Lab } from "./lab.js";
import { isLink } from "./link.js";
import { hasKeptWork, resumeWork } from "./work.js";

/** What www/topics/query/samples/late-airlines.json reads. */
const OPENING_FILES = ["airlines", ...["", ".day", ".carrier", ".dep_delay"].map((part) => `flights-january${part}`)];

/**
 * A browser holds a new worker's messages back until the main thread has heard that it has started. So the first drawing
 * waits up to this long for the worker, which can then run beside it.
 */
const WORKER_WAIT_MS = 50;

/**
 * The full site: one instance that fills the page, owns the address and takes the user's files.
 * @param {import("./assets.js").Assets} assets
 */
export async function startSite(assets) {
  const element = /** @type {HTMLElement} */ (document.getElementById("cutoff"));
  try {
    checkBrowser();
    // Compiling takes longest, so it starts first. If a download fails, whatever needs it says so.
    void assets.module("main");
    const stored = readStoredTables();
    const isFirstView = !isLink(location.hash) && !history.state && !hasKeptWork();
    const warmed = assets.warm(isFirstView ? OPENING_FILES : []);
    const shadow = element.attachShadow({ mode: "open" });
    const engine = await Lab.load(assets, shadow);
    await Promise.race([warmed, new Promise((resolve) => setTimeout(resolve, WORKER_WAIT_MS))]);
    const lab = new Lab(assets, engine, { changed: () => void address.changed() });
    const address = new Address(lab);
    shadow.replaceChildren(lab.root);
    const wantsToBring = location.hash === "#bring";
    // The opening sample needs nothing that is stored, so the worker runs it while the page is first drawn.
    if (isFirstView) lab.app.begin();
    await lab.shelf.restore(stored);
    lab.addEventListener("change", () => lab.shelf.adopt());
    if (!resumeWork(lab) && !isFirstView) await address.follow();
    lab.app.begin();
    if (wantsToBring) lab.host.ask("bring");
    acceptFiles(lab);
    requestAnimationFrame(() => lab.root.querySelector("div")?.focus({ preventScroll: true }));
  } catch (thrown) {
    element.replaceWith(`Cutoff could not start: ${messageOf(thrown)}`);
  }
}

/** @param {Lab} lab */
function acceptFiles(lab) {
  // A field that takes drops or pastes itself has prevented the default by the time they arrive here.
  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (event.defaultPrevented || files.length === 0) return;
    event.preventDefault();
    void lab.take(files);
  });
  addEventListener("paste", (event) => {
    const target = /** @type {Element} */ (event.composedPath()[0]);
    if (target.closest("input, textarea, [contenteditable]")) return;
    const files = [...(event.clipboardData?.files ?? [])].filter((file) => !file.type.startsWith("image/"));
    const text = event.clipboardData?.getData("text/plain");
    if (files.length > 0 || text) void lab.take(files.length > 0 ? files : [new File([text ?? ""], "pasted")]);
  });
}
