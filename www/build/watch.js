// `./dev watch`: serves a draft of the site, builds it again when a source file changes, and reloads the open pages.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { watch } from "node:fs";
import { createServer } from "node:http";
import sirv from "sirv";

const PORT = Number(process.argv[2] ?? 8080);
const WATCHED = ["core", "web", "www", "docs", "index.html"];
/** An editor saves a file in several steps. */
const SETTLE_MS = 50;
/** The app includes the sample scenarios in its code. */
const NEEDS_RUST = /\.(rs|toml)$|^topics\b.*\bsamples\b/;
/** bundle.js has each page of a draft load this. */
const RELOAD = 'new EventSource("/changes").onmessage = () => location.reload();';

/** @type {Set<import("node:http").ServerResponse>} */
const pages = new Set();
/** What has changed since the build that is under way began. */
const changed = { anything: true, rust: true };
let isBuilding = false;

/** @param {boolean} withRust */
async function build(withRust) {
  const [command, ...words] = withRust ? ["trunk", "build"] : [process.execPath, "www/build/bundle.js"];
  const start = performance.now();
  const child = spawn(command ?? "", words, { stdio: "inherit", env: { ...process.env, CUTOFF_DRAFT: "1" } });
  const [status] = await once(child, "exit");
  if (status !== 0) return console.log("The build failed. Save a file to try again.");
  console.log(`Built in ${((performance.now() - start) / 1_000).toFixed(1)} s. Cutoff is at http://127.0.0.1:${PORT}/`);
  pages.forEach((page) => page.write("data: built\n\n"));
}

async function catchUp() {
  if (isBuilding) return;
  isBuilding = true;
  while (changed.anything) {
    await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
    const withRust = changed.rust;
    changed.anything = changed.rust = false;
    await build(withRust);
  }
  isBuilding = false;
}

for (const path of WATCHED) {
  watch(path, { recursive: path !== "index.html" }, (_, name) => {
    changed.anything = true;
    changed.rust ||= NEEDS_RUST.test(name ?? "");
    void catchUp();
  });
}

const files = sirv("dist", { dev: true });
createServer((request, response) => {
  if (request.url === "/reload.js") return response.setHeader("Content-Type", "text/javascript").end(RELOAD);
  if (request.url !== "/changes") return files(request, response);
  response.writeHead(200, { "Content-Type": "text/event-stream" }).flushHeaders();
  pages.add(response.on("close", () => pages.delete(response)));
}).listen(PORT, "127.0.0.1", catchUp);
