// The front page, the essays and the manual. Eleventy makes them of the Markdown in www/site, www/topics and docs.
import { cpSync, existsSync, readFileSync, readdirSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import Eleventy, { IdAttributePlugin } from "@11ty/eleventy";
import markdownIt from "markdown-it";
import { parse } from "node-html-parser";
import { encodeLink } from "../js/link.js";
import { essays } from "./essays.js";
import { runFigures, typed } from "./figures.js";
import { topicsWith } from "./topics.js";

/** @typedef {import("node-html-parser").HTMLElement} Element */

const SOURCE = "www/site";
const IN_TOPIC = /^www\/topics\/([\w-]+)\/([^#]+)(#.*)?$/;

/** A block of code that is marked `html live` is shown, and then run. */
function markdown() {
  const library = markdownIt({ html: true });
  const fence = library.renderer.rules.fence;
  library.renderer.rules.fence = (tokens, index, ...rest) => {
    const { info = "", content = "" } = tokens[index] ?? {};
    return (fence?.(tokens, index, ...rest) ?? "") + (info === "html live" ? content : "");
  };
  return library;
}

/** @param {import("@11ty/eleventy").Config} config */
function addManual(config) {
  for (const name of readdirSync("docs").filter((name) => name.endsWith(".md"))) {
    const text = readFileSync(join("docs", name), "utf8");
    const opening = parse(markdownIt({ html: true }).render(text));
    config.addTemplate(`manual/${name === "README.md" ? "index.md" : name}`, text, {
      title: opening.querySelector("h1")?.text,
      description: opening
        .querySelector("p")
        ?.text.replace(/\s+/g, " ")
        .split(/(?<=\.) /)[0],
      kind: "manual",
    });
  }
}

/**
 * Links in the Markdown point at files of the repository, so that they also work there.
 * @param {Element} link
 * @param {string} root The way from the page to the site's top.
 * @param {string} folder The one that holds the page's Markdown.
 */
async function relink(link, root, folder) {
  const href = link.getAttribute("href") ?? "";
  const [, topic, file, heading = ""] = IN_TOPIC.exec(join(folder, href)) ?? [];
  if (file?.endsWith(".json")) {
    const scenario = await typed(join(folder, href));
    link.setAttribute("href", `${root}playground.html#${await encodeLink(scenario)}`);
  } else if (file === "essay.md") {
    link.setAttribute("href", `${root}essays/${topic}.html${heading}`);
  } else if (/^[\w-]+\.md(#|$)/.test(href)) {
    link.setAttribute("href", href.replace("README.md", "index.md").replace(".md", ".html"));
  } else if (href.startsWith("../") && existsSync(join("docs", href.replace(/#.*/, "")))) {
    // The site has no copy of the source code.
    link.replaceWith(`${link.innerHTML} (<code>${href.slice(3)}</code> in the repository)`);
  }
}

/**
 * The policy allows no `style` attribute, and what scrolls must be within reach of the keyboard.
 * @param {Element} page
 */
function restyle(page) {
  for (const cell of page.querySelectorAll("th[style], td[style]")) {
    cell.setAttribute("class", cell.getAttribute("style")?.replace("text-align:", "") ?? "").removeAttribute("style");
  }
  page.querySelectorAll("table, pre").forEach((block) => block.setAttribute("tabindex", "0"));
}

/**
 * @param {string} site The folder to write to.
 * @param {(html: string) => string} finished The last change to each page.
 */
export async function buildPages(site, finished) {
  cpSync(join(SOURCE, "previews"), join(site, "previews"), {
    recursive: true,
    filter: (path) => !path.endsWith(".js"),
  });
  topicsWith("exercise.json").forEach(({ topic, path }) => cpSync(path, join(site, "exercises", `${topic}.json`)));

  const ordered = essays();

  /** @param {import("@11ty/eleventy").Config} config */
  function configure(config) {
    config.setTemplateFormats(["md", "njk"]);
    // The Markdown is not also a template, so braces in it mean nothing.
    config.addGlobalData("templateEngineOverride", "md");
    config.setLibrary("md", markdown());
    config.addPlugin(IdAttributePlugin, { slugify: slugOf });
    config.addGlobalData("layout", "page.njk");
    config.addGlobalData(
      "permalink",
      () =>
        (/** @type {any} */ { page }) =>
          `${page.filePathStem}.html`,
    );
    // A preview picture needs a whole address, which only whoever publishes the site knows.
    config.addGlobalData("address", process.env.CUTOFF_SITE?.replace(/\/?$/, "/"));
    addManual(config);
    config.addGlobalData("essays", ordered);
    for (const [index, { topic, text }] of ordered.entries()) {
      config.addTemplate(`essays/${topic}.md`, text, { kind: "essay", next: ordered[index + 1] });
    }
    config.addTransform("cutoff", async function (html) {
      const [page, path] = [parse(html), this.page.url.replace(/\/$/, "/index.html")];
      const root = dirname(path) === "/" ? "" : "../";
      const essay = ordered.find(({ topic }) => path === `/essays/${topic}.html`);
      await runFigures(page, { root, output: join(site, path), picture: essay?.picture });
      const folder = essay ? join("www/topics", essay.topic) : "docs";
      await Promise.all(page.querySelectorAll("main a[href]").map((link) => relink(link, root, folder)));
      restyle(page);
      return finished(page.toString());
    });
  }
  await new Eleventy(SOURCE, relative(".", site), { quietMode: true, configPath: false, config: configure }).write();
}

/** @param {string} heading Its id is the one that GitHub gives it, so a link to it works in both places. */
const slugOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, "")
    .replaceAll(" ", "-");
