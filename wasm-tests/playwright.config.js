import { defineConfig } from "@playwright/test";

const PORT = Number(process.env.CUTOFF_PORT ?? 8417);
const SUB_PATH = "/docs/v1/cutoff/";
const url = `http://127.0.0.1:${PORT}${SUB_PATH}`;

export default defineConfig({
  testDir: "specs",
  outputDir: "../test-results",
  reporter: "list",
  forbidOnly: Boolean(process.env.CI),
  fullyParallel: true,
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: {
    baseURL: url,
    viewport: { width: 1280, height: 720 },
    // Runs then open on their verdict instead of playing. The tests of playback turn this off.
    contextOptions: { reducedMotion: "reduce" },
    launchOptions: { executablePath: process.env.CHROMIUM, args: ["--disable-quic"] },
  },
  webServer: { command: `node dist/cli.js serve ${PORT} ${SUB_PATH}`, cwd: "..", url },
});
