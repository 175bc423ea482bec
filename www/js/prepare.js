import { messageOf, refusal } from "./errors.js";

const SAMPLES = ["flights", "flights-january", "departures-january", "weather", "planes", "airlines"];

/**
 * How the worker or the command line gets what the engine lacks.
 * @typedef {object} Supplier
 * @property {(name: string) => Promise<Uint8Array>} sample A sample in the binary table form.
 * @property {() => Promise<typeof import("#wasm/cutoff-import.js")>} importer
 */

/**
 * Opens a scenario in the engine and supplies what it needs. The importer is loaded only for SQL text.
 * @param {import("#wasm/cutoff-engine.js").Engine} engine
 * @param {number} id
 * @param {string} scenario
 * @param {Supplier} supplier
 */
export async function prepare(engine, id, scenario, supplier) {
  const { sql, samples } = engine.open(id, scenario);
  if (sql !== undefined) {
    const importer = await supplier.importer().catch((thrown) => {
      throw refusal("internal", "sql", `The SQL reader could not be loaded: ${messageOf(thrown)}`);
    });
    engine.supplySql(id, importer.parseSql(sql));
  }
  const supply = async (/** @type {typeof samples[number]} */ { table, sample }) => {
    const field = `tables.${table}.sample`;
    if (!SAMPLES.includes(sample)) {
      throw refusal("name", field, `There is no sample ${sample}. The samples are ${SAMPLES.join(", ")}.`);
    }
    const bytes = await supplier.sample(sample).catch((thrown) => {
      throw refusal("internal", field, `The sample ${sample} could not be loaded: ${messageOf(thrown)}`);
    });
    engine.supplySample(sample, bytes);
  };
  await Promise.all(samples.map(supply));
}
