#!/usr/bin/env node
// The `cutoff` command.
import { readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { asRefusal, isRefusal, refusal, unreadable } from "../errors.js";
import { report } from "./run.js";
import { copy, serve } from "./site.js";

const USAGE = `Usage: cutoff COMMAND
  run FILE              run the scenario in FILE and print its report as JSON
  serve [PORT [PATH]]   serve the playground to this machine (port 8080, path /)
  copy DIR              copy the playground and the embed script into DIR, for self-hosting`;

/** @param {string} file */
async function readScenario(file) {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await readFile(file));
  } catch (thrown) {
    throw unreadable(file, thrown);
  }
}

/** @param {string[]} words */
async function main([command, ...words]) {
  const [first, second] = words;
  if ([command, first].includes("--help")) return USAGE;
  if (command === "serve" && words.length <= 2) {
    return `Cutoff is at ${await serve(first ?? "8080", `/${second ?? ""}/`.replace(/\/+/g, "/"))}`;
  }
  if (first !== undefined && second === undefined) {
    if (command === "run") return report(await readScenario(first), dirname(first));
    if (command === "copy") {
      copy(first);
      return `Copied Cutoff to ${first}. Load its cutoff.js to use <cutoff-lab>.`;
    }
  }
  throw refusal("syntax", "arguments", USAGE);
}

try {
  console.log(await main(process.argv.slice(2)));
} catch (thrown) {
  const { message, field, position } = asRefusal(thrown, "", "The engine failed");
  console.log(JSON.stringify({ error: { message, field, position } }));
  console.error(message);
  process.exitCode = isRefusal(thrown) ? 2 : 1;
}
