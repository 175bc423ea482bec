import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

/** @param {string} entry */
async function classicScript(entry) {
  const define = { "import.meta.url": '""' };
  const { outputFiles } = await build({ entryPoints: [entry], bundle: true, minify: true, write: false, define });
  return outputFiles[0]?.text ?? "";
}

/** @param {string} text */
const allowed = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

/**
 * The whole playground as one page that needs no server. www/js/single.js reads it.
 * @param {Map<string, Buffer>} assets
 */
export async function singleFile(assets) {
  const held = [
    ...[...assets].filter(([name]) => /\.(wasm|table|json|txt)$|^lab\.css$/.test(name)),
    ["worker.js", await classicScript("web/engine/worker.js")],
    ["reader.js", await classicScript("web/import/worker.js")],
  ];
  const element = (/** @type {typeof held[number]} */ [name, bytes = ""]) =>
    `<script type="text/plain" id="${name}">${gzipSync(bytes).toString("base64")}</script>`;
  // An HTML parser treats "<!--" in a script as the start of an escape.
  const script = (await classicScript("www/js/single.js")).replaceAll("<!--", "\\x3c!--");
  const style = String(assets.get("site.css"));
  const policy =
    `default-src 'none'; script-src ${allowed(script)} 'wasm-unsafe-eval'; style-src ${allowed(style)}; ` +
    "worker-src blob:; img-src data: blob:";
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Cutoff: watch a query engine decide</title>
<link rel="icon" href="data:image/svg+xml;base64,${assets.get("icon.svg")?.toString("base64")}">
<style>${style}</style>
<div id="cutoff"><noscript>Cutoff runs its query engine in your browser, so it needs JavaScript.</noscript></div>
${held.map(element).join("\n")}
<script>${script}</script>
</html>
`;
}
