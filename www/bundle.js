// Trunk runs this after it has built the three WebAssembly modules. It bundles the scripts and styles beside them.
import { cpSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const site = process.env.TRUNK_STAGING_DIR ?? "dist";
const bindings = "target/bindings";

// wasm-bindgen's glue is bundled and its declarations are for the type checker, so neither ships as it is.
mkdirSync(bindings, { recursive: true });
for (const file of readdirSync(site).filter((name) => /^cutoff-.*\.(js|ts)$/.test(name))) {
  cpSync(join(site, file), join(bindings, file));
  rmSync(join(site, file));
}

/** @type {import("esbuild").BuildOptions} */
const common = { bundle: true, minify: true, format: "esm", outdir: site, logLevel: "warning" };
await build({
  ...common,
  splitting: true,
  entryPoints: {
    main: "www/js/main.js",
    worker: "web/engine/worker.js",
    site: "www/styles/site.css",
    lab: "www/styles/lab.css",
  },
});
await build({ ...common, platform: "node", entryPoints: { cli: "www/js/cli.js" } });

cpSync("www/samples", join(site, "samples"), { recursive: true, filter: (path) => !path.endsWith("make") });
writeFileSync(join(site, "package.json"), `${JSON.stringify({ type: "module" })}\n`);
