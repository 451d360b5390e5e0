import { Editor } from "../drawers/CodeControl";
import { useInspection } from "../flow/inspection";

interface Props {
  value: string;
  onChange(text: string): void;
  onSubmit(text: string): void;
}

/** An editor of SQL that knows the catalog's tables. */
export function QueryEditor(props: Props) {
  const tables = useInspection((state) => state.tables);
  const known = Object.fromEntries(tables.map(({ name, columns }) => [name, columns]));
  const completions = { columns: [], parameters: [], tables: known };
  return <Editor language="sql" label="Query" hint="select * from my_table" completions={completions} {...props} />;
}
