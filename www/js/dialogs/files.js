import { html, nothing } from "lit-html";
import { repeat } from "lit-html/directives/repeat.js";
import { OwnTable, tableName } from "../files/own-table.js";
import { starter } from "../files/starter.js";
import { Dialog, bareSelect, button, field, pickFiles, problem, select } from "./dialog.js";

const TYPES = ["INT", "LONG", "FLOAT", "DOUBLE", "BIG_DECIMAL", "BOOLEAN", "TIMESTAMP", "STRING", "BYTES"];
const ENCODINGS = ["windows-1252", "iso-8859-2", "windows-1251", "macintosh", "utf-16le", "shift_jis", "gbk"];
const FOUND = ["", "As found"];

/** @param {number} count */
const grouped = (count) => count.toLocaleString("en");

/**
 * @param {number} count
 * @param {string} noun
 */
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

/**
 * @param {string} text
 * @param {number} least
 */
function wholeNumber(text, least) {
  if (text === "") return undefined;
  const number = /^(\d+|\d{1,3}([, _]\d{3})+)$/.test(text) ? Number(text.replace(/\D/g, "")) : NaN;
  if (number >= least && number <= 10_000_000) return number;
  throw new Error(`${text} is not a whole number from ${least} to 10,000,000.`);
}

/** "Your files": a preview of each table, and the settings that it is read with. */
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
      const table = new OwnTable(tableName(file.name, this.#names()), [file]);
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
      ${preview ? this.#previewView(table, preview) : nothing} ${this.#settingsView(table)}
    </section>`;
  }

  /**
   * @param {OwnTable} table
   * @param {import("../files/import.js").Preview} preview
   */
  #previewView(table, { columns, firstRows }) {
    const types = TYPES.map((type) => [type, type]);
    const column = (/** @type {typeof columns[number]} */ { name, ty, nulls, distinct }) => {
      const retype = (/** @type {string} */ type) => {
        table.read.types = { ...table.read.types, [name]: type };
        return this.#load(table);
      };
      const chosen = Object.hasOwn(table.read.types ?? {}, name) ? table.read.types[name] : ty;
      return html`<td>
        ${bareSelect(`Type of ${name}`, types, chosen, retype)}
        <p class="note">${grouped(distinct)} distinct<br />${counted(nulls, "null")}</p>
      </td>`;
    };
    const cell = (/** @type {string | undefined} */ text) => html`<td>${text?.slice(0, 80) ?? html`<i>null</i>`}</td>`;
    return html`<div class="scroll" tabindex="0" role="group" aria-label=${`First rows of ${table.name}`}>
      <table class="text preview">
        <thead>
          <tr>
            ${columns.map(({ name }) => html`<th>${name}</th>`)}
          </tr>
          <tr>
            ${columns.map(column)}
          </tr>
        </thead>
        <tbody>
          ${firstRows.map(
            (row) =>
              html`<tr>
                ${row.map(cell)}
              </tr>`,
          )}
        </tbody>
      </table>
    </div>`;
  }

  /** @param {OwnTable} table */
  #settingsView(table) {
    const { read } = table;
    /**
     * @param {string} key
     * @param {(text: string) => unknown} [parse]
     */
    const set = (key, parse = (text) => text || undefined) =>
      this.#dialog.act((/** @type {string} */ text) => {
        read[key] = parse(text);
        if (key === "segmentBy") table.rowsPerSegment = undefined;
        // Other columns may come of it, so what was set for these no longer applies.
        if (["separator", "headerLine", "encoding"].includes(key)) read.types = read.segmentBy = undefined;
        return this.#load(table);
      });
    const choice = (/** @type {string} */ label, /** @type {string} */ key, /** @type {string[][]} */ options) =>
      select(label, options, read[key] ?? "", set(key));
    const rename = this.#dialog.act((/** @type {string} */ name) => {
      const isTaken = this.#tables.some((other) => other !== table && other.name.toLowerCase() === name.toLowerCase());
      if (!name || isTaken) throw new Error(name ? `There is already a table ${name}.` : "A table needs a name.");
      table.name = name;
      this.#publish();
    });
    const resize = this.#dialog.act((/** @type {string} */ text) => {
      table.rowsPerSegment = wholeNumber(text, 1);
      if (!read.segmentBy) return this.#publish();
      read.segmentBy = undefined;
      return this.#load(table);
    });
    const columns = table.good?.preview.columns.map(({ name }) => [name, `Each ${name}`]) ?? [];
    return html`<div class="fields small">
        ${field("Table name", table.name, "", rename)}
        ${choice("A segment for", "segmentBy", [["", "Each file"], ...columns])}
        ${field("Or rows per segment", String(table.rowsPerSegment ?? ""), "", resize)}
      </div>
      <details ?open=${Boolean(table.problem || table.good?.preview.asks || Object.keys(read).length)}>
        <summary>How the text is read</summary>
        <div class="fields small">
          ${choice("Dates", "dates", [FOUND, ["dayFirst", "Day first"], ["monthFirst", "Month first"]])}
          ${choice("Decimal mark", "decimal", [FOUND, [".", "Point: 1.5"], [",", "Comma: 1,5"]])}
          ${choice("Separator", "separator", [FOUND, [",", "Comma"], [";", "Semicolon"], ["\t", "Tab"], ["|", "Pipe"]])}
          ${choice("Encoding", "encoding", [["", "UTF-8"], ...ENCODINGS.map((label) => [label, label])])}
          ${field(
            "Header line (0 for none)",
            String(read.headerLine ?? ""),
            "As found",
            set("headerLine", (text) => wholeNumber(text, 0)),
          )}
        </div>
      </details>`;
  }
}
