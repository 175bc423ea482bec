// Damaged input runs or is refused. It runs in a process of its own, so that a hang fails the test too.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { inFolder, root } from "./cli.js";

const COUNT = 3_000;

for (const kind of ["scenarios", "SQL", "files", "profiles"]) {
  test(`mutated ${kind} never panic or hang`, () => {
    inFolder({ current: "" }, (folder) => {
      const words = [join(root, "wasm-tests/specs/mutate.js"), kind, COUNT, join(folder, "current")];
      const { status, stdout, stderr } = spawnSync(process.execPath, words, { encoding: "utf8", timeout: 100_000 });
      expect(status, `${stderr.slice(-600)}\non ${readFileSync(join(folder, "current"), "utf8")}`).toBe(0);
      const { ran, refused } = JSON.parse(stdout);
      expect(Math.min(ran, refused), "too few of one outcome to prove much").toBeGreaterThan(COUNT / 100);
    });
  });
}
