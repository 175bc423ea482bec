// What an author pastes into a page.

/**
 * @typedef {object} Embed
 * @property {string} site The folder that `cutoff copy` filled, with a slash at its end.
 * @property {string} code A link's fragment.
 * @property {Record<string, string>} options The element's other attributes.
 * @property {string} picture The picture's file name.
 * @property {string} alt
 * @property {number} height
 */

/** @param {string} text Safe within a quoted attribute of HTML or MDX. */
const escaped = (text) => text.replace(/[&"'<>{}]/g, (sign) => `&#${sign.charCodeAt(0)};`).replace(/\s+/g, " ");

/** @param {string} url Safe within Markdown's round brackets. */
const inBrackets = (url) => url.replace(/[\s()<>]/g, (sign) => `%${sign.charCodeAt(0).toString(16).padStart(2, "0")}`);

/** @param {Embed} embed */
const linkOf = ({ site, code }) => `${site}playground.html#${code}`;

/** @param {Embed} embed */
function element(embed) {
  const attributes = Object.entries({ ...embed.options, scenario: embed.code });
  // A compact figure is as high in any wide column, so its picture can hold its place.
  const height = embed.options.parts ? ` height="${embed.height}"` : "";
  const image = `<img src="${escaped(embed.picture)}" alt="${escaped(embed.alt)}"${height} />`;
  return `<script type="module" src="${escaped(embed.site)}cutoff.js"></script>
<cutoff-lab ${attributes.map(([name, value]) => `${name}="${escaped(value)}"`).join(" ")}>
  <a href="${escaped(linkOf(embed))}">${image}</a>
</cutoff-lab>`;
}

/** @param {Embed} embed */
const frameAddress = ({ site, code, options }) => `${site}embed.html?${new URLSearchParams(options)}#${code}`;

/** @type {Record<string, (embed: Embed) => string>} */
export const FORMS = {
  HTML: element,
  // React runs a script that it renders only if it is async.
  MDX: (embed) => element(embed).replace("<script", "<script async").replace("</script>", "</script>\n"),
  Frame: (embed) =>
    `<iframe src="${escaped(frameAddress(embed))}" title="${escaped(embed.alt)}" width="100%" ` +
    `height="${embed.height}" loading="lazy" frameborder="0"></iframe>`,
  "Linked image": (embed) =>
    `[![${embed.alt.replace(/\s+/g, " ").replace(/[\\[\]*_`<>&{}|~$]/g, "\\$&")}](${inBrackets(embed.picture)})]` +
    `(${inBrackets(linkOf(embed))})`,
};
