import markdownIt from "markdown-it";

/** A line that opens something whose content is indented: MkDocs's admonitions, tabs, footnotes and definitions, or a tag. */
const OPENS_CONTAINER = /^\s*(!!!|\?\?\?|===|:::|\/\/\/|\[\^[^\]]+\]:|:\s|<[a-z][\w-]*[\s>])/i;
/** MDX's components begin with a capital. */
const COMPONENT = /^\s*<[A-Z]/m;

/**
 * A page's HTML, in which an element that the Markdown only quotes as code is no element.
 *
 * Plain Markdown takes every indented block for code. MDX takes none, and MkDocs none within an admonition or a tab, so
 * there the indentation is removed first.
 * @param {string} text
 * @param {boolean} isMdx
 */
export function renderMarkdown(text, isMdx) {
  const hasIndentedCode = !isMdx && !COMPONENT.test(text);
  let isContained = false;
  const lines = text.split("\n").map((line) => {
    isContained = OPENS_CONTAINER.test(line) && !isCode(line) ? true : isContained && !/^\S/.test(line);
    return isContained || !hasIndentedCode ? line.trimStart() : line;
  });
  return markdownIt({ html: true }).render(lines.join("\n"));
}

/**
 * An indented tag opens nothing, since it may be quoted.
 * @param {string} line
 */
const isCode = (line) => /^( {4}|\t)\s*</.test(line);
