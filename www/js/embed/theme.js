// The theme switch of the page that a figure stands in.

/** Where MkDocs Material, Docusaurus and Bootstrap keep their theme. */
const SWITCHES = ["data-md-color-scheme", "data-theme", "data-bs-theme"];
/** @type {Record<string, boolean>} */
const IS_DARK = { dark: true, slate: true, light: false, default: false };

/**
 * @param {Element} element
 * @returns {boolean | undefined} Nothing, if the page leaves it to the reader's system.
 */
export function isDarkAround(element) {
  const switched = element.closest(SWITCHES.map((name) => `[${name}]`).join());
  const themes = SWITCHES.map((name) => switched?.getAttribute(name) ?? "");
  // Any other page may say it in its style sheet.
  const scheme = getComputedStyle(element.parentElement ?? document.documentElement).colorScheme;
  return [...themes, scheme].map((theme) => IS_DARK[theme]).find((isDark) => isDark !== undefined);
}

/** @param {() => void} changed Called whenever the theme may have changed. */
export function watchTheme(changed) {
  const observer = new MutationObserver(changed);
  observer.observe(document.documentElement, { subtree: true, attributeFilter: SWITCHES });
  for (const root of [document.documentElement, document.body]) {
    if (root) new MutationObserver(changed).observe(root, { attributeFilter: ["class", "style"] });
  }
}
