import { lazy, Suspense } from "react";
import { useInspection } from "../flow/inspection";
import { useFlow } from "../flow/store";
import { useConsents } from "../storage/trust";
import { type ControlProps, useDrawerContext } from "./context";
import type { EditorProps } from "./editor/CodeEditor";
import { useTrustedEdits } from "./useTrustedEdits";

const LazyEditor = lazy(() => import("./editor/CodeEditor"));

export function Editor(props: EditorProps) {
  return (
    <Suspense fallback={<div className="editor loading" data-language={props.language} />}>
      <LazyEditor {...props} />
    </Suspense>
  );
}

function PythonEditor(props: EditorProps) {
  return <Editor {...props} {...useTrustedEdits(props.value, props.onChange)} />;
}

export function CodeControl({ field, value, onChange }: ControlProps) {
  const consents = useConsents((state) => state.count);
  const { incoming, outgoing, failure } = useDrawerContext();
  const catalog = useInspection((state) => state.tables);
  const parameters = useFlow(({ flow }) => flow.parameters);
  const [language, text] = [field.editor as EditorProps["language"], String(value ?? "")];
  const known = [...incoming.flat(), ...(language === "formula" ? outgoing : [])];
  const completions = {
    columns: field.help?.includes("[column_name]")
      ? [{ name: "column_name", type: "String", numeric: false }]
      : [...new Map(known.map((column) => [column.name, column])).values()],
    tables: Object.fromEntries([
      ...incoming.map((columns, slot) => [`input_${slot + 1}`, columns.map(({ name }) => name)]),
      ...catalog.map(({ name }) => [name, []]),
    ]),
    parameters: parameters?.map(({ name }) => name) ?? [],
  };
  const Chosen = language === "python" ? PythonEditor : Editor;
  const span = failure?.text === text ? failure.span : undefined;
  return (
    <Chosen
      key={consents}
      language={language}
      label={field.label}
      value={text}
      hint={field.placeholder}
      span={span}
      completions={completions}
      onChange={onChange}
    />
  );
}
