// The essays, as their own front matter describes them. The front page's cards and the previews are made from this.
import { readFileSync } from "node:fs";
import matter from "gray-matter";
import { topicsWith } from "./topics.js";

/**
 * @typedef {object} Essay
 * @property {string} topic Its folder's name.
 * @property {string} text Its Markdown, with the front matter.
 * @property {string} question What its card asks. The default is its title.
 * @property {string} hook Its card's one sentence.
 * @property {string} origin Where its design comes from.
 * @property {number} order Lower numbers are read first.
 * @property {string} picture The id of the figure that stands for it.
 */

const FIELDS = {
  title: "string",
  description: "string",
  hook: "string",
  origin: "string",
  order: "number",
  picture: "string",
};

/**
 * @param {string} topic
 * @param {string} text
 * @returns {Essay}
 */
export function essayOf(topic, text) {
  const { data } = matter(text);
  for (const [name, type] of Object.entries(FIELDS)) {
    if (typeof data[name] !== type) throw new Error(`The front matter of ${topic}/essay.md needs ${name}, a ${type}.`);
  }
  const { title, question = title, hook, origin, order, picture } = data;
  return { topic, text, question, hook, origin, order, picture };
}

/** All of them, in reading order. */
export const essays = () =>
  topicsWith("essay.md")
    .map(({ topic, path }) => essayOf(topic, readFileSync(path, "utf8")))
    .sort((a, b) => a.order - b.order);
