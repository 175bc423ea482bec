// Serves dist/ on this machine only: node www/js/serve.js [PORT] [SUB_PATH]
import { createServer } from "node:http";
import sirv from "sirv";

/** The policy that the site works under. index.html repeats it; only a header also binds the workers. */
const POLICY =
  "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; connect-src 'self'; " +
  "worker-src 'self'; frame-src 'self'; img-src 'self' data: blob:";

const [port = "8080", path = "/"] = process.argv.slice(2);
const files = sirv("dist", { dev: true });

const server = createServer((request, response) => {
  if (!request.url?.startsWith(path)) return response.writeHead(404).end();
  request.url = request.url.slice(path.length - 1);
  files(request, response.setHeader("Content-Security-Policy", POLICY));
});
server.on("error", (error) => {
  console.error(`Cutoff cannot listen on port ${port}: ${error.message}\nTry another: ./dev serve 8081`);
  process.exitCode = 1;
});
server.listen(Number(port), "127.0.0.1", () => console.log(`Cutoff is at http://127.0.0.1:${port}${path}`));
