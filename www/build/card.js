// The picture on an essay's card: a still of one of its figures, small and without its caption.
import { parse } from "node-html-parser";
import { stillOf } from "../js/node/headless.js";

/** A narrower still has larger marks on the card, unless it has to stack its parts. */
const WIDTHS = [600, 780];
/** The width of the card's frame over its height, as in pages.css. */
const FRAME = 5 / 2;

/**
 * @param {import("#wasm/cutoff-main.js").Headless} lab
 * @param {number} width
 */
function drawn(lab, width) {
  const whole = stillOf(lab, width);
  const still = parse(whole);
  const height = Number(
    still.querySelector("text.caption.ink")?.getAttribute("y") ?? still.querySelector("svg")?.getAttribute("height"),
  );
  const svg = whole.replace(/height="\S+" viewBox="[^"]+"/, `height="${height}" viewBox="0 0 ${width} ${height}"`);
  return { svg, shrinking: Math.max(width, height * FRAME) };
}

/** @param {import("#wasm/cutoff-main.js").Headless} lab */
export const cardOf = (lab) =>
  WIDTHS.map((width) => drawn(lab, width)).reduce((a, b) => (b.shrinking < a.shrinking ? b : a)).svg;
