import { html, nothing } from "lit-html";
import { repeat } from "lit-html/directives/repeat.js";
import { OwnTable, namedApart, tableName } from "../files/own-table.js";
import { starter } from "../files/starter.js";
import { Dialog, button, pickFiles, problem } from "./dialog.js";
import { counted, previewView, settingsView } from "./reading.js";

/** "Your files": the tables that the user has made, which can be combined, separated and queried. */
export class FilesDialog {
  /** @type {OwnTable[]} */
  #tables = [];
  #lab;
  #dialog;

  /** @param {import("../lab.js").Lab} lab */
  constructor(lab) {
    this.#lab = lab;
    this.#dialog = new Dialog(lab, "Your files", () => this.#view());
  }

  show() {
    this.#dialog.show();
  }

  /** @param {File[]} files Each becomes a table. They are read one after another, to bound the memory. */
  async add(files) {
    const added = files.map((file) => {
      const taken = this.#tables.flatMap((table) => table.files.map(({ name }) => name));
      const table = new OwnTable(tableName(file.name, this.#names()), [namedApart(file, taken)]);
      this.#tables.push(table);
      return table;
    });
    this.#tables = [...added, ...this.#tables.filter((table) => !added.includes(table))];
    for (const table of added) if (this.#tables.includes(table)) await this.#load(table);
  }

  #names() {
    return this.#tables.map((table) => table.name);
  }

  /** @param {OwnTable} table */
  async #load(table) {
    await table.load(this.#lab.host.files, () => this.#dialog.draw());
    await this.#dialog.act(() => this.#publish())();
  }

  #publish() {
    const own = this.#tables.flatMap((table) => {
      const columns = table.good?.preview.columns.map(({ name }) => name);
      return columns ? [{ name: table.name, source: table.source(), columns }] : [];
    });
    this.#lab.app.setTables(JSON.stringify(own));
  }

  /** @param {OwnTable[]} tables */
  #remove(tables) {
    tables.forEach((table) => table.cancel());
    this.#tables = this.#tables.filter((table) => !tables.includes(table));
    this.#publish();
  }

  /** @param {OwnTable[]} tables */
  #combine(tables) {
    const [{ name, read }] = /** @type {[OwnTable]} */ (tables);
    const files = tables.flatMap((table) => table.files);
    const combined = Object.assign(new OwnTable(name, files), { read });
    this.#remove(tables);
    this.#tables.unshift(combined);
    return this.#load(combined);
  }

  /**
   * The tables that have the same columns as `table`, itself included.
   * @param {OwnTable} table
   */
  #alike(table) {
    const columns = (/** @type {OwnTable} */ { good }) =>
      JSON.stringify(good?.preview.columns.map(({ name }) => name.toLowerCase()).sort());
    return this.#tables.filter((other) => other.good && columns(other) === columns(table));
  }

  #view() {
    const pick = async () => {
      const files = await pickFiles(this.#dialog.element);
      if (files.length > 0) await this.#lab.take(files);
    };
    return html`
      <div class="dropzone">
        ${button("Choose files", pick, this.#tables.length > 0 ? "" : "primary")}
        <p class="note">
          Or drop or paste them anywhere. CSV, TSV, JSON, JSON Lines or Parquet, gzipped or not, up to 256 MiB each.
          They are read in your browser and sent nowhere.
        </p>
      </div>
      ${repeat(
        this.#tables,
        (table) => table,
        (table) => this.#tableView(table),
      )}
    `;
  }

  /** @param {OwnTable} table */
  #tableView(table) {
    const act = (/** @type {() => unknown} */ action) => this.#dialog.act(action);
    const { reading, files } = table;
    const preview = table.good?.preview;
    const alike = this.#alike(table);
    const use = async () => {
      await this.#lab.open(JSON.stringify(starter(this.#lab.about().page, table, this.#tables)));
      this.#dialog.element.close();
    };
    const editing = {
      dialog: this.#dialog,
      reload: () => this.#load(table),
      publish: () => this.#publish(),
      rename: (/** @type {string} */ name) => this.#rename(table, name),
    };
    const split = () => {
      this.#remove([table]);
      return this.add(files);
    };
    return html`<section class="card" aria-label=${`Table ${table.name}`}>
      <div class="heading">
        <h3>${table.name}</h3>
        <p class="note">
          ${files.length > 3 ? counted(files.length, "file") : files.map((file) => file.name).join(", ")}
          ${preview ? `· ${counted(preview.rows, "row")} in ${counted(table.segments(), "segment")}` : nothing}
        </p>
        ${
          alike.length > 1
            ? button(
                `Combine ${alike.length} as segments`,
                act(() => this.#combine(alike)),
              )
            : nothing
        }
        ${files.length > 1 ? button("Separate", act(split)) : nothing}
        ${button(
          "Remove",
          act(() => this.#remove([table])),
        )}
        ${preview ? button("Query this table", act(use), "primary") : nothing}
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
              ${button("Read again", () => this.#load(table))}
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
      ${preview ? previewView(table, preview, editing) : nothing} ${settingsView(table, editing)}
    </section>`;
  }

  /**
   * @param {OwnTable} table
   * @param {string} name
   */
  #rename(table, name) {
    const isTaken = this.#tables.some((other) => other !== table && other.name.toLowerCase() === name.toLowerCase());
    if (!name || isTaken) throw new Error(name ? `There is already a table ${name}.` : "A table needs a name.");
    table.name = name;
    this.#publish();
  }
}
