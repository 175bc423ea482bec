// What an author pastes into a page.

/**
 * @typedef {object} Embed
 * @property {string} site The folder that `cutoff copy` filled, with a slash at its end.
 * @property {string} code A link's fragment.
 * @property {Record<string, string>} options The element's other attributes.
 * @property {{wide: string, narrow: string}} pictures The file names of the still, and of the one for phones.
 * @property {string} alt
 * @property {number} height
 */

/**
 * @typedef {object} Form
 * @property {(embed: Embed) => string} write
 * @property {("wide" | "narrow")[]} pictures Those that the snippet names.
 * @property {string} folder Where `cutoff copy` should put its files.
 * @property {{file: string, lines: string}} [setup] What loads the script, where the snippet does not.
 */

const [PHONE, WIDER] = ["(max-width: 560px)", "not (max-width: 560px)"];
/** One clear pixel. */
const BLANK = "data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==";

/** @param {string} text Safe within a quoted attribute of HTML, Markdown or MDX. */
const escaped = (text) => text.replace(/[&"'<>{}]/g, (sign) => `&#${sign.charCodeAt(0)};`).replace(/\s+/g, " ");

/** @param {string} url Safe within Markdown's round brackets. */
const inBrackets = (url) => url.replace(/[\s()<>]/g, (sign) => `%${sign.charCodeAt(0).toString(16).padStart(2, "0")}`);

/**
 * @param {string} alt Its signs become entities, since not every Markdown takes a backslash before each of them.
 * @param {string} file
 */
const markdownImage = (alt, file) =>
  `![${alt.replace(/\s+/g, " ").replace(/[\\[\]*_`<>&{}|~$]/g, (sign) => `&#${sign.charCodeAt(0)};`)}](${inBrackets(file)})`;

/** @param {Embed} embed */
const linkOf = ({ site, code }) => `${site}playground.html#${code}`;

/** @param {Embed} embed */
function openingTag({ options, code }) {
  const attributes = Object.entries({ ...options, scenario: code });
  return `<cutoff-lab ${attributes.map(([name, value]) => `${name}="${escaped(value)}"`).join(" ")}>`;
}

/** @param {Embed} embed */
function inHtml(embed) {
  // A compact figure is as high in any wide column, so its picture can hold its place.
  const height = embed.options.parts ? ` height="${embed.height}"` : "";
  const source = `<source media="${PHONE}" srcset="${escaped(embed.pictures.narrow)}" width="100%" />`;
  const image = `<img src="${escaped(embed.pictures.wide)}" alt="${escaped(embed.alt)}" width="100%"${height} />`;
  return `<script type="module" src="${escaped(embed.site)}cutoff.js"></script>
${openingTag(embed)}
  <a href="${escaped(linkOf(embed))}"><picture>${source}${image}</picture></a>
</cutoff-lab>`;
}

/**
 * A site generator moves a page away from the files beside it, and mends only the paths of Markdown's own images. So both
 * stills are such images, and a `<source>` blanks the one that does not suit the screen. It is all one line, since
 * Markdown is not read within a block of HTML.
 * @param {Embed} embed
 * @param {string} srcset That attribute's name, which React spells in its own way.
 */
function inMarkdown(embed, srcset) {
  const blank = (/** @type {string} */ media) =>
    `<source media="${media}" ${srcset}="${BLANK}" width="0" height="0" />`;
  const wide = `<picture>${blank(PHONE)}${markdownImage(embed.alt, embed.pictures.wide)}</picture>`;
  // A blanked image keeps its text, so a screen reader needs only the first.
  const narrow = `<picture aria-hidden="true">${blank(WIDER)}${markdownImage("", embed.pictures.narrow)}</picture>`;
  return `${openingTag(embed)}${wide}${narrow}</cutoff-lab>`;
}

/** @param {Embed} embed */
const frameAddress = ({ site, code, options }) => `${site}embed.html?${new URLSearchParams(options)}#${code}`;

/** @type {Record<"HTML" | "MkDocs" | "Docusaurus" | "Frame" | "Linked image", Form>} */
export const FORMS = {
  HTML: { write: inHtml, pictures: ["wide", "narrow"], folder: "cutoff" },
  MkDocs: {
    write: (embed) => inMarkdown(embed, "srcset"),
    pictures: ["wide", "narrow"],
    folder: "docs/cutoff",
    setup: { file: "mkdocs.yml", lines: "extra_javascript:\n  - { path: cutoff/cutoff.js, type: module }" },
  },
  Docusaurus: {
    // MDX makes no paragraph of a line that is only an element, and the figure would have no margin.
    write: (embed) => `<p>${inMarkdown(embed, "srcSet")}</p>`,
    pictures: ["wide", "narrow"],
    folder: "static/cutoff",
    setup: {
      file: "docusaurus.config.js",
      lines:
        '// Put your baseUrl in place of the first slash.\nscripts: [{ src: "/cutoff/cutoff.js", type: "module" }],',
    },
  },
  Frame: {
    write: (embed) =>
      `<iframe src="${escaped(frameAddress(embed))}" title="${escaped(embed.alt)}" width="100%" ` +
      `height="${embed.height}" loading="lazy" frameborder="0"></iframe>`,
    pictures: [],
    folder: "cutoff",
  },
  "Linked image": {
    write: (embed) => `[${markdownImage(embed.alt, embed.pictures.wide)}](${inBrackets(linkOf(embed))})`,
    pictures: ["wide"],
    folder: "cutoff",
  },
};
