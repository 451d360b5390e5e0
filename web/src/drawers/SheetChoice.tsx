/** Chooses a workbook's sheets: by typing a name or a pattern, or by ticking them. */
import { escapeParameters } from "../flow/document";
import { type ControlProps, useDrawerContext } from "./context";
import { TextControl } from "./controls";
import "./sheetChoice.css";

const ALL = "*";

export function SheetChoice({ field, value, onChange, id }: ControlProps<string | string[] | null>) {
  const { suggestions, detected } = useDrawerContext();
  const [found = [], stacked = []] = [suggestions.sheet, suggestions.stacked_sheets].map((each) =>
    each?.map(escapeParameters),
  );
  const isList = Array.isArray(value);
  // A listed sheet that the workbook lacks stays in view, so that it can be unticked.
  const names = [...new Set([...found, ...(isList ? value : [])])];
  const one = value && !isList && names.includes(value) ? value : escapeParameters(detected.sheet ?? "");
  const ticked = isList ? value : /[*?]/.test(value ?? "") ? stacked : [one];

  function tick(name: string, isTicked: boolean) {
    const chosen = names.filter((each) => (each === name ? isTicked : ticked.includes(each)));
    onChange(chosen.length > 1 ? chosen : chosen[0]);
  }
  return (
    <>
      <TextControl
        field={isList ? { ...field, key: "", placeholder: `${value.length} ticked` } : field}
        id={id}
        value={isList ? "" : value}
        onChange={(text) => onChange(text as string | undefined)}
      />
      {names.length > 1 && (
        <fieldset className="sheet-choice" aria-label="Sheets to read">
          <label className="check">
            <input
              type="checkbox"
              checked={value === ALL}
              onChange={({ target }) => onChange(target.checked ? ALL : undefined)}
            />
            <b>All sheets, and any added later</b>
          </label>
          {names.map((name) => (
            <label key={name} className="check">
              <input
                type="checkbox"
                checked={ticked.includes(name)}
                onChange={({ target }) => tick(name, target.checked)}
              />
              {name}
            </label>
          ))}
        </fieldset>
      )}
    </>
  );
}
