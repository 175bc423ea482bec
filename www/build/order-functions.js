// Gzip finds repeats only within the last 32 KB, and Rust compiles many functions that are nearly alike. Putting those
// side by side takes about 4% off a module's download, and changes nothing that it does.
import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import { CODE_SECTION, ModuleReader, leb128, sized } from "./wasm-bytes.js";

/** As in index.html. The level keeps the encoding of each function as compact as it was. */
const WASM_OPT = ["--enable-simd", "--enable-bulk-memory", "--enable-nontrapping-float-to-int", "--optimize-level=2"];
/** Code that two branches share is kept once. Browsers ignore the alignment of a load, so all are given the same. */
const SHRINKING = [
  "--shrink-level=2",
  "--code-folding",
  "--vacuum",
  "--merge-blocks",
  "--remove-unused-brs",
  "--dealign",
];
/** Functions are alike if they share runs of this many bytes. */
const RUN_BYTES = 6;
/** A run that is in more functions than this is always within gzip's reach. */
const MOST_SHARERS = 400;
/** A function is compared with about this many bytes of those that were placed last. */
const RECENT_BYTES = 30_000;
/** At 1, the function with the greatest share of recent runs is next. Less favours a large one, which has more to gain. */
const SIZE_POWER = 0.75;

/**
 * Rewrites a module that has no names.
 * @param {string} path
 */
export function orderFunctions(path) {
  execFileSync("wasm-opt", [path, "-o", path, "--remove-unused-module-elements", ...WASM_OPT]);
  const bytes = readFileSync(path);
  const imported = WebAssembly.Module.imports(new WebAssembly.Module(bytes)).filter(({ kind }) => kind === "function");
  // Binaryen can order functions only by name, so each is named after its place.
  const names = byLikeness(functionBodies(bytes)).map((body, place) => [
    ...leb128(imported.length + body),
    ...sized([...Buffer.from(String(place).padStart(6, "0"))]),
  ]);
  const functionNames = [1, ...sized([...leb128(names.length), ...names.flat()])];
  appendFileSync(path, Uint8Array.from([0, ...sized([...sized([...Buffer.from("name")]), ...functionNames])]));
  execFileSync("wasm-opt", [path, "-o", path, "--reorder-functions-by-name", ...SHRINKING, ...WASM_OPT]);
}

/**
 * The next function is always the one with the most runs, for its size, in those just placed. Rare runs count most.
 * @param {Buffer[]} bodies
 * @returns {number[]} Their indexes, in the new order.
 */
function byLikeness(bodies) {
  /** @typedef {{index: number, bytes: number, runs: Run[], shared: number, size: number}} Body */
  /** @typedef {{sharers: Body[], recent: number}} Run */
  /** @type {Map<number, Run>} */
  const runs = new Map();
  const waiting = bodies.map((bytes, index) => {
    /** @type {Body} */
    const body = { index, bytes: bytes.length, runs: [], shared: 0, size: 0 };
    for (let at = 0; at + RUN_BYTES <= bytes.length; at++) {
      const key = bytes.readUIntLE(at, RUN_BYTES);
      const run = runs.get(key) ?? { sharers: [], recent: 0 };
      if (run.sharers.at(-1) === body) continue;
      runs.set(key, run);
      run.sharers.push(body);
      body.runs.push(run);
    }
    body.size = (body.runs.length + RUN_BYTES) ** SIZE_POWER;
    return body;
  });

  /**
   * @param {Body} body
   * @param {1 | -1} change Whether it joins the recent functions or leaves them.
   */
  function count(body, change) {
    for (const run of body.runs) {
      const wasRecent = run.recent > 0;
      run.recent += change;
      if (wasRecent === run.recent > 0 || run.sharers.length > MOST_SHARERS) continue;
      const weight = change / Math.sqrt(run.sharers.length);
      for (const sharer of run.sharers) sharer.shared += weight;
    }
  }

  const likeness = (/** @type {Body} */ body) => body.shared / body.size;
  /** @type {Body[]} */
  const recent = [];
  return bodies.map(() => {
    const next = waiting.reduce((best, body) => (likeness(body) > likeness(best) ? body : best));
    waiting.splice(waiting.indexOf(next), 1);
    count(next, 1);
    recent.push(next);
    while (recent.slice(1).reduce((sum, body) => sum + body.bytes, 0) > RECENT_BYTES) {
      count(/** @type {Body} */ (recent.shift()), -1);
    }
    return next.index;
  });
}

/** @param {Buffer} bytes */
function functionBodies(bytes) {
  const module = new ModuleReader(bytes);
  module.skipTo(CODE_SECTION);
  module.number();
  return Array.from({ length: module.number() }, () => module.sizedPart());
}
