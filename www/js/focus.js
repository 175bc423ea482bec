/**
 * Keeps the focus, and so the keys, in an instance when the control that had it goes away or is disabled.
 * @param {HTMLElement} root
 */
export function keepFocus(root) {
  /** @type {Element | undefined} */
  let focused;
  root.addEventListener("focusin", ({ target }) => (focused = /** @type {Element} */ (target)));
  new MutationObserver(() => {
    if (!focused || (focused.isConnected && !focused.matches(":disabled"))) return;
    const isLost = document.activeElement === document.body || focused.matches(":focus");
    focused = undefined;
    if (isLost && document.hasFocus()) root.querySelector("div")?.focus({ preventScroll: true });
  }).observe(root, { subtree: true, childList: true, attributeFilter: ["disabled"] });
}
