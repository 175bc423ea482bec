// The entry of embed.html: one element, set from the frame's address and driven by messages from its parent.
import { ATTRIBUTES } from "./attributes.js";
import "./element.js";

const lab = /** @type {HTMLElement & {scenario: string | object, seek(step: number): void}} */ (
  document.createElement("cutoff-lab")
);
for (const [name, value] of new URLSearchParams(location.search)) {
  if (ATTRIBUTES.includes(name)) lab.setAttribute(name, value);
}
lab.classList.add("framed");
const follow = () => location.hash && (lab.scenario = location.hash);
follow();
addEventListener("hashchange", follow);
document.body.append(lab);

/**
 * Whoever framed the page chose its scenario, so these messages tell the parent nothing that is secret from it.
 * @param {string} type
 * @param {object} detail
 */
const tell = (type, detail) => parent.postMessage({ type, ...detail }, "*");

for (const type of ["cutoff-ready", "cutoff-decision", "cutoff-error"]) {
  lab.addEventListener(type, (event) => tell(type, /** @type {CustomEvent} */ (event).detail));
}
new ResizeObserver(() => {
  tell("cutoff-height", { height: lab.offsetHeight });
  // A parent of the same origin needs no script of its own for the frame to fit.
  if (lab.offsetHeight > 0) frameElement?.setAttribute("height", String(lab.offsetHeight + 1));
}).observe(lab);

addEventListener("message", ({ source, data }) => {
  if (source !== parent) return;
  if (data?.type === "cutoff-seek") lab.seek(data.step);
  if (data?.type === "cutoff-scenario") lab.scenario = data.scenario;
});
