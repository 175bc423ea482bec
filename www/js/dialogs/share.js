import { html, nothing } from "lit-html";
import { Dialog, button, checkbox, pickFiles } from "./dialog.js";
import { showEmbed } from "./embed.js";
import { openScenario } from "./intake.js";
import { pngOf, subjects, svgOf } from "./picture.js";

/**
 * "Share": the link, the scenario file, pictures and a review note.
 * @param {import("../lab.js").Lab} lab
 */
export async function showShare(lab) {
  lab.app.pause();
  const about = lab.about();
  const isPrivate = lab.isPrivate();
  const stem = `cutoff-${about.page}`;
  let [withData, link, note] = [false, "", ""];

  const dialog = new Dialog(lab, "Share", () => view());
  dialog.element.addEventListener("close", () => dialog.element.remove());
  const include = dialog.act(async (/** @type {boolean} */ checked) => {
    [withData, link, note] = [checked, "", ""];
    dialog.draw();
    const made = await lab.link(checked);
    // The box may have been changed again meanwhile, and a link with rows must never stand under an unticked one.
    if (checked === withData) [link, note] = [made, lab.app.note(made)];
  });
  const save = dialog.act(async () => lab.host.download(`${stem}.json`, `${await lab.scenario(withData)}\n`));
  const open = dialog.act(async () => {
    const files = await pickFiles(dialog.element);
    const scenario = files.find((file) => /\.json$/i.test(file.name)) ?? files[0];
    if (scenario) await openScenario(lab, scenario, files);
  });
  const embed = () => {
    dialog.element.close();
    return lab.attempt(() => showEmbed(lab, withData));
  };

  /** @param {import("./picture.js").Subject} subject */
  function picture(subject) {
    const name = `${stem}-${subject.title.toLowerCase().replace(/\W+/g, "-").slice(0, 40)}`;
    const format = (/** @type {string} */ type, /** @type {typeof pngOf | typeof svgOf} */ draw) => {
      const download = dialog.act(async () => lab.host.download(`${name}.${type.toLowerCase()}`, await draw(subject)));
      return html`<button aria-label=${`${subject.title} as ${type}`} @click=${download}>${type}</button>`;
    };
    return html`<div class="heading">
      <p>${subject.title}</p>
      ${format("SVG", svgOf)} ${format("PNG", pngOf)}
    </div>`;
  }

  const view = () => html`
    <section class="card">
      <h3>A link to this step</h3>
      ${dialog.copyable("the link", link, 1)}
      ${isPrivate ? checkbox("Include my rows in the link and the file", withData, include) : nothing}
      <p class="note">
        It holds the scenario, the page, the step and any pinned run.
        ${isPrivate && !withData ? "A fingerprint stands for your rows, and whoever opens it is asked for them." : ""}
      </p>
      <div class="buttons">
        ${button("Save as a file", save)} ${button("Open a file", open)} ${button("Embed in a page", embed)}
      </div>
    </section>
    <section class="card">
      <h3>Pictures</h3>
      ${subjects(lab.root).map(picture)}
    </section>
    <section class="card">
      <h3>A review note, in Markdown</h3>
      ${dialog.copyable("the review note", note, 5)}
    </section>
  `;
  dialog.show();
  await include(false);
}
