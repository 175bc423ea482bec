// The SQL editor. It knows nothing of the engine: the front end gives it text, words to complete and errors.
import { acceptCompletion, autocompletion, completionKeymap, ifNotIn } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { SQLDialect } from "@codemirror/lang-sql";
import { syntaxHighlighting } from "@codemirror/language";
import { diagnosticCount, setDiagnostics } from "@codemirror/lint";
import { Annotation, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

const KEYWORDS =
  "select distinct from join inner left outer cross on using as where and or not in is null between order by asc desc nulls " +
  "last limit offset over window partition rows range unbounded preceding current row set true false " +
  "timestamp with group having right full union intersect except all any exists case when then else end cast try_cast " +
  "like ilike escape similar to interval date extract first following filter values qualify rollup cube grouping sets " +
  "fetch next only natural exclude within ignore explain describe";
const dialect = SQLDialect.define({ keywords: KEYWORDS, identifierQuotes: '"`', types: "" });

/** Marks a change that came from the controls, not from the user's typing. */
const written = Annotation.define();

/** @type {import("@codemirror/state").StateEffectType<import("@codemirror/view").DecorationSet>} */
const highlighted = StateEffect.define();

/** The parts of the text that the selected node of the plan comes from. */
const highlights = StateField.define({
  create: () => Decoration.none,
  update: (marks, change) =>
    change.effects.find((effect) => effect.is(highlighted))?.value ?? marks.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** Chromium restyles text that is typed over a selection, which the strict policy reports. This types it instead. */
const typingOver = EditorView.domEventHandlers({
  beforeinput(event, view) {
    if (event.inputType !== "insertText" || view.state.selection.main.empty) return false;
    view.dispatch(view.state.replaceSelection(event.data ?? ""), { userEvent: "input.type", scrollIntoView: true });
    return true;
  },
});

/** The list opens by itself, so Enter must stay a new line. Tab takes a completion, and otherwise leaves the editor. */
const completionKeys = [
  ...completionKeymap.filter(({ key }) => key !== "Enter"),
  { key: "Tab", run: acceptCompletion },
];

export class Editor {
  #view;
  /** @type {import("@codemirror/autocomplete").CompletionSource} */
  #complete = () => null;

  /**
   * @param {HTMLElement} parent
   * @param {string} label
   * @param {boolean} focus
   * @param {(text: string) => void} typed
   */
  constructor(parent, label, focus, typed) {
    this.#view = new EditorView({
      parent,
      root: /** @type {ShadowRoot} */ (parent.getRootNode()),
      extensions: [
        dialect.language,
        syntaxHighlighting(classHighlighter),
        history(),
        highlights,
        typingOver,
        autocompletion({
          override: [ifNotIn(["String", "LineComment", "BlockComment"], (context) => this.#complete(context))],
          icons: false,
          defaultKeymap: false,
        }),
        keymap.of([...completionKeys, ...defaultKeymap, ...historyKeymap]),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((change) => change.annotation(written))) typed(state.doc.toString());
        }),
      ],
    });
    if (focus) this.#view.focus();
  }

  /** @param {string} text */
  write(text) {
    const { doc } = this.#view.state;
    if (doc.toString() === text) return;
    // Only what differs is replaced, so that the caret and the scroll position stay.
    const old = doc.toString();
    const shorter = Math.min(old.length, text.length);
    let start = 0;
    while (start < shorter && old[start] === text[start]) start++;
    let kept = 0;
    while (start + kept < shorter && old.at(-1 - kept) === text.at(-1 - kept)) kept++;
    const changes = { from: start, to: old.length - kept, insert: text.slice(start, text.length - kept) };
    this.#view.dispatch({ changes, annotations: written.of(true) });
  }

  /** @param {Uint32Array} ends The start and the end of each part, by turns. */
  highlight(ends) {
    const mark = Decoration.mark({ tagName: "mark" });
    const ranges = [];
    for (let index = 0; index < ends.length; index += 2) {
      const [from = 0, to = 0] = ends.subarray(index, index + 2);
      if (from < to && to <= this.#view.state.doc.length) ranges.push(mark.range(from, to));
    }
    // Each dispatch makes the browser lay the page out.
    if (ranges.length + this.#view.state.field(highlights).size === 0) return;
    this.#view.dispatch({ effects: highlighted.of(Decoration.set(ranges, true)) });
  }

  /** @param {{label: string, apply: string, detail: string}[]} words Tables, columns, options and functions. */
  offer(words) {
    const keywords = KEYWORDS.split(" ").map((word) => ({ label: word.toUpperCase(), boost: -1 }));
    // A query's own names come first. A function that is spelt as a keyword is listed once.
    const names = words.map((word) => ({ ...word, boost: word.detail === "function" ? -2 : 0 }));
    const options = [...names.filter(({ label }) => !keywords.some((keyword) => keyword.label === label)), ...keywords];
    this.#complete = (context) => {
      const word = context.matchBefore(/[\p{L}\p{N}_]+/u);
      const start = word?.text.toLowerCase();
      const labels = options.map(({ label }) => label.toLowerCase());
      // A word that is whole needs no list, which would hide what is beneath the editor.
      const isUnfinished = start !== undefined && !labels.includes(start);
      return isUnfinished || context.explicit ? { from: word?.from ?? context.pos, options } : null;
    };
  }

  /**
   * Underlines the word at a position, counted from 1. An empty message clears the mark.
   * @param {string} message
   * @param {number} line
   * @param {number} column In characters.
   */
  mark(message, line, column) {
    const { state } = this.#view;
    if (!message && diagnosticCount(state) === 0) return;
    const { from: start, text } = state.doc.line(Math.max(1, Math.min(line, state.doc.lines)));
    const at = start + [...text].slice(0, column - 1).join("").length;
    const from = Math.max(0, Math.min(at, state.doc.length - 1));
    const to = Math.min(state.doc.length, Math.max(from + 1, state.wordAt(from)?.to ?? 0));
    this.#view.dispatch(setDiagnostics(state, message ? [{ from, to, message, severity: "error" }] : []));
  }

  destroy() {
    this.#view.destroy();
  }
}
