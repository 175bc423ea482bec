// Trunk runs this after the WebAssembly modules are built. It makes the site and the package around them.
import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readFileSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { singleFile } from "./single-file.js";
import { declarations } from "./types.js";

const site = process.env.TRUNK_STAGING_DIR ?? "dist";
const assets = join(site, "assets");
const bindings = "target/bindings";

// wasm-bindgen's glue is bundled and its declarations are for the type checker, so neither ships as it is.
[bindings, assets].forEach((folder) => mkdirSync(folder, { recursive: true }));
for (const file of readdirSync(site).filter((name) => name.startsWith("cutoff-"))) {
  cpSync(join(site, file), join(file.endsWith(".wasm") ? assets : bindings, file));
  rmSync(join(site, file));
}
cpSync("www/samples", join(assets, "samples"), { recursive: true, filter: (path) => !/(make|fetch)$/.test(path) });
cpSync("www/lessons", join(assets, "lessons"), { recursive: true });
cpSync("www/workloads", join(assets, "workloads"), { recursive: true });
cpSync("www/icon.svg", join(assets, "icon.svg"));

/** @type {import("esbuild").BuildOptions} */
const common = { bundle: true, minify: true, format: "esm", logLevel: "warning" };
const browser = { ...common, outdir: assets, external: ["./editor.js"] };
// The site and the worker are one script each, since every further request delays the first result.
await build({
  ...browser,
  entryPoints: {
    main: "www/js/main.js",
    worker: "web/engine/worker.js",
    editor: "www/js/editor.js",
    site: "www/styles/site.css",
    lab: "www/styles/lab.css",
  },
});
await build({
  ...browser,
  splitting: true,
  entryPoints: { element: "www/js/embed/element.js", frame: "www/js/embed/frame.js", reader: "web/import/worker.js" },
});

// The folder is named after its contents, so a page never mixes one release's files with another's from a cache.
const names = readdirSync(assets, { recursive: true, encoding: "utf8" }).sort();
const files = new Map(
  names.filter((name) => statSync(join(assets, name)).isFile()).map((name) => [name, readFileSync(join(assets, name))]),
);
const hash = createHash("sha256");
files.forEach((bytes, name) => hash.update(name).update(bytes));
const folder = `assets-${hash.digest("hex").slice(0, 12)}`;
renameSync(assets, join(site, folder));

/**
 * @param {string} name
 * @param {string} text
 */
const write = (name, text) => writeFileSync(join(site, name), text);
const page = (/** @type {string} */ path) => readFileSync(path, "utf8").replaceAll('"assets/', `"${folder}/`);

// What the first result needs is named in the page, so that no download waits for another to ask for it.
const data = ["cutoff-main_bg.wasm", "lab.css"].map(
  (name) => `<link rel="preload" as="fetch" crossorigin href="${folder}/${name}" />`,
);
write("index.html", page(join(site, "index.html")).replace(/<!--.*-->/, data.join("\n    ")));
write("embed.html", page("www/embed.html"));
write("cutoff.js", `import("./${folder}/element.js");\n`);
write("cutoff.html", await singleFile(files));

await build({
  ...common,
  outdir: site,
  platform: "node",
  define: { "process.env.CUTOFF_ASSETS_FOLDER": JSON.stringify(folder) },
  entryPoints: {
    cli: "www/js/node/cli.js",
    index: "www/js/node/index.js",
    "reader-thread": "www/js/node/reader-thread.js",
  },
});
write("package.json", `${JSON.stringify({ type: "module" })}\n`);
cpSync("www/package/scenario.schema.json", join(site, "scenario.schema.json"));
write("index.d.ts", await declarations());
