// The folder of scripts, styles, modules and samples that every page of the site loads from.
import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readFileSync, readdirSync, renameSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { topicsWith } from "./topics.js";

/** Where the modules and their glue are kept between builds. package.json maps `#wasm/` to it. */
export const BINDINGS = "target/bindings";

/** @type {import("esbuild").BuildOptions} */
export const BUNDLED = { bundle: true, minify: true, format: "esm", logLevel: "warning" };

/** @param {string} assets */
function copyFiles(assets) {
  for (const name of readdirSync(BINDINGS).filter((name) => name.endsWith("_bg.wasm"))) {
    cpSync(join(BINDINGS, name), join(assets, name));
  }
  cpSync("www/samples", join(assets, "samples"), { recursive: true, filter: (path) => !/(make|fetch)$/.test(path) });
  // MkDocs would make a page of any Markdown that is copied into its folder.
  renameSync(join(assets, "samples/README.md"), join(assets, "samples/README.txt"));
  topicsWith("lesson.json").forEach(({ topic, path }) => cpSync(path, join(assets, "lessons", `${topic}.json`)));
  for (const name of ["workloads", "icon.svg"]) {
    cpSync(join("www", name), join(assets, name), { recursive: true });
  }
}

/**
 * @param {string} assets
 * @returns {Promise<string[]>} The scripts that the playground's main.js imports at once.
 */
async function bundle(assets) {
  const browser = { ...BUNDLED, outdir: assets, external: ["./editor.js"] };
  // The worker is one script, since every further request delays the first result.
  const whole = {
    worker: "web/engine/worker.js",
    editor: "www/js/editor.js",
    site: "www/styles/site.css",
    lab: "www/styles/lab.css",
    still: "www/styles/still.css",
    pages: "www/styles/pages.css",
  };
  const split = { element: "www/js/embed/element.js", frame: "www/js/embed/frame.js", reader: "web/import/worker.js" };
  const [{ metafile }] = await Promise.all([
    // Split by itself, the playground is only main.js, the dialogs, and what those two share.
    build({ ...browser, entryPoints: { main: "www/js/main.js" }, splitting: true, metafile: true }),
    build({ ...browser, entryPoints: whole }),
    build({ ...browser, entryPoints: split, splitting: true }),
    build({ ...browser, entryPoints: { front: "www/js/front.js" }, format: "iife" }),
  ]);
  const imports = Object.values(metafile.outputs).find(({ entryPoint }) => entryPoint === "www/js/main.js")?.imports;
  return (imports ?? []).filter(({ kind }) => kind === "import-statement").map(({ path }) => basename(path));
}

/**
 * The folder is named after its contents, so a page never mixes one release's files with another's from a cache.
 * @param {string} site
 */
export async function buildAssets(site) {
  const assets = join(site, "assets");
  mkdirSync(assets, { recursive: true });
  copyFiles(assets);
  const importedByMain = await bundle(assets);

  const paths = readdirSync(assets, { recursive: true, encoding: "utf8" }).sort();
  const names = paths.filter((name) => statSync(join(assets, name)).isFile());
  const files = new Map(names.map((name) => [name, readFileSync(join(assets, name))]));
  const hash = createHash("sha256");
  files.forEach((bytes, name) => hash.update(name).update(bytes));
  const folder = `assets-${hash.digest("hex").slice(0, 12)}`;
  renameSync(assets, join(site, folder));
  return { folder, files, importedByMain };
}
