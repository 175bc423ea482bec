import { createServer } from "node:http";
import sirv from "sirv";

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
