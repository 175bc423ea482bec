import { html, nothing } from "lit-html";
import { readAttributes } from "../embed/attributes.js";
import { copyCommand } from "../embed/samples.js";
import { FORMS } from "../embed/snippets.js";
import { Lab } from "../lab.js";
import { encodeLink } from "../link.js";
import { Dialog, button, field, warning } from "./dialog.js";
import { FigureChoices } from "./figure-choices.js";
import { pictureName, svgOf } from "./picture.js";

/** A step past the end of any run, which stands for its last. */
const END = 2 ** 32 - 1;

/** The column of text on a phone. */
const PHONE_WIDTH = "358px";

/** @param {string} step As the attribute has it. With none, the figure starts where its scenario says. */
const stepNumber = (step) => (step ? ({ start: 0, end: END }[step] ?? Number(step)) : undefined);

/** @param {string} site */
const isLocal = (site) => /^https?:\/\/(localhost|127\.[\d.]+|\[::1\])[:/]/i.test(site);

/**
 * "Embed": the author's choices, a live preview of them, and the text to paste.
 * @param {Lab} lab
 * @param {boolean} withData
 */
export async function showEmbed(lab, withData) {
  const about = lab.about();
  const choices = new FigureChoices(about);
  const address = lab.assets.source.site || lab.hosted;
  let site = URL.canParse(".", address) ? new URL(".", address).href : "cutoff/";
  let form = FORMS.HTML;
  let scenario = "";
  /** The link's fragment and the picture's text, both of the step that the figure starts at. */
  let [code, alt] = ["", ""];

  const frame = Object.assign(document.createElement("div"), { className: "embed-preview" });
  const shadow = frame.attachShadow({ mode: "open" });
  const preview = await Lab.start(lab.assets, shadow, {});
  shadow.append(preview.root);
  // The element has this line too, and the frame's height must allow for it.
  preview.host.outside.append(Object.assign(document.createElement("a"), { className: "full", text: "Open in full" }));

  const options = () => choices.attributes();
  const pictures = () => {
    const stem = pictureName(about.page, code + JSON.stringify(options()));
    return { wide: `${stem}.svg`, narrow: `${stem}-phone.svg` };
  };
  const dialog = new Dialog(lab, "Embed", () => view());
  const resized = new ResizeObserver(() => dialog.draw());
  resized.observe(frame);
  // Back or Forward takes away the scenario that the figure is of.
  const close = () => dialog.element.close();
  addEventListener("popstate", close);
  dialog.element.addEventListener("close", () => {
    removeEventListener("popstate", close);
    resized.disconnect();
    preview.destroy();
    dialog.element.remove();
  });

  /**
   * @template Value
   * @param {(value: Value) => unknown} change
   */
  const choose = (change) =>
    dialog.act(async (/** @type {Value} */ value) => {
      change(value);
      if (options().parts === "") throw new Error("A compact figure needs at least one part.");
      preview.app.embed(readAttributes((name) => options()[name]));
      const [start, cursor, hadData] = [choices.step, choices.startingCursor(), withData];
      const text = await lab.scenario(withData, stepNumber(start));
      const fragment = await encodeLink(text);
      if (start !== choices.step || cursor !== choices.startingCursor() || hadData !== withData) return;
      [scenario, code, alt] = [
        text,
        fragment,
        lab.app.describe(cursor, withData, options().node ? about.node : undefined),
      ];
      await preview.open(scenario);
    });

  const savePicture = dialog.act(async (/** @type {"wide" | "narrow"} */ size) => {
    // The preview may have played on, and the picture must show the step that its text describes.
    preview.app.pauseAt(choices.startingCursor());
    frame.style.width = size === "narrow" ? PHONE_WIDTH : "";
    try {
      // A drawing learns its width after one frame, and is laid out for it in the next.
      for (let frames = 0; frames < 3; frames++) await new Promise(requestAnimationFrame);
      shadow.getAnimations().forEach((animation) => animation.cancel());
      const drawn = options().parts ? "section.rule, .stages, p.caption" : ".story, .stages";
      const parts = [...preview.root.querySelectorAll(drawn)];
      if (parts.length === 0) throw new Error("The picture shows the sentence and the stage. Tick one of them.");
      lab.host.download(pictures()[size], svgOf({ title: alt, parts }));
    } finally {
      frame.style.width = "";
    }
  });

  const includeRows = () => choose(() => (withData = true))(undefined);

  function instructions() {
    const command = html`<code>${copyCommand(form.folder, scenario)}</code>`;
    const saves = form.pictures.map(
      (size) => html`${button(`Save ${pictures()[size]}`, () => savePicture(size), "link")} `,
    );
    return html`<p class="note">
        ${form === FORMS["Linked image"] ? "For GitHub and GitBook, which take no frames or scripts. Put the picture beside your page." : ""}
        ${form === FORMS.Frame ? "The height suits a column of 720 px." : ""}
        ${saves.length > 1 ? "Put both pictures beside your page. They show until the figure runs, and where scripts do not." : ""}
        ${about.isPrivate && withData && saves.length > 0 ? "A picture shows values from your rows." : ""}
      </p>
      ${saves.length > 0 ? html`<div class="buttons">${saves}</div>` : nothing}
      ${
        form.setup
          ? html`<p class="note">
                Once for your site, run ${command}, and add this to <code>${form.setup.file}</code>.
              </p>
              ${dialog.copyable("the setup", form.setup.lines, 2)}`
          : html`<p class="note">To host Cutoff yourself, run ${command}, and give that folder's address.</p>`
      }`;
  }

  function view() {
    const lacksRows = !withData && about.isPrivate;
    const embed = { site, code, options: options(), pictures: pictures(), alt, height: frame.offsetHeight };
    const setSite = dialog.act((/** @type {string} */ text) => void (site = text.replace(/([^/])$/, "$1/")));
    const formButton = (/** @type {[string, import("../embed/snippets.js").Form]} */ [name, own]) =>
      html`<button aria-pressed=${own === form} @click=${dialog.act(() => void (form = own))}>${name}</button>`;
    const hosting = form.setup ? nothing : field("Where Cutoff is hosted", site, "", setSite);
    return html`<div class="embedding">
      <div class="stack">${choices.view(choose, hosting)}</div>
      <div class="stack">
        <div class="buttons" role="group" aria-label="Form">${Object.entries(FORMS).map(formButton)}</div>
        ${dialog.copyable("the snippet", (code && !about.isOutdated && form.write(embed)) || "", 4)}
        ${about.isOutdated ? warning("Out of date", "The page's query has not run, so there is no figure of it yet.") : nothing}
        ${
          isLocal(site) && !form.setup
            ? warning(
                "This address works only here",
                "Browsers block it on a page of any other origin. Give the address that your readers will load Cutoff from.",
              )
            : nothing
        }
        ${lacksRows ? html`<p>This figure needs your rows, and the snippet has none. ${button("Include my rows", includeRows, "primary")}</p>` : nothing}
        ${instructions()}
        <h3>What the reader sees</h3>
        <div class="scroll">${frame}</div>
      </div>
    </div>`;
  }
  dialog.element.classList.add("broad");
  dialog.show();
  await choose(() => {})(undefined);
}
