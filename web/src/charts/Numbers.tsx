/** A chart's marks as a table: exact, and within reach of those who use no pointer. */
import type { Drawing } from "../generated/types";
import { showDialog } from "../ui/Dialog";
import { counted } from "../ui/words";
import { partsOf } from "./labels";

const MOST_LISTED = 1000;

function Numbers({ drawing }: { drawing: Drawing }) {
  const rows = drawing.marks.slice(0, MOST_LISTED).map((mark) => partsOf(drawing, mark));
  const more = drawing.marks.length - rows.length;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div className="scrolling" tabIndex={0}>
      <table className="listing numbers">
        <thead>
          <tr>
            {[...(rows[0] ?? []).entries()].map(([at, [name]]) => (
              <th key={at}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {[...rows.entries()].map(([row, parts]) => (
            <tr key={row}>
              {[...parts.entries()].map(([at, [, text]]) => (
                <td key={at}>{text}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {more > 0 && <p className="help">And {counted(more, "more row")}.</p>}
    </div>
  );
}

export function showNumbers(drawing: Drawing): void {
  showDialog({ title: drawing.title, body: <Numbers drawing={drawing} /> });
}
