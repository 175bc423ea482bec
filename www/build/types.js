import { readFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";

/** The package's TypeScript declarations. Those of the scenario and the report come from the core's schemas. */
export async function declarations() {
  const read = (/** @type {string} */ name) => readFileSync(`www/package/${name}`, "utf8");
  const namespace = async (/** @type {string} */ name) => {
    const schema = JSON.parse(read(`${name.toLowerCase()}.schema.json`));
    const types = await compile(schema, name, { bannerComment: "", additionalProperties: false });
    return `declare namespace ${name}Parts {\n${types}}\nexport type ${name} = ${name}Parts.${name};\n`;
  };
  return [await namespace("Scenario"), await namespace("Report"), read("api.d.ts")].join("\n");
}
