/** The files and tables that can be ticked for a demo. */

import { rootOf } from "../../flow/addFiles";
import { useInspection } from "../../flow/inspection";
import { useUserFiles } from "../../storage/files";
import { bytes, pluralize } from "../../ui/words";

const MAX_LISTED = 300;

/** A file, folder or table. A folder's `keys` are the paths of all its files. */
interface Choice {
  name: string;
  detail: string;
  keys: string[];
}

interface SelectionProps {
  ticked: Set<string>;
  used: Set<string>;
  onChange(ticked: Set<string>): void;
}

const countIn = (set: Set<string>, { keys }: Choice): number => keys.filter((key) => set.has(key)).length;

function usedFirst<Each extends Choice>(choices: Each[], used: Set<string>): Each[] {
  const rank = (choice: Choice) => Number(countIn(used, choice) === 0);
  return choices.toSorted((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name));
}

function Checkbox({ choice, ticked, used, onChange }: SelectionProps & { choice: Choice }) {
  const [{ name, detail, keys }, count, usedCount] = [choice, countIn(ticked, choice), countIn(used, choice)];
  function tick(isOn: boolean) {
    const changed = new Set(ticked);
    for (const key of keys) changed[isOn ? "add" : "delete"](key);
    onChange(changed);
  }
  return (
    <label>
      <input
        type="checkbox"
        aria-label={name}
        checked={count === keys.length}
        ref={(box) => void (box && Object.assign(box, { indeterminate: count > 0 && count < keys.length }))}
        onChange={({ target }) => tick(target.checked)}
      />
      <span>{name}</span>
      {usedCount > 0 && <span className="chip">{usedCount < keys.length && `${usedCount} `}in this flow</span>}
      <small>{detail}</small>
    </label>
  );
}

export function FileChoices(selection: SelectionProps) {
  const roots = [...Map.groupBy(useUserFiles(), ([path]) => rootOf(path))].map(([name, files]) => ({
    name,
    detail: bytes(files.reduce((sum, [, { size }]) => sum + size, 0)),
    keys: files.map(([path]) => path),
    within: files.flatMap(([path, { size }]) =>
      path === name ? [] : { name: path, detail: bytes(size), keys: [path] },
    ),
  }));
  if (roots.length === 0) return null;
  return (
    <fieldset className="demo-choices">
      <legend>Files</legend>
      {usedFirst(roots, selection.used).map((root) => (
        <div key={root.name}>
          <Checkbox choice={root} {...selection} />
          {root.within.length > 0 && (
            <details>
              <summary className="help">
                {countIn(selection.ticked, root)} of {pluralize(root.keys.length, "file")} ticked
              </summary>
              {usedFirst(root.within, selection.used)
                .slice(0, MAX_LISTED)
                .map((file) => (
                  <Checkbox key={file.name} choice={file} {...selection} />
                ))}
              {root.within.length > MAX_LISTED && (
                <p className="help">And {pluralize(root.within.length - MAX_LISTED, "more file")}.</p>
              )}
            </details>
          )}
        </div>
      ))}
    </fieldset>
  );
}

export function TableChoices(selection: SelectionProps) {
  const summaries = useInspection((inspection) => inspection.tables);
  const tables = summaries.map(({ name, path, state }) => ({ name, detail: state, keys: [path.join(".")] }));
  if (tables.length === 0) return null;
  return (
    <fieldset className="demo-choices">
      <legend>Tables</legend>
      {usedFirst(tables, selection.used).map((table) => (
        <Checkbox key={table.name} choice={table} {...selection} />
      ))}
    </fieldset>
  );
}
