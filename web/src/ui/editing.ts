// The text editor's features, as sets of CodeMirror extensions.

import { autocompletion, type CompletionContext, closeBrackets } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { bracketMatching, foldGutter, HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import {
  Decoration,
  EditorView,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  MatchDecorator,
  ViewPlugin,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";

const templates = new MatchDecorator({
  regexp: /\{\{[^{}]*\}\}/g,
  decoration: Decoration.mark({ class: "template" }),
});

export const BASICS: Extension = [
  EditorView.cspNonce.of(document.querySelector<HTMLElement>("meta[name=style-nonce]")?.nonce ?? ""),
  EditorView.lineWrapping,
  keymap.of(defaultKeymap),
];

export const TEMPLATES = ViewPlugin.define(
  (view) => ({
    marks: templates.createDeco(view),
    update(update) {
      this.marks = templates.updateDeco(update, this.marks);
    },
  }),
  { decorations: (plugin) => plugin.marks },
);

export const JSON_TEXT: Extension = [
  json(),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.propertyName, class: "json-key" },
      { tag: tags.string, class: "json-string" },
      { tag: [tags.number, tags.bool, tags.null], class: "json-literal" },
    ]),
  ),
];

/** Enter submits, as in any input, unless the text has several lines or is JSON. Shift-Enter starts a line. */
export const LINE = keymap.of([
  {
    key: "Enter",
    run({ state, dom }) {
      if (state.doc.lines > 1 || /^(\[|\{(?!\{))/.test(state.sliceDoc(0, 2))) return false;
      dom.closest("form")?.requestSubmit();
      return true;
    },
  },
]);

/** Keeps carriage returns in the text and shows them. Pasted line endings are normalised, as they vary by system. */
export const VERBATIM: Extension = [
  EditorState.lineSeparator.of("\n"),
  highlightSpecialChars({
    // Many fonts lack the Unicode symbols for control characters.
    render: (code) =>
      Object.assign(document.createElement("span"), {
        className: "unprintable",
        textContent: code === 13 ? "CR" : `U+${code.toString(16).toUpperCase().padStart(4, "0")}`,
      }),
  }),
  EditorView.clipboardInputFilter.of((pasted, { doc }) =>
    doc.toString().includes("\r") ? pasted : pasted.replaceAll("\r\n", "\n"),
  ),
];

export const UNDO: Extension = [history(), keymap.of(historyKeymap)];
export const NUMBERED: Extension = [lineNumbers(), foldGutter(), keymap.of(searchKeymap)];
export const DOCUMENT: Extension = [JSON_TEXT, NUMBERED];
export const TYPING: Extension = [UNDO, bracketMatching(), closeBrackets()];
export const READ_ONLY: Extension = EditorState.readOnly.of(true);

/** Offers paths after `{{` and `??`. `pathsAt` is given the position in the text. */
export function completing(pathsAt: (offset: number, text: string) => Promise<string[]>): Extension {
  async function complete(context: CompletionContext) {
    const { state, pos } = context;
    const typed = context.matchBefore(/\{\{(?:[^{}]*\?\?)? *[\w.[\]-]*$/);
    if (!typed) return null;
    const isClosed = /^[^{}]*\}\}/.test(state.sliceDoc(pos, pos + 200));
    const paths = await pathsAt(pos, state.doc.toString());
    return {
      from: pos - (/[\w.[\]-]*$/.exec(typed.text)?.[0].length ?? 0),
      options: paths.map((label, index) => ({
        label,
        apply: isClosed ? label : `${label}}}`,
        sortText: String(index).padStart(8, "0"),
      })),
      validFor: /^[\w.[\]-]*$/,
    };
  }
  return autocompletion({ override: [complete], icons: false });
}
