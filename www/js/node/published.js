// Finds the file that a figure's `src` will lead to once MkDocs or Docusaurus has built the page.
import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join, posix, relative, resolve, sep } from "node:path";
import { refusal } from "../errors.js";

const CONFIGS = {
  mkdocs: ["mkdocs.yml", "mkdocs.yaml"],
  docusaurus: ["js", "mjs", "cjs", "ts"].map((ending) => `docusaurus.config.${ending}`),
};

/**
 * The nearest of these files in a folder or above it.
 * @param {string} folder
 * @param {string[]} names
 * @returns {string | undefined}
 */
function above(folder, names) {
  const found = names.map((name) => join(folder, name)).find((path) => existsSync(path));
  return found ?? (dirname(folder) === folder ? undefined : above(dirname(folder), names));
}

/**
 * @param {string} folder The one that is published as the site's top.
 * @param {string} src It starts with the site's own sub-path, which may be any.
 */
function fromTop(folder, src) {
  const names = src.split("/");
  return (
    names.map((_, skipped) => join(folder, ...names.slice(skipped))).find((path) => existsSync(path)) ??
    join(folder, src)
  );
}

/**
 * @param {string} config The path of mkdocs.yml.
 * @param {string} page
 * @param {string} src
 */
function inMkDocs(config, page, src) {
  const text = readFileSync(config, "utf8");
  const setting = (/** @type {string} */ name) =>
    new RegExp(`^${name}:\\s*["']?([^"'#\\n]*)`, "m").exec(text)?.[1]?.trim();
  const docs = resolve(dirname(config), setting("docs_dir") ?? "docs");
  if (relative(docs, page).split(sep)[0] === "..") return undefined;
  if (src.startsWith("/")) return fromTop(docs, src);
  const name = basename(page).replace(/\.\w+$/, "");
  if (/^(false|no|off)$/i.test(setting("use_directory_urls") ?? "") || /^(index|README)$/.test(name)) return undefined;
  const path = resolve(dirname(page), name, src);
  if (existsSync(path) || !existsSync(resolve(dirname(page), src))) return path;
  throw refusal("data", "src", `MkDocs gives this page a folder of its own, so write src="${posix.join("..", src)}".`);
}

/**
 * @param {string} config The path of docusaurus.config.js.
 * @param {string} src
 */
function inDocusaurus(config, src) {
  if (src.startsWith("/")) return fromTop(join(dirname(config), "static"), src);
  const advice = `Put ${posix.basename(src)} in static/, and start src with your baseUrl.`;
  throw refusal("data", "src", `Docusaurus does not publish a file that lies beside a page. ${advice}`);
}

/**
 * @param {string} page The path of a page in Markdown.
 * @param {string} src
 * @returns {string | undefined} Nothing if the page is published where it lies.
 */
export function publishedPath(page, src) {
  const config = above(dirname(resolve(page)), Object.values(CONFIGS).flat());
  if (!config) return undefined;
  return CONFIGS.mkdocs.includes(basename(config)) ? inMkDocs(config, resolve(page), src) : inDocusaurus(config, src);
}
