import tests from "../playwright.config.js";

export default {
  ...tests,
  testDir: ".",
  testMatch: "*.bench.js",
  outputDir: "../../test-results",
  workers: 1,
  timeout: 600_000,
  use: { ...tests.use, actionTimeout: 60_000 },
  webServer: { ...tests.webServer, cwd: "../.." },
};
