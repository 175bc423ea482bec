import { html } from "lit-html";
import { Dialog, button, pickFiles } from "./dialog.js";
import { take } from "./intake.js";

/** What each system can give, and how. */
const SOURCES = [
  ["Impala", "the query's profile, as JSON or text, or its ExecSummary"],
  ["Pinot", "the broker's reply to a query, or a table's sketches or segment metadata"],
  ["PostgreSQL", "the output of EXPLAIN ANALYZE, as text or JSON"],
  ["MySQL", "the output of EXPLAIN ANALYZE"],
  ["DuckDB", "the output of EXPLAIN ANALYZE. With (ANALYZE, FORMAT JSON) it has estimates and exact times too"],
];

/** @type {WeakMap<import("../lab.js").Lab, Dialog>} It is kept, and with it whatever was pasted and refused. */
const dialogs = new WeakMap();

/**
 * "Bring your query": one way in for files, SQL, profiles, metadata and counts.
 * @param {import("../lab.js").Lab} lab
 */
export function showBring(lab) {
  /** @type {Dialog} */
  const dialog = dialogs.get(lab) ?? new Dialog(lab, "Bring your query", () => view());
  dialogs.set(lab, dialog);
  const box = () => /** @type {HTMLTextAreaElement} */ (dialog.element.querySelector("textarea"));

  /** @param {() => unknown} action */
  const closing = (action) =>
    dialog.act(async () => {
      await action();
      box().value = "";
      dialog.element.close();
    });
  const open = closing(() => {
    if (!box().value.trim()) throw new Error("Paste something into the box first.");
    return take(lab, [new File([box().value], "pasted")], false);
  });
  const choose = async () => {
    const files = await pickFiles(dialog.element);
    if (files.length > 0) await closing(() => take(lab, files, false))();
  };
  const describe = (/** @type {string} */ label, /** @type {import("#wasm/cutoff-main.js").Brought} */ counts) =>
    button(
      label,
      closing(() => lab.app.bring(counts)),
    );

  const view = () => html`
    <section class="card">
      <h3>SQL, a profile, metadata or rows</h3>
      <textarea aria-label="What you have" rows="6" spellcheck="false" placeholder="Paste it here"></textarea>
      <div class="buttons">${button("Open it", open, "primary")} ${button("Choose files", choose)}</div>
      <p class="note">
        Cutoff recognises it and opens the right page. Several statements or files become a workload. Nothing leaves
        this browser unless you share it.
      </p>
      <ul class="note">
        ${SOURCES.map(([system, what]) => html`<li><strong>${system}</strong>: ${what}.</li>`)}
      </ul>
    </section>
    <section class="card">
      <h3>Too much to load</h3>
      <p class="note">
        A table of billions of rows can stay in its cluster. One query gives a sketch of each segment, and a few counts
        give a rougher model.
      </p>
      <div class="buttons">
        ${describe("Measure a Pinot table", { sketches: null })} ${describe("Describe a Pinot table", "tableCounts")}
        ${describe("Describe a Flink stream", "streamCounts")}
      </div>
    </section>
  `;
  dialog.show();
}
