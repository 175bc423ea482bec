import init, { mount as mountApp } from "#wasm/cutoff-ui.js";
import { Pool } from "./pool.js";

/**
 * Puts one instance of the playground in a shadow root of `host`. Instances share no state.
 * @param {HTMLElement} host
 * @param {object} options
 * @param {import("./assets.js").Assets} options.assets
 * @param {() => Worker} options.startWorker
 * @param {string} [options.scenario] JSON. Without it, the first page's first sample opens.
 */
export async function mount(host, { assets, startWorker, scenario }) {
  const sheet = Object.assign(document.createElement("link"), { rel: "stylesheet", href: assets.url("lab.css") });
  const styled = new Promise((resolve, reject) => {
    sheet.onload = resolve;
    sheet.onerror = () => reject(new Error("lab.css could not be loaded"));
  });
  const root = document.createElement("div");
  const shadow = host.shadowRoot ?? host.attachShadow({ mode: "open" });
  shadow.replaceChildren(sheet, root);

  const [module] = await Promise.all([
    WebAssembly.compileStreaming(assets.fetch("cutoff-engine_bg.wasm")),
    init({ module_or_path: assets.fetch("cutoff-ui_bg.wasm") }),
    styled,
  ]);
  const pool = new Pool(assets, module, startWorker);
  const app = mountApp(root, pool, scenario, matchMedia("(prefers-reduced-motion: reduce)").matches);
  return {
    /** Lets the instance's keys work without a click first. */
    focus: () => root.querySelector("div")?.focus({ preventScroll: true }),
    destroy() {
      app.destroy();
      pool.dispose();
      shadow.replaceChildren();
    },
  };
}
