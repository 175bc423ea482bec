import { html, nothing } from "lit-html";
import { repeat } from "lit-html/directives/repeat.js";
import { holdsSketches } from "../files/own-table.js";
import { starter } from "../files/starter.js";
import { Dialog, button, pickFiles, problem } from "./dialog.js";
import { counted, previewView, settingsView } from "./reading.js";

/** @import {OwnTable} from "../files/own-table.js" */

/** "Your files": the tables that the user has made, which can be combined, separated and queried. */
export class FilesDialog {
  #lab;
  #shelf;
  #dialog;

  /** @param {import("../lab.js").Lab} lab */
  constructor(lab) {
    this.#lab = lab;
    this.#shelf = lab.shelf;
    this.#dialog = new Dialog(lab, "Your files", () => this.#view());
    this.#shelf.changed = () => this.#dialog.draw();
    this.#dialog.element.addEventListener("close", () => (this.#shelf.removed = []));
  }

  show() {
    this.#dialog.show();
  }

  /**
   * The tables that have the same columns as `table`, itself included.
   * @param {OwnTable} table
   */
  #alike(table) {
    const columns = (/** @type {OwnTable} */ { good }) =>
      JSON.stringify(good?.preview.columns.map(({ name }) => name.toLowerCase()).sort());
    return this.#shelf.tables.filter((other) => other.good && columns(other) === columns(table));
  }

  #view() {
    const pick = async () => {
      const files = await pickFiles(this.#dialog.element);
      if (files.length > 0) await this.#lab.take(files, true);
    };
    const { tables, removed } = this.#shelf;
    const undo = this.#dialog.act(() => this.#shelf.undo());
    const gone = removed.length === 1 ? removed[0]?.name : counted(removed.length, "table");
    const forget = this.#dialog.act(() => this.#shelf.remove(tables));
    return html`
      <div class="dropzone">
        ${button("Choose files", pick, tables.length > 0 ? "" : "primary")}
        <p class="note">
          Or drop or paste them anywhere. CSV, TSV, JSON, JSON Lines or Parquet, gzipped or not, up to 256 MiB each.
          They are sent nowhere. This browser keeps them until you remove them.
        </p>
        ${tables.length > 0 ? button("Forget all files", forget) : nothing}
      </div>
      ${problem(this.#shelf.problem)}
      ${
        removed.length > 0
          ? html`<div class="buttons">
              <p>You removed ${gone}.</p>
              ${button("Undo", undo)}
            </div>`
          : nothing
      }
      ${repeat(
        tables,
        (table) => table,
        (table) => this.#tableView(table),
      )}
    `;
  }

  /** @param {OwnTable} table */
  #tableView(table) {
    const act = (/** @type {() => unknown} */ action) => this.#dialog.act(action);
    const shelf = this.#shelf;
    const { reading, files } = table;
    const preview = table.good?.preview;
    const alike = this.#alike(table);
    const isSketches = preview && holdsSketches(preview);
    const size = isSketches
      ? `sketches of ${counted(preview.rows, "segment")}`
      : preview && `${counted(preview.rows, "row")} in ${counted(table.segments(), "segment")}`;
    const use = async () => {
      if (isSketches) this.#lab.app.bring({ sketches: table.name });
      else await this.#lab.open(JSON.stringify(starter(this.#lab.about().page, table, shelf.tables)), "data");
      this.#dialog.element.close();
    };
    const editing = {
      dialog: this.#dialog,
      reload: () => shelf.load(table),
      publish: () => shelf.publish(),
      rename: (/** @type {string} */ name) => shelf.rename(table, name),
    };
    const split = () => shelf.separate(table);
    const replace = async () => {
      const picked = await pickFiles(this.#dialog.element);
      if (picked.length > 0) await shelf.replace(table, picked);
    };
    return html`<section class="card" aria-label=${`Table ${table.name}`}>
      <div class="heading">
        <h3>${table.name}</h3>
        <p class="note">
          ${files.length > 3 ? counted(files.length, "file") : files.map((file) => file.name).join(", ")}
          ${size ? `· ${size}` : nothing}
        </p>
        ${
          alike.length > 1
            ? button(
                `Combine ${alike.length} as segments`,
                act(() => shelf.combine(alike)),
              )
            : nothing
        }
        ${files.length > 1 ? button("Separate", act(split)) : nothing} ${button("Replace", act(replace))}
        ${button(
          "Remove",
          act(() => shelf.remove([table])),
        )}
        ${preview ? button(isSketches ? "Measure its table" : "Query this table", act(use), "primary") : nothing}
      </div>
      ${
        reading
          ? html`<div class="progress">
              Reading <progress aria-label="Reading" value=${reading.share}></progress>
              ${button(
                "Cancel",
                act(() => table.cancel()),
              )}
            </div>`
          : nothing
      }
      ${
        table.problem
          ? html`<div class="halted">
              ${problem(table.problem)} ${preview ? html`<p class="note">The last good reading is kept.</p>` : nothing}
              ${button("Read again", () => shelf.load(table))}
            </div>`
          : nothing
      }
      ${
        preview?.notes.length
          ? html`<ul class="note">
              ${preview.notes.map((note) => html`<li>${note}</li>`)}
            </ul>`
          : nothing
      }
      ${isSketches ? nothing : [preview && previewView(table, preview, editing), settingsView(table, editing)]}
    </section>`;
  }
}
