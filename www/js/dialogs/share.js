import { html, nothing } from "lit-html";
import { Dialog, button, checkbox, field, pickFiles, warning } from "./dialog.js";
import { showEmbed } from "./embed.js";
import { openScenario } from "./intake.js";
import { pictureName, pngOf, subjects, svgOf } from "./picture.js";

const GITHUB_COMMENT_CHARACTERS = 65_536;

/**
 * "Share": the link, the scenario file, pictures and a review note. They follow the page while the dialog is open.
 * @param {import("../lab.js").Lab} lab
 */
export async function showShare(lab) {
  lab.app.pause();
  let about = lab.about();
  let [withData, link, lessonLink, note] = [false, "", "", ""];
  /** What the link and the note are made from. */
  let basis = "";

  const dialog = new Dialog(lab, "Share", () => view());
  async function renew() {
    about = lab.about();
    const wanted = JSON.stringify([
      withData,
      lab.hosted,
      about,
      lab.app.scenario(false, {}),
      lab.app.note("", withData),
    ]);
    if (wanted === basis) return;
    [basis, link, lessonLink, note] = [wanted, "", "", ""];
    await dialog.act(async () => {
      dialog.draw();
      const [made, toStart] = await Promise.all([lab.link(withData), about.hasLesson ? lab.lessonLink(withData) : ""]);
      // A link with rows must never come to stand under a box that has been unticked meanwhile.
      if (wanted === basis) [link, lessonLink, note] = [made, toStart, lab.app.note(made, withData)];
    })();
  }
  lab.addEventListener("change", renew);
  dialog.element.addEventListener("close", () => {
    lab.removeEventListener("change", renew);
    dialog.element.remove();
  });

  const include = (/** @type {boolean} */ checked) => {
    withData = checked;
    return renew();
  };
  const setHosted = (/** @type {string} */ address) => {
    lab.hosted = address.replace(/#.*/, "");
    return renew();
  };
  const save = dialog.act(async () => {
    lab.host.download(`cutoff-${about.page}.json`, `${await lab.scenario(withData)}\n`);
  });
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
    const name = pictureName(`${about.page} ${subject.title}`, basis);
    const format = (/** @type {string} */ type, /** @type {typeof pngOf | typeof svgOf} */ draw) => {
      const download = dialog.act(async () => lab.host.download(`${name}.${type.toLowerCase()}`, await draw(subject)));
      return html`<button aria-label=${`${subject.title} as ${type}`} @click=${download}>${type}</button>`;
    };
    return html`<div class="heading">
      <p>${subject.title}</p>
      ${format("SVG", svgOf)} ${format("PNG", pngOf)}
    </div>`;
  }

  const outdated = () =>
    html`<div class="halted">
      ${warning(
        "Out of date",
        "The run on screen is not of the query and settings that are on the page now, so there is no review note, " +
          "and a picture would show the earlier run.",
      )}
      ${button("Run again", () => lab.app.retry())}
    </div>`;

  const hosting = () => html`
    ${field("Where Cutoff is hosted", lab.hosted, "https://example.org/cutoff/", setHosted)}
    <p class="note">Without that address, this is a link's fragment alone. Pasted on any page of Cutoff, it opens.</p>
  `;

  const tooLong = () =>
    warning(
      "Too long for GitHub",
      `The note has ${note.length.toLocaleString("en")} characters, and a comment takes 65,536. Attach the file instead.`,
    );

  const lessonStart = () =>
    html`<section class="card">
      <h3>A link to the start of the lesson</h3>
      ${dialog.copyable("the lesson's link", lessonLink, 1)}
      <p class="note">This is the one to hand out. Neither link holds your answers, or your solution of a goal.</p>
    </section>`;

  const own = () => (about.hasProfile ? "rows, profiles and file names" : "rows");

  const pictures = () => {
    if (about.hasProfile && !withData) {
      return html`<p class="note">
        A picture would show your profile, with its conditions. Tick the box to save one.
      </p>`;
    }
    const warning = html`<p class="note">A picture shows values from your rows, whether or not the box is ticked.</p>`;
    return html`${about.isPrivate && !withData ? warning : nothing} ${subjects(lab.root).map(picture)}`;
  };

  const view = () => html`
    ${about.isOutdated ? outdated() : nothing} ${about.hasLesson ? lessonStart() : nothing}
    <section class="card">
      <h3>A link to this step</h3>
      ${dialog.copyable("the link", link, 1)} ${lab.assets.source.site ? nothing : hosting()}
      ${about.isPrivate ? checkbox(`Include my ${own()} in the link, the file and the note`, withData, include) : nothing}
      <p class="note">
        It holds the scenario with its SQL, the page, the step and any pinned run.
        ${about.isPrivate && !withData ? `A fingerprint stands for your ${own()}, and whoever opens it is asked for them.` : ""}
      </p>
      <div class="buttons">
        ${button("Save as a file", save)} ${button("Open a file", open)} ${button("Embed in a page", embed)}
      </div>
    </section>
    <section class="card">
      <h3>Pictures</h3>
      ${pictures()}
    </section>
    <section class="card">
      <h3>A review note, in Markdown</h3>
      ${dialog.copyable("the review note", note, 5)} ${note.length > GITHUB_COMMENT_CHARACTERS ? tooLong() : nothing}
    </section>
  `;
  dialog.show();
  await renew();
}
