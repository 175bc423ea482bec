// The content of each topic is a folder in www/topics, which the build finds by itself.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const TOPICS = fileURLToPath(new URL("../topics", import.meta.url));

/**
 * The topics that have a file, each with its path.
 * @param {string} file Such as `essay.md`.
 */
export function topicsWith(file) {
  const all = readdirSync(TOPICS).map((topic) => ({ topic, path: join(TOPICS, topic, file) }));
  return all.filter(({ path }) => existsSync(path));
}

/**
 * Any page may show any topic's figure, and the site has them all in one folder.
 * @param {string} name Such as `trips.json`.
 */
export function figurePath(name) {
  const [only, second] = topicsWith(join("figures", name));
  if (!only || second) throw new Error(`${only ? "Several topics have" : "No topic has"} a figure ${name}.`);
  return only.path;
}
