import { lazy, Suspense } from "react";
import { tracked } from "../flow/autosave";
import { useInspection } from "../flow/inspection";
import { useFlow } from "../flow/store";
import { trustEdit } from "../storage/trust";
import { type ControlProps, useFacts } from "./context";
import type { EditorProps } from "./editor/CodeEditor";

const LazyEditor = lazy(() => import("./editor/CodeEditor"));

export function Editor(props: EditorProps) {
  return (
    <Suspense fallback={<div className="editor loading" data-language={props.language} />}>
      <LazyEditor {...props} />
    </Suspense>
  );
}

export function CodeControl({ field, value, onChange }: ControlProps) {
  const { incoming, outgoing, failure } = useFacts();
  const catalog = useInspection((state) => state.tables);
  const parameters = useFlow(({ flow }) => flow.parameters);
  const [language, text] = [field.editor as EditorProps["language"], String(value ?? "")];
  const known = [...incoming.flat(), ...(language === "formula" ? outgoing : [])];
  const knows = {
    columns: field.help?.includes("[column_name]")
      ? [{ name: "column_name", type: "String", numeric: false }]
      : [...new Map(known.map((column) => [column.name, column])).values()],
    tables: Object.fromEntries([
      ...incoming.map((columns, slot) => [`input_${slot + 1}`, columns.map(({ name }) => name)]),
      ...catalog.map(({ name }) => [name, []]),
    ]),
    parameters: parameters?.map(({ name }) => name) ?? [],
  };
  function change(changed: string) {
    if (language === "python") void tracked(trustEdit(text, changed));
    onChange(changed);
  }
  const span = failure?.text === text ? failure.span : undefined;
  return (
    <Editor
      language={language}
      label={field.label}
      value={text}
      hint={field.placeholder}
      span={span}
      knows={knows}
      onChange={change}
    />
  );
}
