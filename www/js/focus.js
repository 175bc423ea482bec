const CONTROL = "button:not(:disabled, [hidden])";

/**
 * Keeps the focus, and so the keys, near its place when the control that had it goes away or is disabled.
 * @param {HTMLElement} root
 */
export function keepFocus(root) {
  /** @type {Element[]} The focused element, and then those around it. */
  let path = [];
  root.addEventListener("focusin", (event) => {
    const around = event.composedPath().filter((target) => target instanceof Element);
    path = around.slice(0, around.indexOf(root));
  });
  new MutationObserver(() => {
    const [focused, ...around] = path;
    if (!focused || (focused.isConnected && !focused.matches(":disabled, [hidden]"))) return;
    const isLost = document.activeElement === document.body || focused.matches(":focus");
    path = [];
    if (isLost && document.hasFocus()) successorIn(around)?.focus({ preventScroll: true });
  }).observe(root, { subtree: true, childList: true, attributeFilter: ["disabled", "hidden"] });
}

/**
 * For a control that is asked for now and comes later. By then the person may be at work somewhere else.
 * @param {HTMLElement} place Where it will be.
 * @returns {() => boolean} Whether it may still take the focus. Call it once.
 */
export function claimFocus(place) {
  const waiting = new AbortController();
  const options = { signal: waiting.signal, capture: true };
  addEventListener("pointerdown", () => waiting.abort(), options);
  addEventListener("keydown", ({ key }) => key === "Tab" && waiting.abort(), options);
  return () => {
    const hasMovedOn = waiting.signal.aborted;
    waiting.abort();
    const { activeElement } = /** @type {ShadowRoot} */ (place.getRootNode());
    return !hasMovedOn && !activeElement?.matches("input, textarea, select, [contenteditable]");
  };
}

/**
 * The main button of the nearest part of the page that is left. Where a whole page went, it is the instance itself.
 * @param {Element[]} around From the nearest outwards.
 */
function successorIn(around) {
  for (const part of around.filter((element) => element.isConnected)) {
    if (part.matches("main, .page, .app")) break;
    const control = part.querySelector(`.primary:is(${CONTROL})`) ?? part.querySelector(CONTROL);
    if (control instanceof HTMLElement) return control;
  }
  return /** @type {HTMLElement | undefined} */ (around.at(-1));
}
