// Pictures of what is on screen, as plain SVG shapes and text, which every viewer and editor draws.

const SVG = "http://www.w3.org/2000/svg";
const MARGIN = 12;
const FONT = ["font-family", "font-size", "font-weight", "font-style"];
const PAINT = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-opacity", "stroke-dasharray", "opacity"];
const SHAPE = ["stroke-linecap", "stroke-linejoin", "paint-order", "text-anchor", "dominant-baseline", "visibility"];
/** What is only of use on a live page. */
const LIVE = ".transport, .running, .token, details:not([open])";
/** Half the width of a slider's handle. */
const HANDLE = 8;

/** @typedef {{title: string, parts: Element[]}} Subject */

/**
 * The stage and each chart.
 * @param {Element} root
 * @returns {Subject[]}
 */
export function subjects(root) {
  const charts = [...root.querySelectorAll(".panels .card, .tools")].filter((card) =>
    card.querySelector("svg:not(.icon, .key)"),
  );
  const title = (/** @type {Element} */ card) =>
    card.ariaLabel ?? card.getAttribute("data-picture") ?? card.querySelector("h2")?.textContent ?? "Chart";
  return [
    { title: "The stage", parts: [...root.querySelectorAll(".story, .stages")] },
    ...charts.map((card) => ({ title: title(card), parts: [card] })),
  ];
}

/**
 * A file's name, less its ending, that is the same only for the same picture.
 * @param {string} title
 * @param {string} contents Whatever the picture depends on.
 */
export function pictureName(title, contents) {
  const hash = [...contents].reduce((hash, sign) => (Math.imul(hash, 31) + sign.charCodeAt(0)) >>> 0, 0);
  return `cutoff-${title.toLowerCase().replace(/\W+/g, "-").slice(0, 48)}-${hash.toString(36)}`;
}

const pixel = document.createElement("canvas").getContext("2d", { willReadFrequently: true });

/** @param {string} value A computed value. Mixed colours are written in a form that only browsers read. */
function portable(value) {
  if (!pixel || !value.startsWith("color(")) return value.replace(/url\("?[^#]*(#[^")]*)"?\)/, "url($1)");
  pixel.clearRect(0, 0, 1, 1);
  pixel.fillStyle = value;
  pixel.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha = 255] = pixel.getImageData(0, 0, 1, 1).data;
  return alpha === 255 ? `rgb(${red}, ${green}, ${blue})` : `rgba(${red}, ${green}, ${blue}, ${alpha / 255})`;
}

/**
 * @template {Element} Node
 * @param {Node} node
 * @param {Record<string, string | number>} attributes
 */
function given(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    node.setAttribute(name, typeof value === "number" ? String(Math.round(value * 100) / 100) : portable(value));
  }
  return node;
}

/**
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 */
const shape = (name, attributes) => given(document.createElementNS(SVG, name), attributes);

/**
 * @param {CSSStyleDeclaration} style
 * @param {string[]} names
 */
const picked = (style, names) => Object.fromEntries(names.map((name) => [name, style.getPropertyValue(name)]));

/**
 * A drawing's copy, with what the style sheet gave each element written on it.
 * @param {Element} original
 * @param {Record<string, string>} inherited
 * @returns {Element}
 */
function copied(original, inherited) {
  const own = picked(getComputedStyle(original), [...FONT, ...PAINT, ...SHAPE]);
  const kept = [...original.attributes].filter(({ name }) => !/^(class|style|tabindex|role|aria-)/.test(name));
  const differing = Object.entries(own).filter(([name, value]) => value !== inherited[name]);
  const copy = shape(
    original.localName,
    Object.fromEntries([...kept.map(({ name, value }) => [name, value]), ...differing]),
  );
  for (const child of original.childNodes) {
    if (!(child instanceof Element)) copy.append(printable(child.textContent ?? ""));
    else if (!child.matches(LIVE)) copy.append(copied(child, { ...own, opacity: "1" }));
  }
  return copy;
}

/** @param {string} text XML cannot hold most control characters. */
const printable = (text) => text.replace(/[^\t\n\r\P{Cc}]|[\ufffe\uffff]/gu, "\ufffd");

/**
 * One text element for each line of a text node, as the browser broke it.
 * @param {Text} node
 * @param {CSSStyleDeclaration} style
 */
function lines(node, style) {
  const range = document.createRange();
  /** @type {{text: string, left: number, right: number, middle: number}[]} */
  const found = [];
  for (const { 0: character, index } of node.data.matchAll(/./gsu)) {
    range.setStart(node, index);
    range.setEnd(node, index + character.length);
    const { left, right, top, height, width } = range.getBoundingClientRect();
    const [line, middle] = [found.at(-1), top + height / 2];
    if (width > 0 && line?.middle === middle) Object.assign(line, { text: line.text + character, right });
    else if (width > 0) found.push({ text: character, left, right, middle });
  }
  return found.map(({ text, left, right, middle }) => {
    // The viewer may have other fonts, so each line is fitted to the width that it had.
    const place = { x: left, y: middle, "dominant-baseline": "central", textLength: right - left };
    const element = shape("text", {
      ...place,
      lengthAdjust: "spacingAndGlyphs",
      fill: style.color,
      ...picked(style, FONT),
    });
    element.textContent = printable(text);
    return element;
  });
}

/**
 * A slider's handle, and its track unless the page draws that itself.
 * @param {HTMLInputElement} slider
 * @param {CSSStyleDeclaration} style
 */
function sliderShapes(slider, style) {
  const { x, y, width, height } = slider.getBoundingClientRect();
  const share = (slider.valueAsNumber - Number(slider.min)) / (Number(slider.max) - Number(slider.min) || 1);
  const [middle, fill] = [y + height / 2, style.accentColor];
  const track = shape("rect", { x, y: middle - 2, width, height: 4, rx: 2, fill, opacity: 0.3 });
  const handle = shape("circle", { cx: x + HANDLE + share * (width - 2 * HANDLE), cy: middle, r: HANDLE, fill });
  return style.appearance === "none" ? [handle] : [track, handle];
}

/**
 * What a field holds, which is not among its children.
 * @param {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} field
 * @param {CSSStyleDeclaration} style
 */
function valueText(field, style) {
  const { x, y, width, height } = field.getBoundingClientRect();
  const isRight = ["right", "end"].includes(style.textAlign);
  const place = { x: isRight ? x + width - 8 : x + 8, y: y + height / 2, "text-anchor": isRight ? "end" : "start" };
  const text = shape("text", { ...place, "dominant-baseline": "central", fill: style.color, ...picked(style, FONT) });
  text.textContent = printable(
    field instanceof HTMLSelectElement ? (field.selectedOptions[0]?.text ?? "") : field.value,
  );
  return text;
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @returns {Element[]}
 */
function contents(element, style) {
  if (
    element instanceof HTMLInputElement ||
    element instanceof HTMLSelectElement ||
    element instanceof HTMLTextAreaElement
  ) {
    return [valueText(element, style)];
  }
  return [...element.childNodes].flatMap((child) => {
    if (child instanceof Text) return lines(child, style);
    return child instanceof Element ? drawn(child) : [];
  });
}

/**
 * @param {Element} element
 * @returns {Element[]}
 */
function drawn(element) {
  const style = getComputedStyle(element);
  if (element.matches(LIVE) || style.display === "none") return [];
  const { x, y, width, height } = element.getBoundingClientRect();
  if (element instanceof SVGElement) return [given(copied(element, {}), { x, y, width, height, overflow: "visible" })];
  if (element instanceof HTMLInputElement && element.type === "range") return sliderShapes(element, style);
  const isFramed = parseFloat(style.borderTopWidth) > 0 && parseFloat(style.borderLeftWidth) > 0;
  const fill = style.backgroundColor === "rgba(0, 0, 0, 0)" ? "none" : style.backgroundColor;
  const paint = { fill, stroke: isFramed ? style.borderTopColor : "none", rx: parseFloat(style.borderTopLeftRadius) };
  const boxes = [...(isFramed || fill !== "none" ? element.getClientRects() : [])];
  return [
    ...boxes.map(({ x, y, width, height }) => shape("rect", { x, y, width, height, ...paint })),
    ...contents(element, style),
  ];
}

/** @param {Subject} subject */
export function svgOf({ title, parts }) {
  // The parts are measured as they pose: without the transport, and with every table at its full width.
  const app = /** @type {Element} */ (parts[0]?.closest(".app"));
  app.classList.add("posing");
  const boxes = parts.map((part) => part.getBoundingClientRect());
  const x = Math.min(...boxes.map((box) => box.left)) - MARGIN;
  const y = Math.min(...boxes.map((box) => box.top)) - MARGIN;
  const width = Math.ceil(Math.max(...boxes.map((box) => box.right)) + MARGIN - x);
  const height = Math.ceil(Math.max(...boxes.map((box) => box.bottom)) + MARGIN - y);
  const svg = shape("svg", { width, height, viewBox: `${x} ${y} ${width} ${height}`, role: "img" });
  svg.setAttributeNS("http://www.w3.org/XML/1998/namespace", "xml:space", "preserve");
  const background = shape("rect", { x, y, width, height, fill: getComputedStyle(app).backgroundColor });
  svg.append(Object.assign(shape("title", {}), { textContent: title }), background, ...parts.flatMap(drawn));
  app.classList.remove("posing");
  return new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
}

/** @param {Subject} subject At twice its size on screen. */
export async function pngOf(subject) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svgOf(subject)) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const canvas = new OffscreenCanvas(2 * image.width, 2 * image.height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
