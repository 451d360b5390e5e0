/** A chart's data as a table, which needs no pointer, and has the exact values on request. */
import { useState } from "react";
import type { Drawing } from "../generated/types";
import { showDialog } from "../ui/Dialog";
import { pluralize } from "../ui/words";
import { listingOf } from "./labels";

const MAX_LISTED = 1000;

export function Numbers({ drawing, isExact }: { drawing: Drawing; isExact?: boolean }) {
  const { columns, rows, height } = listingOf(drawing, MAX_LISTED, isExact);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div className="numbers" tabIndex={0}>
      <table className="listing">
        <thead>
          <tr>
            {[...columns.entries()].map(([index, { name, isNumber }]) => (
              <th key={index} scope="col" data-numeric={isNumber}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {[...rows.entries()].map(([row, texts]) => (
            <tr key={row}>
              {[...texts.entries()].map(([index, text]) => (
                <td key={index} data-numeric={columns[index]?.isNumber}>
                  {text}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {height > rows.length && <p className="help">And {pluralize(height - rows.length, "more row")}.</p>}
    </div>
  );
}

function NumbersDialog({ drawing }: { drawing: Drawing }) {
  const [isExact, setExact] = useState(false);
  return (
    <div className="stack">
      <label className="check">
        <input type="checkbox" checked={isExact} onChange={({ target }) => setExact(target.checked)} />
        Exact values
      </label>
      <Numbers drawing={drawing} isExact={isExact} />
    </div>
  );
}

export function showNumbers(drawing: Drawing): void {
  const size = drawing.kind === "box" || drawing.kind === "table" ? "wide" : undefined;
  showDialog({ title: drawing.title, size, body: <NumbersDialog drawing={drawing} /> });
}
