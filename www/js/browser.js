// Tells a browser that is too old so, in place of letting it fail in some obscure way.

/** The newest things that Cutoff relies on are CSS's `light-dark()` and WebAssembly's vector instructions. */
const OLDEST = "Chrome or Edge 123, Firefox 121 or Safari 17.5";

/** A module whose one function has a vector for a result, and a body that only traps. */
const VECTOR_MODULE = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 5, 1, 3, 0, 0, 11];

export function checkBrowser() {
  if (typeof WebAssembly === "undefined")
    throw new Error("it needs WebAssembly, which is switched off in this browser.");
  const hasStyles = CSS.supports("color", "light-dark(red, red)") && CSS.supports("selector(:has(a))");
  if (!hasStyles || !WebAssembly.validate(new Uint8Array(VECTOR_MODULE))) {
    throw new Error(`this browser is too old. It needs ${OLDEST}, or a later one.`);
  }
}
