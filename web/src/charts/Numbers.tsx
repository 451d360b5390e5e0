/** A chart's data as a table, with exact values that are accessible without a pointer. */
import type { Drawing } from "../generated/types";
import { showDialog } from "../ui/Dialog";
import { pluralize } from "../ui/words";
import { partsOf } from "./labels";

const MAX_LISTED = 1000;

function Numbers({ drawing }: { drawing: Drawing }) {
  const rows = drawing.marks.slice(0, MAX_LISTED).map((mark) => partsOf(drawing, mark));
  const more = drawing.marks.length - rows.length;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div className="scrolling" tabIndex={0}>
      <table className="listing numbers">
        <thead>
          <tr>
            {[...(rows[0] ?? []).entries()].map(([index, [name]]) => (
              <th key={index}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {[...rows.entries()].map(([row, parts]) => (
            <tr key={row}>
              {[...parts.entries()].map(([index, [, text]]) => (
                <td key={index}>{text}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {more > 0 && <p className="help">And {pluralize(more, "more row")}.</p>}
    </div>
  );
}

export function showNumbers(drawing: Drawing): void {
  showDialog({ title: drawing.title, body: <Numbers drawing={drawing} /> });
}
