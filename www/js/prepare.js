import { asRefusal, refusal } from "./errors.js";

const SAMPLES = [
  "flights",
  "flights-january",
  "departures-january",
  "flight-number-sketches",
  "weather",
  "planes",
  "airlines",
];

/**
 * How the worker or the command line gets what the engine lacks.
 * @typedef {object} Supplier
 * @property {(name: string) => Promise<Uint8Array>} sample A sample in the binary table form.
 * @property {(text: string) => Promise<string>} sql What the importer makes of one of the engine's texts.
 * @property {(request: string, data: [string, string][]) => Promise<{table: Uint8Array, notes: string[]}>} files
 */

/**
 * Opens a scenario in the engine and supplies what it needs.
 * @param {import("#wasm/cutoff-main.js").Engine} engine
 * @param {number} id
 * @param {string} scenario
 * @param {Supplier} supplier
 * @returns {Promise<string[]>} What the importer has to say about the files that it read.
 */
export async function prepare(engine, id, scenario, supplier) {
  const { texts, tables, data } = engine.open(id, scenario);
  engine.supplySql(id, await Promise.all(texts.map((text) => supplier.sql(text))));

  /** @param {string} name */
  async function sample(name) {
    if (!SAMPLES.includes(name)) {
      throw refusal("name", "sample", `There is no sample ${name}. The samples are ${SAMPLES.join(", ")}.`);
    }
    const table = await supplier.sample(name).catch((thrown) => {
      throw asRefusal(thrown, "sample", `The sample ${name} could not be loaded`);
    });
    return { table, notes: [] };
  }

  /** @param {typeof tables[number]} need */
  async function supply({ table: name, key, isFile }) {
    const { table, notes } = await (isFile ? supplier.files(key, data) : sample(key)).catch((thrown) => {
      const cause = asRefusal(thrown, "file", "The files could not be read");
      throw { ...cause, field: `tables.${name}.${cause.field}` };
    });
    engine.supplyTable(key, table);
    return notes;
  }
  return (await Promise.all(tables.map(supply))).flat();
}
