// `cutoff copy`: puts the site, or only what figures need, in a folder of an author's own.
import { cpSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { basename, join, relative, sep } from "node:path";
import { LARGE_SAMPLES } from "../embed/samples.js";
import { messageOf, refusal } from "../errors.js";
import { ASSETS, SITE } from "./site.js";

/** What a host has no use for: the package's own files, and the single file. */
const UNHOSTED = ["cli.js", "cli.wasm", "index.js", "index.d.ts", "reader-thread.js", "package.json", "cutoff.html"];
/** The assets that only the front page, the essays and the manual load. */
const OF_PAGES = ["front.js", "pages.css", "still.css"];

/** @param {string} name A file or a folder in the folder of samples. */
const sampleIn = (name) => name.split(".")[0] ?? "";

/**
 * @param {string} folder
 * @param {() => void} fill
 */
function into(folder, fill) {
  try {
    mkdirSync(folder, { recursive: true });
    fill();
  } catch (thrown) {
    throw refusal("data", "arguments", `Cutoff cannot be copied to ${folder}: ${messageOf(thrown)}`);
  }
}

/**
 * An earlier release's assets stay, for the pages that caches still hold.
 * @param {string} folder
 */
export function copySite(folder) {
  const names = readdirSync(SITE).filter((name) => !UNHOSTED.includes(name) && !name.startsWith("."));
  into(folder, () => names.forEach((name) => cpSync(join(SITE, name), join(folder, name), { recursive: true })));
}

/**
 * The element, the frame, and the playground that "Open in full" leads to.
 * @param {string} folder
 * @param {string[]} asked Samples to hold although they are large.
 * @returns {string[]} The samples that were left out.
 */
export function copyForFigures(folder, asked) {
  const samples = new Set(
    readdirSync(join(ASSETS, "samples"))
      .filter((name) => !name.endsWith(".txt"))
      .map(sampleIn),
  );
  const unknown = asked.find((name) => !samples.has(name));
  if (unknown !== undefined) {
    throw refusal("data", "sample", `There is no sample "${unknown}". There are ${[...samples].join(", ")}.`);
  }
  const leftOut = LARGE_SAMPLES.filter((name) => !asked.includes(name));
  const isNeeded = (/** @type {string} */ path) => {
    const [first = "", second = ""] = relative(ASSETS, path).split(sep);
    return first === "samples" ? !leftOut.includes(sampleIn(second)) : !OF_PAGES.includes(first);
  };
  into(folder, () => {
    cpSync(ASSETS, join(folder, basename(ASSETS)), { recursive: true, filter: isNeeded });
    ["cutoff.js", "embed.html"].forEach((name) => cpSync(join(SITE, name), join(folder, name)));
    // The mark tells www/js/main.js that there are no essays and no manual to link to.
    const playground = readFileSync(join(SITE, "playground.html"), "utf8");
    writeFileSync(join(folder, "playground.html"), playground.replace("<html", "<html data-alone"));
  });
  return leftOut;
}
