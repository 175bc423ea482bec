// The entry of cutoff.html, which holds every asset in a script element of its own.
import { toUint8Array } from "js-base64";
import { Assets } from "./assets.js";
import { startSite } from "./site.js";

/** @param {string} name */
function bytesOf(name) {
  const text = document.getElementById(name)?.textContent;
  if (!text) throw new Error(`${name} is not in this file`);
  return new Blob([/** @type {Uint8Array<ArrayBuffer>} */ (toUint8Array(text))]);
}

/** @param {string} name */
const unpack = async (name) => new Response(bytesOf(name).stream().pipeThrough(new DecompressionStream("gzip")));

async function start() {
  // A page from file:// may start only classic workers, and only from blobs.
  const script = async (/** @type {string} */ name) =>
    URL.createObjectURL(new Blob([await (await unpack(name)).text()], { type: "text/javascript" }));
  const scripts = { "worker.js": await script("worker.js"), "reader.js": await script("reader.js") };
  // A path on this computer is of no use to anyone else, and says who its owner is.
  const site = location.protocol.startsWith("http") ? location.href.replace(/#.*/, "") : "";
  await startSite(new Assets({ site, fetch: unpack, startWorker: (name) => new Worker(scripts[name]) }));
}

void start();
