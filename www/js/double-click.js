/** Buttons that stay in their place while what they do changes. A second click on them is not meant for the new thing. */
const ONCE = ".lesson button, .progress button";

/**
 * Makes a double click on such a button one click. Otherwise it would start a job and cancel it, or answer two questions.
 * @param {HTMLElement} root
 */
export function ignoreSecondClicks(root) {
  /** @param {MouseEvent} event */
  function ignore(event) {
    if (event.detail < 2 || !(event.target instanceof Element) || !event.target.closest(ONCE)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  // Pressing would move the focus to the button, from where Enter would do what the click did not.
  root.addEventListener("mousedown", ignore, { capture: true });
  root.addEventListener("click", ignore, { capture: true });
}
