// The built site, as the command line serves it.
import { createServer } from "node:http";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import sirv from "sirv";
import { refusal } from "../errors.js";

/** The folder's name holds a hash of its contents. www/build/bundle.js fills it in. */
const FOLDER = process.env.CUTOFF_ASSETS_FOLDER ?? "";
export const SITE = dirname(fileURLToPath(import.meta.url));
export const ASSETS = resolve(SITE, FOLDER);

/** The policy that the site works under. index.html repeats it; only a header also binds the workers. */
const POLICY =
  "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; connect-src 'self'; " +
  "worker-src 'self'; frame-src 'self'; img-src 'self' data: blob:";

/**
 * Serves the site to this machine only.
 * @param {string} port
 * @param {string} path The sub-path that it is served under, with a slash at each end.
 * @returns {Promise<string>} Its address.
 */
export function serve(port, path) {
  if (!/^\d+$/.test(port) || Number(port) > 65535) {
    throw refusal("syntax", "arguments", `${port} is not a port. Give a number up to 65535.`);
  }
  const files = sirv(SITE, { dev: true });
  const server = createServer((request, response) => {
    if (!request.url?.startsWith(path)) return response.writeHead(404).end();
    request.url = request.url.slice(path.length - 1);
    // The single file has a policy of its own.
    if (!request.url.startsWith("/cutoff.html")) response.setHeader("Content-Security-Policy", POLICY);
    files(request, response);
  });
  return new Promise((resolve, reject) => {
    server.on("error", ({ message }) => {
      reject(refusal("data", "arguments", `Cutoff cannot listen on port ${port}. Try another. (${message})`));
    });
    server.listen(Number(port), "127.0.0.1", () => {
      resolve(`http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}${path}`);
    });
  });
}
