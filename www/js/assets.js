/**
 * Where the playground's own files come from: a folder beside the page, or the single file's own text.
 * @typedef {object} Source
 * @property {string} site The address of the full playground, which links point to. Empty if only its owner can open it.
 * @property {string} [home] The folder of the site's other pages. The single file and a copy for figures have none.
 * @property {(name: string) => Promise<Response>} fetch
 * @property {(name: "worker.js" | "reader.js") => Worker} startWorker
 */

/** The playground's files. Each is fetched once for all instances; one that fails is fetched again when next needed. */
export class Assets {
  /** @type {Map<string, Promise<unknown>>} */
  #kept = new Map();

  /** @type {Worker | undefined} */
  #spare;

  /** @param {Source} source */
  constructor(source) {
    this.source = source;
  }

  /**
   * @template T
   * @param {string} name
   * @param {(response: Response) => Promise<T>} read
   */
  load(name, read) {
    const loaded = this.#kept.get(name) ?? this.source.fetch(name).then(read);
    this.#kept.set(name, loaded);
    loaded.catch(() => this.#kept.delete(name));
    return /** @type {Promise<T>} */ (loaded);
  }

  /** @param {"main" | "import" | "parser"} name */
  module(name) {
    return this.load(`cutoff-${name}_bg.wasm`, (response) => WebAssembly.compileStreaming(asWasm(response)));
  }

  /**
   * A sample in the binary table form. It is unpacked here, so that a damaged download counts as failed.
   * @param {string} name
   */
  sample(name) {
    return this.load(`samples/${name}.table`, async ({ body }) => {
      return new Uint8Array(await new Response(body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
    });
  }

  /**
   * Starts a worker for the engine ahead of need, so that its script loads while the module compiles.
   * @param {string[]} samples It is sent these unasked, since the page will be too busy drawing to answer at once.
   * @returns {Promise<unknown>} Settles once the worker listens and has been sent them, or once that has failed.
   */
  warm(samples = []) {
    const worker = (this.#spare ??= this.source.startWorker("worker.js"));
    const send = (/** @type {import("./protocol.js").ToWorker} */ message) => worker.postMessage(message);
    const listens = new Promise((settle) => {
      worker.onmessage = settle;
      worker.onerror = () => settle((this.#spare = undefined));
    });
    send({ type: "hello" });
    // If one cannot be fetched, the worker asks for it, and is then told why.
    const offer = async (/** @type {string} */ key) =>
      send({ type: "supply", need: { what: "sample", key }, value: await this.sample(key) });
    return Promise.allSettled([listens, ...samples.map(offer)]);
  }

  worker() {
    const worker = this.#spare ?? this.source.startWorker("worker.js");
    this.#spare = undefined;
    return worker;
  }

  sheet() {
    return this.load("lab.css", async (response) => new CSSStyleSheet().replace(await response.text()));
  }
}

/**
 * Not every static host knows WebAssembly's type. A response that has it is left as it is, since a copy would have to
 * pass through the main thread, and the browser could not keep its compiled code for the next visit.
 * @param {Response} response
 */
function asWasm(response) {
  const type = "application/wasm";
  if (response.headers.get("Content-Type") === type) return response;
  return new Response(response.body, { headers: { "Content-Type": type } });
}

/** @param {URL} url */
export async function fetchOk(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url.pathname.split("/").at(-1)} was answered with status ${response.status}`);
  return response;
}

/**
 * The assets in the folder of a script.
 * @param {string} script Its address.
 */
export function assetsBeside(script) {
  /** @param {URL} url A worker's script must have the page's origin, so one from elsewhere is imported by a stub. */
  const local = (url) =>
    url.origin === location.origin
      ? url
      : URL.createObjectURL(new Blob([`import ${JSON.stringify(url)}`], { type: "text/javascript" }));
  return new Assets({
    site: new URL("../playground.html", script).href,
    home: new URL("..", script).href,
    fetch: (name) => fetchOk(new URL(name, script)),
    startWorker: (name) => new Worker(local(new URL(name, script)), { type: "module" }),
  });
}
