// How the numbers in a page's prose reach its figures, without adding to what the element promises to scripts.

/** @typedef {{lab(): import("../lab.js").Lab | undefined, start(): Promise<void>}} Figure */

/** @type {WeakMap<Element, Figure>} */
export const figures = new WeakMap();

/** It has a `change` event whenever any figure has changed. */
export const news = new EventTarget();
