import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { test } from "@playwright/test";
import sirv from "sirv";
import { topicsWith } from "../../www/build/topics.js";
import { command } from "./cli.js";

export const SCRIPT = '<script type="module" src="cutoff/cutoff.js"></script>';

/** A folder with these files, and Cutoff and its sample scenarios copied into `within`. */
export function site(files, within = ".") {
  const folder = test.info().outputPath("site");
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  command("copy", join(folder, within, "cutoff"));
  topicsWith("samples").forEach(({ topic, path }) => cpSync(path, join(folder, within, topic), { recursive: true }));
  return folder;
}

const POLICY =
  "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; connect-src 'self'; " +
  "worker-src 'self'; frame-src 'self'; img-src 'self' data: blob:";
const PATH = "/handbook/v2/";

/** Serves a folder as an author's site, from a sub-path and under the strict policy, while `use` runs. */
export async function hosting(folder, use) {
  const files = sirv(folder, { dev: true });
  const server = createServer((request, response) => {
    if (!request.url.startsWith(PATH)) return response.writeHead(request.url === "/favicon.ico" ? 204 : 404).end();
    request.url = request.url.slice(PATH.length - 1);
    files(request, response.setHeader("Content-Security-Policy", POLICY));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  try {
    await use(`http://127.0.0.1:${server.address().port}${PATH}`);
  } finally {
    server.close().closeAllConnections();
  }
}
