// The theme switch of the page that a figure stands in.

/** Where MkDocs Material, Docusaurus and Bootstrap keep their theme. */
const SWITCHES = ["data-md-color-scheme", "data-theme", "data-bs-theme"];
/** @type {Record<string, boolean>} */
const IS_DARK = { dark: true, slate: true, light: false, default: false };

/**
 * @param {Element} element
 */
export function isDarkAround(element) {
  const switched = element.closest(SWITCHES.map((name) => `[${name}]`).join());
  const themes = SWITCHES.map((name) => switched?.getAttribute(name) ?? "");
  const said = themes.map((theme) => IS_DARK[theme]).find((isDark) => isDark !== undefined);
  // A frame's own page is empty, and cannot see the one around it.
  return (
    said ?? (element.matches(".framed") ? undefined : looksDark(element.parentElement ?? document.documentElement))
  );
}

/**
 * Goes by the nearest background or, where there is none, by the text. The reader's system counts only if the page follows it.
 * @param {Element} element
 */
function looksDark(element) {
  for (let around = /** @type {Element | null} */ (element); around; around = around.parentElement) {
    const ground = measure(getComputedStyle(around).backgroundColor);
    if (ground.isOpaque) return ground.isDark;
  }
  return !measure(getComputedStyle(element).color).isDark;
}

/** @type {OffscreenCanvasRenderingContext2D | null | undefined} */
let pixel;

/** @param {string} colour In any of CSS's notations, which is why it is painted and read back. */
function measure(colour) {
  pixel ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!pixel) return { isOpaque: false, isDark: true };
  pixel.clearRect(0, 0, 1, 1);
  pixel.fillStyle = colour;
  pixel.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0, alpha = 0] = pixel.getImageData(0, 0, 1, 1).data;
  return { isOpaque: alpha > 127, isDark: 0.3 * red + 0.59 * green + 0.11 * blue < 128 };
}

/** @param {() => void} changed Called whenever the theme may have changed. */
export function watchTheme(changed) {
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", changed);
  // A page that fades from one theme to the other has its new colours only at the end.
  addEventListener("transitionend", ({ propertyName }) => propertyName.endsWith("color") && changed());
  const observer = new MutationObserver(changed);
  observer.observe(document.documentElement, { subtree: true, attributeFilter: SWITCHES });
  for (const root of [document.documentElement, document.body]) {
    if (root) new MutationObserver(changed).observe(root, { attributeFilter: ["class", "style"] });
  }
}
