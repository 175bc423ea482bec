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
 * @property {(name: string) => Promise<Uint8Array>} sample A file of www/samples, in the binary table form.
 * @property {(text: string) => Promise<string>} sql What the importer makes of one of the engine's texts.
 * @property {(request: string, data: [string, string][]) => Promise<{table: Uint8Array, notes: string[]}>} files
 */

/**
 * Opens a scenario in the engine and supplies what it needs.
 * @param {import("#wasm/cutoff-main.js").Engine} engine
 * @param {number} id
 * @param {string} scenario
 * @param {Supplier} supplier
 * @param {Uint8Array} [task] If it is opened for this alone, a sample gets only the columns that this reads.
 * @returns {Promise<string[]>} What the importer has to say about the files that it read.
 */
export async function prepare(engine, id, scenario, supplier, task) {
  const { texts, tables, data } = engine.open(id, scenario);
  engine.supplySql(id, await Promise.all(texts.map((text) => supplier.sql(text))));

  /** @param {string} name */
  async function sample(name) {
    if (!SAMPLES.includes(name)) {
      throw refusal("name", "sample", `There is no sample ${name}. The samples are ${SAMPLES.join(", ")}.`);
    }
    return { table: await sampleFile(name, name), notes: [] };
  }

  /**
   * @param {string} name The sample's.
   * @param {string} file
   */
  const sampleFile = (name, file) =>
    supplier.sample(file).catch((thrown) => {
      throw asRefusal(thrown, "sample", `The sample ${name} could not be loaded`);
    });

  /** @param {typeof tables[number]} need */
  async function supply({ table: name, key, isFile }) {
    const { table, notes } = await (isFile ? supplier.files(key, data) : sample(key)).catch(blame(name));
    engine.supplyTable(key, table);
    return notes;
  }
  const notes = (await Promise.all(tables.map(supply))).flat();

  /** @param {import("#wasm/cutoff-main.js").ColumnNeed} need */
  async function supplyColumn({ table: name, key, column }) {
    engine.supplyColumn(key, await sampleFile(key, `${key}.${column}`).catch(blame(name)));
  }
  await Promise.all(engine.neededColumns(id, task).map(supplyColumn));
  return notes;
}

/**
 * Throws a failure again as one table's.
 * @param {string} table
 * @returns {(thrown: unknown) => never}
 */
const blame = (table) => (thrown) => {
  const cause = asRefusal(thrown, "file", "The files could not be read");
  throw { ...cause, field: `tables.${table}.${cause.field}` };
};
