/** CodeMirror, for formulas, SQL and Python. It is loaded when the first one is shown. */
import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  closeCompletion,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { Compartment, EditorState, Transaction } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers, placeholder, tooltips } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { useEffect, useRef } from "react";
import { difference } from "./difference";
import { FunctionHelp } from "./FunctionHelp";
import { type Completions, LANGUAGES } from "./languages";

// Half-typed code is not worth running, and may never end.
const PAUSE_MS = 350;
const FAULT = Decoration.mark({ class: "fault" });
const faults = new Compartment();

export interface EditorProps {
  language: keyof typeof LANGUAGES;
  label: string;
  value: string;
  hint?: string | null;
  /** The stretch that an error is about. */
  span?: number[];
  knows: Completions;
  onChange(text: string): void;
  /** Text that is about to be pasted or dropped in. */
  onPaste?(text: string): void;
  /** Ctrl+Enter, where that is not to run the flow. */
  onSubmit?(text: string): void;
}

export default function CodeEditor(props: EditorProps) {
  const { language, label, value, hint, span } = props;
  const place = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const latest = useRef(props);
  latest.current = props;
  // The editor has one kind of line break, and merely opening it must change nothing.
  const given = value.replaceAll(/\r\n?/g, "\n");
  const handedOver = useRef(given);

  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    function handOver() {
      clearTimeout(timer);
      const text = view.state.doc.toString();
      if (text === handedOver.current) return;
      handedOver.current = text;
      latest.current.onChange(text);
    }
    function submit() {
      closeCompletion(view);
      handOver();
      latest.current.onSubmit?.(view.state.doc.toString());
      return Boolean(latest.current.onSubmit);
    }
    const isDisabled = Boolean(place.current?.closest("fieldset:disabled"));
    const view = new EditorView({
      parent: place.current as HTMLElement,
      doc: latest.current.value,
      extensions: [
        keymap.of([
          { key: "Mod-Enter", run: submit },
          { key: "Tab", run: acceptCompletion },
          ...closeBracketsKeymap,
          ...historyKeymap,
          ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
        ]),
        LANGUAGES[language](() => latest.current.knows),
        language === "formula" ? EditorView.lineWrapping : lineNumbers(),
        [history(), closeBrackets(), bracketMatching(), autocompletion({ icons: false }), indentUnit.of("    ")],
        [
          syntaxHighlighting(classHighlighter),
          faults.of([]),
          placeholder(hint ?? ""),
          tooltips({ parent: place.current?.closest("dialog") ?? document.body }),
        ],
        EditorView.editable.of(!isDisabled),
        EditorState.readOnly.of(isDisabled),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorView.domEventHandlers({ blur: handOver }),
        EditorView.clipboardInputFilter.of((text) => {
          latest.current.onPaste?.(text);
          return text;
        }),
        EditorView.updateListener.of(({ docChanged }) => {
          if (!docChanged) return;
          clearTimeout(timer);
          timer = setTimeout(handOver, PAUSE_MS);
        }),
      ],
    });
    editor.current = view;
    function onLeaving(event: Event) {
      if (view.state.doc.toString() !== handedOver.current) event.preventDefault();
      handOver();
    }
    addEventListener("beforeunload", onLeaving);
    return () => {
      removeEventListener("beforeunload", onLeaving);
      clearTimeout(timer);
      view.destroy();
    };
  }, [language, label, hint]);

  useEffect(() => {
    // A change from outside, such as another tab's. Ctrl+Z passes over it, and typing that is under way stays.
    const [view, before] = [editor.current, handedOver.current];
    if (!view || given === before) return;
    const changes = difference(before, given).map(difference(before, view.state.doc.toString()));
    handedOver.current = given;
    view.dispatch({ changes, annotations: Transaction.addToHistory.of(false) });
  }, [given]);

  const [start, end] = span ?? [];
  useEffect(() => {
    // The engine counts characters, and the editor halves of the longer ones.
    const at = (count: number) => [...value].slice(0, count).join("").length;
    const [from, to] =
      start === undefined || end === undefined ? [0, 0] : [at(start === end ? Math.max(0, start - 1) : start), at(end)];
    const marks = (view: EditorView) =>
      Decoration.set(from < to && view.state.doc.toString() === value ? FAULT.range(from, to) : []);
    editor.current?.dispatch({ effects: faults.reconfigure(EditorView.decorations.of(marks)) });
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
      <div ref={place} />
      <FunctionHelp language={language} columns={props.knows.columns} onInsert={insert} />
    </div>
  );
}
