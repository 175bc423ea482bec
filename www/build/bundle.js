// Makes the site and the package around the WebAssembly modules. Trunk runs it once it has built those.
// `./dev watch` also runs it alone, with CUTOFF_DRAFT set, on the modules of the last build.
import { cpSync, existsSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import { BINDINGS, BUNDLED, buildAssets } from "./assets.js";
import { orderFunctions } from "./order-functions.js";
import { dropHeadless, numberImports } from "./shrink.js";

const site = process.env.TRUNK_STAGING_DIR ?? "dist";
const isDraft = Boolean(process.env.CUTOFF_DRAFT);

// wasm-bindgen's glue is bundled and its declarations are for the type checker, so neither ships as it is.
mkdirSync(BINDINGS, { recursive: true });
const main = join(site, "cutoff-main_bg.wasm");
if (existsSync(main)) {
  numberImports([main, join(site, "cutoff-main.js")]);
  cpSync(main, join(BINDINGS, "cli.wasm"));
  if (process.env.TRUNK_PROFILE === "release") {
    dropHeadless(main);
    orderFunctions(main);
  }
}
cpSync(join(BINDINGS, "cli.wasm"), join(site, "cli.wasm"));
for (const name of readdirSync(site)) {
  if (name.startsWith("cutoff-")) cpSync(join(site, name), join(BINDINGS, name));
  if (/^(cutoff|assets)-/.test(name)) rmSync(join(site, name), { recursive: true });
}
const { folder, files, importedByMain } = await buildAssets(site);

/**
 * @param {string} name
 * @param {string} text
 */
const write = (name, text) => writeFileSync(join(site, name), text);

/** @param {string} html A page that names its assets as if their folder had no hash. */
function finished(html) {
  const reloading = isDraft ? '<script type="module" src="/reload.js"></script></head>' : "</head>";
  return html.replace(/"((?:\.\.?\/)?)assets\//g, `"$1${folder}/`).replace("</head>", reloading);
}

// What the first result needs is named in the page, so that no download waits for another to ask for it.
const preloads = [
  ...["cutoff-main_bg.wasm", "lab.css"].map(
    (name) => `<link rel="preload" as="fetch" crossorigin href="assets/${name}" />`,
  ),
  ...importedByMain.map((name) => `<link rel="modulepreload" href="assets/${name}" />`),
];
const playground = readFileSync("index.html", "utf8").replace(/<!--.*data-trunk.*?\/>/s, preloads.join("\n    "));
write("playground.html", finished(playground));
write("embed.html", finished(readFileSync("www/embed.html", "utf8")));
write("cutoff.js", `import("./${folder}/element.js");\n`);

// The pages run their figures through the command line's own code, which looks here for the engine.
process.env.CUTOFF_ASSETS_FOLDER = resolve(site, folder);
const { buildPages } = await import("./pages.js");
// Eleventy has said what went wrong.
await buildPages(site, finished).catch(() => process.exit(1));

if (!isDraft) {
  const [{ singleFile }, { declarations }] = await Promise.all([import("./single-file.js"), import("./types.js")]);
  write("cutoff.html", await singleFile(files));
  write("index.d.ts", await declarations());
  write("package.json", `${JSON.stringify({ type: "module" })}\n`);
  cpSync("www/package/scenario.schema.json", join(site, "scenario.schema.json"));
  await build({
    ...BUNDLED,
    outdir: site,
    platform: "node",
    define: { "process.env.CUTOFF_ASSETS_FOLDER": JSON.stringify(folder) },
    entryPoints: {
      cli: "www/js/node/cli.js",
      index: "www/js/node/index.js",
      "reader-thread": "www/js/node/reader-thread.js",
    },
  });
}
