/** The files and tables that can be ticked for a demo. */

import { rootOf } from "../../flow/addFiles";
import { useInspection } from "../../flow/inspection";
import { useOwnFiles } from "../../storage/files";
import { bytes, counted } from "../../ui/words";

const MOST_LISTED = 300;

/** A folder stands for the keys of all its files. */
interface Choice {
  name: string;
  detail: string;
  keys: string[];
}

interface Ticking {
  ticked: Set<string>;
  used: Set<string>;
  onChange(ticked: Set<string>): void;
}

const countIn = (set: Set<string>, { keys }: Choice): number => keys.filter((key) => set.has(key)).length;

function usedFirst<Each extends Choice>(choices: Each[], used: Set<string>): Each[] {
  const rank = (choice: Choice) => Number(countIn(used, choice) === 0);
  return choices.toSorted((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name));
}

function Box({ choice, ticked, used, onChange }: Ticking & { choice: Choice }) {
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

export function FileChoices(ticking: Ticking) {
  const roots = [...Map.groupBy(useOwnFiles(), ([path]) => rootOf(path))].map(([name, files]) => ({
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
      {usedFirst(roots, ticking.used).map((root) => (
        <div key={root.name}>
          <Box choice={root} {...ticking} />
          {root.within.length > 0 && (
            <details>
              <summary className="help">
                {countIn(ticking.ticked, root)} of {counted(root.keys.length, "file")} ticked
              </summary>
              {usedFirst(root.within, ticking.used)
                .slice(0, MOST_LISTED)
                .map((file) => (
                  <Box key={file.name} choice={file} {...ticking} />
                ))}
              {root.within.length > MOST_LISTED && (
                <p className="help">And {counted(root.within.length - MOST_LISTED, "more file")}.</p>
              )}
            </details>
          )}
        </div>
      ))}
    </fieldset>
  );
}

export function TableChoices(ticking: Ticking) {
  const summaries = useInspection((inspection) => inspection.tables);
  const tables = summaries.map(({ name, path, state }) => ({ name, detail: state, keys: [path.join(".")] }));
  if (tables.length === 0) return null;
  return (
    <fieldset className="demo-choices">
      <legend>Tables</legend>
      {usedFirst(tables, ticking.used).map((table) => (
        <Box key={table.name} choice={table} {...ticking} />
      ))}
    </fieldset>
  );
}
