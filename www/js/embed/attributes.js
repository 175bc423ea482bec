// The attributes of `<cutoff-lab>` that say what to show. web/ui/src/state/embed.rs gives them their meaning.

export const ATTRIBUTES = [
  "panels",
  "parts",
  "node",
  "controls",
  "set",
  "step",
  "from",
  "to",
  "theme",
  "loop",
  "autoplay",
];

/**
 * @param {(name: string) => string | null | undefined} written An attribute's text, if it is there.
 * @returns {import("#wasm/cutoff-main.js").Attributes}
 */
export function readAttributes(written) {
  const texts = Object.fromEntries(ATTRIBUTES.map((name) => [name, written(name) ?? undefined]));
  const isOn = (/** @type {string} */ name) => texts[name] !== undefined && texts[name] !== "false";
  return { ...texts, loop: isOn("loop"), autoplay: isOn("autoplay") };
}
