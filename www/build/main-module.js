// Trunk runs this beside its own build of the importer. It builds web/main and splits it into two downloads.
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

const site = resolve(process.env.TRUNK_STAGING_DIR ?? "dist");
const isRelease = process.env.TRUNK_PROFILE === "release";
const parts = "target/split";
const bindings = "target/bindings";

/** Ordering functions by name, and not inlining them, keeps similar code within gzip's window. */
const OPTIMISING = [
  "-O2",
  "--skip-pass=inlining-optimizing",
  "--reorder-functions-by-name",
  "--enable-bulk-memory",
  "--enable-nontrapping-float-to-int",
];

/**
 * A command's output. If it fails, what it has said of that is left as the last thing on the screen.
 * @param {string} command
 * @param {string[]} words
 */
function run(command, ...words) {
  const { error, status, stdout } = spawnSync(command, words, { encoding: "utf8", stdio: ["ignore", "pipe", 2] });
  if (error) throw error;
  if (status !== 0) process.exit(1);
  return stdout;
}

/** The path of the whole module, with the relocations that the splitter follows. */
function link() {
  const cargo = ["rustc", "--package=cutoff-main", "--target=wasm32-unknown-unknown"];
  const options = [`--profile=${isRelease ? "release" : "dev"}`, "--message-format=json-render-diagnostics"];
  const messages = run("cargo", ...cargo, ...options, "--", "-Clink-arg=--emit-relocs").trimEnd();
  return messages
    .split("\n")
    .flatMap((line) => JSON.parse(line).filenames ?? [])
    .findLast((path) => path.endsWith(".wasm"));
}

/**
 * @param {string} from
 * @param {string} name
 */
function finish(from, name) {
  const to = join(site, `cutoff-${name}_bg.wasm`);
  return isRelease ? run("wasm-opt", ...OPTIMISING, from, "--output", to) : cpSync(from, to);
}

[parts, bindings].forEach((folder) => mkdirSync(folder, { recursive: true }));
run("wasm-split-cli", link(), parts, "--out-name=cutoff-main");
run("wasm-bindgen", join(parts, "cutoff-main.wasm"), "--target=web", "--keep-lld-exports", `--out-dir=${bindings}`);
// The splitter's own loader fetches beside the script, which suits neither the workers, Node.js nor the single file.
writeFileSync(
  join(bindings, "__wasm_split.js"),
  'export { confirmLinked as __wasm_split_load_rest } from "../../www/js/rest.js";\n',
);
finish(join(bindings, "cutoff-main_bg.wasm"), "main");
finish(join(parts, "split_rest.wasm"), "rest");
