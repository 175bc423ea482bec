// The full site: one instance that fills the page.
import { Assets } from "./assets.js";
import { messageOf } from "./errors.js";
import { mount } from "./mount.js";

const host = /** @type {HTMLElement} */ (document.getElementById("cutoff"));
const assets = new Assets(new URL(".", import.meta.url).href);
const startWorker = () => new Worker(assets.url("worker.js"), { type: "module" });

// The opening sample downloads while the code does. If it fails, the run that needs it says so.
void assets.sample("flights-january");

try {
  const instance = await mount(host, { assets, startWorker });
  instance.focus();
} catch (thrown) {
  host.replaceWith(`Cutoff could not start: ${messageOf(thrown)}`);
}
