// A CodeMirror editor whose text is kept in the browser, and in step with other tabs.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { searchKeymap } from "@codemirror/search";
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

const blame = StateEffect.define();
const blamed = StateField.define({
  create: () => Decoration.none,
  update: (marks, change) => change.effects.find((effect) => effect.is(blame))?.value ?? marks.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

export class Editor {
  // Whether it holds something that the browser would not store.
  isUnsaved = false;
  #key; #stored = null;

  // `changed` is called after each change, and `run` on Ctrl+Enter.
  constructor(parent, { file, original, changed, run }) {
    // One host may serve several courses, whose labs have the same names.
    this.#key = `clusterlab:${new URL(file, location).pathname}`;
    const keys = [{ key: "Mod-Enter", run: () => (run(), true) }, indentWithTab];
    this.view = new EditorView({
      parent,
      doc: this.#read() ?? original,
      extensions: [
        python(), syntaxHighlighting(classHighlighter), indentUnit.of("    "), indentOnInput(),
        lineNumbers(), highlightActiveLineGutter(), highlightSpecialChars(), bracketMatching(),
        closeBrackets(), history(), blamed, EditorView.lineWrapping,
        keymap.of([...keys, ...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...searchKeymap]),
        EditorView.contentAttributes.of({ "aria-label": file, "aria-describedby": "editor-keys", tabindex: "0" }),
        EditorView.updateListener.of((update) => {
          if (!update.docChanged) return;
          this.#save();
          changed();
        }),
      ],
    });
    // A tab that was frozen, or kept for the Back button, hears of no changes meanwhile.
    for (const event of ["storage", "pageshow", "focus"]) addEventListener(event, () => this.#follow());
    addEventListener("beforeunload", (event) => this.isUnsaved && event.preventDefault());
  }

  get text() {
    return this.view.state.doc.toString();
  }

  // Undo brings the old text back. The cursor stays where the start is unchanged.
  set text(text) {
    const old = this.text;
    let from = 0;
    while (from < old.length && old[from] === text[from]) from++;
    const changes = { from, to: old.length, insert: text.slice(from) };
    if (text !== old) this.view.dispatch({ changes, annotations: isolateHistory.of("full") });
  }

  goTo(position) {
    this.view.dispatch({ selection: { anchor: position }, effects: EditorView.scrollIntoView(position, { y: "start", yMargin: 60 }) });
  }

  startOf(line) {
    const { doc } = this.view.state;
    return doc.line(Math.max(1, Math.min(line, doc.lines))).from;
  }

  // Marks them, and brings the first into sight. The cursor stays.
  blame(lines) {
    const marks = lines.map((line) => Decoration.line({ class: "blamed" }).range(this.startOf(line)));
    const sight = lines.slice(0, 1).map((line) => EditorView.scrollIntoView(this.startOf(line), { yMargin: 120 }));
    this.view.dispatch({ effects: [blame.of(Decoration.set(marks, true)), ...sight] });
  }

  #read() {
    try {
      this.#stored = localStorage.getItem(this.#key);
    } catch {} // The first change will say that nothing can be saved.
    return this.#stored;
  }

  #follow() {
    const known = this.#stored;
    if (this.#read() === known || this.isUnsaved) return;
    if (this.#stored === null) this.#save();
    else this.text = this.#stored;
  }

  #save() {
    try {
      if (this.text !== this.#stored) localStorage.setItem(this.#key, this.text);
      [this.#stored, this.isUnsaved] = [this.text, false];
    } catch {
      this.isUnsaved = true;
    }
  }
}
