/** CodeMirror, for formulas, SQL and Python. It is loaded when the first one is shown. */
import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  closeCompletion,
  completionStatus,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { Compartment, EditorState, Transaction } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers, placeholder, tooltips } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { useEffect, useRef } from "react";
import { difference } from "./diff";
import { FunctionHelp } from "./FunctionHelp";
import { type Completions, LANGUAGES } from "./languages";
import "../../ui/syntax.css";

// Half-typed code is not worth running, and may never end.
const PAUSE_MS = 350;
const ERROR_MARK = Decoration.mark({ class: "fault" });
const errorMarks = new Compartment();

export interface EditorProps {
  language: keyof typeof LANGUAGES;
  label: string;
  value: string;
  hint?: string | null;
  /** The start and end of the text that an error refers to. */
  span?: number[];
  completions: Completions;
  onChange(text: string): void;
  /** Text that is about to be pasted or dropped in. */
  onPaste?(text: string): void;
  /** Called on Ctrl+Enter. Without it, Ctrl+Enter runs the flow. */
  onSubmit?(text: string): void;
}

export default function CodeEditor(props: EditorProps) {
  const { language, label, value, hint, span } = props;
  const container = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const latest = useRef(props);
  latest.current = props;
  // CodeMirror normalises line breaks. Do the same here, so that opening the editor does not count as an edit.
  const given = value.replaceAll(/\r\n?/g, "\n");
  const lastReported = useRef(given);

  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    function flushChange() {
      clearTimeout(timer);
      const text = view.state.doc.toString();
      if (text === lastReported.current) return;
      lastReported.current = text;
      latest.current.onChange(text);
    }
    function onBlur() {
      // CodeMirror closes only a list that is already open. One that is on its way would open, and then stay.
      if (completionStatus(view.state) === "pending") closeCompletion(view);
      flushChange();
    }
    function submit() {
      closeCompletion(view);
      flushChange();
      latest.current.onSubmit?.(view.state.doc.toString());
      return Boolean(latest.current.onSubmit);
    }
    const isDisabled = Boolean(container.current?.closest("fieldset:disabled"));
    const view = new EditorView({
      parent: container.current as HTMLElement,
      doc: latest.current.value,
      extensions: [
        keymap.of([
          { key: "Mod-Enter", run: submit },
          { key: "Tab", run: acceptCompletion },
          ...closeBracketsKeymap,
          ...historyKeymap,
          ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
        ]),
        LANGUAGES[language](() => latest.current.completions),
        language === "formula" ? EditorView.lineWrapping : lineNumbers(),
        [history(), closeBrackets(), bracketMatching(), autocompletion({ icons: false }), indentUnit.of("    ")],
        [
          syntaxHighlighting(classHighlighter),
          errorMarks.of([]),
          placeholder(hint ?? ""),
          tooltips({ parent: container.current?.closest<HTMLElement>("dialog, main") ?? document.body }),
        ],
        EditorView.editable.of(!isDisabled),
        EditorState.readOnly.of(isDisabled),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorView.domEventHandlers({ blur: onBlur }),
        EditorView.clipboardInputFilter.of((text) => {
          latest.current.onPaste?.(text);
          return text;
        }),
        EditorView.updateListener.of(({ docChanged }) => {
          if (!docChanged) return;
          clearTimeout(timer);
          timer = setTimeout(flushChange, PAUSE_MS);
        }),
      ],
    });
    editor.current = view;
    function onLeaving(event: Event) {
      if (view.state.doc.toString() !== lastReported.current) event.preventDefault();
      flushChange();
    }
    addEventListener("beforeunload", onLeaving);
    return () => {
      removeEventListener("beforeunload", onLeaving);
      clearTimeout(timer);
      view.destroy();
    };
  }, [language, label, hint]);

  useEffect(() => {
    // Applies an external change, such as another tab's. It is left out of the undo history, and merged with any typing
    // in progress.
    const [view, before] = [editor.current, lastReported.current];
    if (!view || given === before) return;
    const changes = difference(before, given).map(difference(before, view.state.doc.toString()));
    lastReported.current = given;
    view.dispatch({ changes, annotations: Transaction.addToHistory.of(false) });
  }, [given]);

  const [start, end] = span ?? [];
  useEffect(() => {
    // The engine counts code points, while the editor counts UTF-16 code units.
    const toEditorOffset = (count: number) => [...value].slice(0, count).join("").length;
    const [from, to] =
      start === undefined || end === undefined
        ? [0, 0]
        : [toEditorOffset(start === end ? Math.max(0, start - 1) : start), toEditorOffset(end)];
    const marks = (view: EditorView) =>
      Decoration.set(from < to && view.state.doc.toString() === value ? ERROR_MARK.range(from, to) : []);
    editor.current?.dispatch({ effects: errorMarks.reconfigure(EditorView.decorations.of(marks)) });
  }, [start, end, value]);

  function insert(text: string) {
    const view = editor.current as EditorView;
    const { from, to } = view.state.selection.main;
    view.dispatch({
      changes: { from, to, insert: text },
      selection: { anchor: from + text.length - Number(text.endsWith("()")) },
    });
    view.focus();
  }

  return (
    <div className="editor" data-language={language}>
      <div ref={container} />
      <FunctionHelp language={language} columns={props.completions.columns} onInsert={insert} />
    </div>
  );
}
