// Photographs each page's title over one of its figures. Run `./dev build`, and then `./dev with node` on this file.
import { chromium } from "@playwright/test";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { parse } from "node-html-parser";
import { essays } from "../../build/essays.js";

/** Each page, and the id of the figure that stands for it. */
const FIGURES = [
  { path: "index", picture: "hook" },
  ...essays().map(({ topic, picture }) => ({ path: `essays/${topic}`, picture })),
];

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const page = await browser.newPage({ viewport: { width: 840, height: 441 }, deviceScaleFactor: 1200 / 840 });
for (const { path, picture } of FIGURES) {
  const title = parse(readFileSync(`dist/${path}.html`, "utf8")).querySelector("h1")?.outerHTML;
  await page.setContent(`<style>
    body { display: grid; place-content: center; gap: 18px; height: 100vh; margin: 0; color: #171b26 }
    h1 { max-width: 780px; margin: 0; font: bold 38px / 1.15 system-ui; letter-spacing: -0.02em; text-wrap: balance }
  </style>${title}${readFileSync(`dist/${path}-${picture}-wide.svg`, "utf8")}`);
  await page.screenshot({ path: `www/site/previews/${basename(path)}.png` });
}
await browser.close();
