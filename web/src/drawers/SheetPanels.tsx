/**
 * The dialogs that fill Manual input from CSV or JSON. The engine splits the text into cells without converting them.
 */
import { type FormEvent, useState } from "react";
import { failureOf } from "../base/errors";
import { engine } from "../engine/engine";
import { closeDialog, showDialog } from "../ui/Dialog";
import { Message } from "../ui/Message";
import { showMessage } from "../ui/toasts";
import type { SheetValue } from "./cells";

const SEPARATORS = { "": "Detect", tab: "Tab", ",": "Comma", ";": "Semicolon" };

/** Numbers are written as they were typed, since a float would round the long ones. */
function asJson({ columns, rows }: SheetValue): string {
  const entry = ({ name, type }: SheetValue["columns"][number], cell: unknown) => {
    const text = String(cell ?? "");
    const mayBeBare = type === null || /^(Int|Float|Decimal|Boolean)/.test(String(type));
    const isBare = mayBeBare && /^(true|false|-?(0|[1-9]\d*)(\.\d+)?)$/.test(text);
    return `${JSON.stringify(name)}: ${text === "" ? "null" : isBare ? text : JSON.stringify(text)}`;
  };
  return `[\n${rows.map((row) => `  {${columns.map((column, index) => entry(column, row[index])).join(", ")}}`).join(",\n")}\n]`;
}

interface Props {
  format: "csv" | "json";
  sheet: SheetValue;
  onChange(sheet: SheetValue): void;
}

function Panel({ format, sheet, onChange }: Props) {
  const [text, setText] = useState(format === "json" ? asJson(sheet) : "");
  const [options, setOptions] = useState({ separator: "", has_header: true });
  const [error, setError] = useState("");
  async function apply(event: FormEvent) {
    event.preventDefault();
    if (format === "json" && text === asJson(sheet)) return closeDialog();
    try {
      const { value } = await engine.call("paste", { text, format, ...options, separator: options.separator || null });
      const kept = new Map(format === "json" ? sheet.columns.map((column) => [column.name, column]) : []);
      const columns = value.names.map((name, index) => kept.get(name) ?? { name, type: value.types[index] });
      // An empty list of records names no columns.
      onChange({ columns: columns.length > 0 ? columns : sheet.columns, rows: value.rows });
      for (const notice of value.notices) showMessage(notice.text);
      closeDialog();
    } catch (failed) {
      setError(failureOf(failed).message);
    }
  }
  return (
    <form className="stack" onSubmit={apply}>
      <textarea
        className="code"
        aria-label="Text"
        rows={14}
        wrap="off"
        required
        spellCheck={false}
        placeholder="Paste rows here"
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      {error && <Message level="error" text={error} />}
      <footer>
        {format === "csv" && (
          <>
            <label className="check">
              Separator
              <select onChange={({ target }) => setOptions({ ...options, separator: target.value })}>
                {Object.entries(SEPARATORS).map(([value, label]) => (
                  <option key={value} value={value}>
                    {label}
                  </option>
                ))}
              </select>
            </label>
            <label className="check spacer">
              <input
                type="checkbox"
                checked={options.has_header}
                onChange={({ target }) => setOptions({ ...options, has_header: target.checked })}
              />
              First row is headers
            </label>
          </>
        )}
        <button type="submit" className="primary">
          Replace the table
        </button>
      </footer>
    </form>
  );
}

export function showSheetPanel(props: Props): void {
  const names = props.sheet.columns.map(({ name }) => name);
  if (props.format === "json" && new Set(names).size < names.length) {
    showMessage("Give each column a unique name first. JSON would keep only one of those that share a name.");
    return;
  }
  showDialog({
    title: props.format === "csv" ? "Paste CSV/TSV" : "Edit JSON",
    size: "wide",
    body: <Panel {...props} />,
  });
}
