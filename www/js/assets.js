/** The files beside the page. Each is fetched once, and kept so that a new worker can have it too. */
export class Assets {
  /** @type {Map<string, Promise<Uint8Array>>} */
  #samples = new Map();

  /** @param {string} base The address of the folder that holds them. */
  constructor(base) {
    this.base = base;
  }

  /** @param {string} name */
  url(name) {
    return new URL(name, this.base).href;
  }

  /** @param {string} name */
  async fetch(name) {
    const response = await fetch(this.url(name));
    if (!response.ok) throw new Error(`${name} was answered with status ${response.status}`);
    return response;
  }

  /**
   * A sample in the binary table form. One that fails is fetched again when next asked for.
   * @param {string} name
   */
  sample(name) {
    const sample = this.#samples.get(name) ?? this.#inflate(`samples/${name}.table`);
    this.#samples.set(name, sample);
    sample.catch(() => this.#samples.delete(name));
    return sample;
  }

  /** @param {string} name */
  async #inflate(name) {
    const { body } = await this.fetch(name);
    return new Uint8Array(await new Response(body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
  }
}
