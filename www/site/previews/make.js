// Photographs each page's title over one of its figures. Run `./dev build`, and then `./dev with node` on this file.
import { chromium } from "@playwright/test";
import { readFileSync } from "node:fs";
import { parse } from "node-html-parser";

/** Each page, and the id of the figure that stands for it. */
const FIGURES = {
  index: "hook",
  "essays/distinct": "tracker",
  "essays/join": "wrong",
  "essays/groups": "sixth",
  "essays/orders": "right",
  "essays/query": "join",
  "essays/windows": "wait",
  "essays/statistics": "hybrid",
};

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const page = await browser.newPage({ viewport: { width: 840, height: 441 }, deviceScaleFactor: 1200 / 840 });
for (const [path, figure] of Object.entries(FIGURES)) {
  const title = parse(readFileSync(`dist/${path}.html`, "utf8")).querySelector("h1")?.outerHTML;
  await page.setContent(`<style>
    body { display: grid; place-content: center; gap: 18px; height: 100vh; margin: 0; color: #171b26 }
    h1 { max-width: 780px; margin: 0; font: bold 38px / 1.15 system-ui; letter-spacing: -0.02em; text-wrap: balance }
  </style>${title}${readFileSync(`dist/${path}-${figure}-wide.svg`, "utf8")}`);
  await page.screenshot({ path: `www/site/previews/${path.split("/").at(-1)}.png` });
}
await browser.close();
