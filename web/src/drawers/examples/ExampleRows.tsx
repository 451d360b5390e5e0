/** Some rows, each with a field for its wanted result. An empty field shows what the formula gives. */
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import type { ExampleRow, Trial } from "../../generated/types";
import { formatterFor } from "../../values/format";

/** The typed texts by row, in the order in which they were first typed. */
export type Typed = ReadonlyMap<number, string>;

const MOVES: Record<string, number> = { Enter: 1, ArrowDown: 1, ArrowUp: -1 };

interface Props {
  trial: Trial;
  typed: Typed;
  /** The rows in which two likely formulas differ. */
  unsure: number[];
  nameField: ReactNode;
  onType(row: number, text: string): void;
}

export function ExampleRows({ trial, typed, unsure, nameField, onType }: Props) {
  const body = useRef<HTMLTableSectionElement>(null);
  useEffect(() => body.current?.querySelector("input")?.focus(), []);

  // Enter moves down, as in a spreadsheet. It would otherwise apply a formula that the user has not yet seen.
  function move(event: KeyboardEvent, index: number) {
    const step = MOVES[event.key];
    if (!step || event.nativeEvent.isComposing) return;
    event.preventDefault();
    body.current?.querySelectorAll("input")[index + step]?.focus();
  }

  const shown = (text: string | null, at: number) => text && formatterFor(trial.types[at] ?? "")(text);

  function remarkOn({ row, fits }: ExampleRow): string | undefined {
    if (typed.get(row)) return undefined;
    return fits ? (unsure.includes(row) ? "Check this" : undefined) : "Does not fit";
  }

  return (
    <div className="scrolling">
      <table aria-label="Examples">
        <thead>
          <tr>
            <th title={trial.columns.join(" · ")}>{trial.columns.join(" · ")}</th>
            <th>{nameField}</th>
          </tr>
        </thead>
        <tbody ref={body}>
          {trial.rows.map((each, index) => {
            const [given, remark] = [
              each.cells.map((cell, at) => shown(cell, at + 1) ?? "null").join(" · "),
              remarkOn(each),
            ];
            return (
              <tr key={each.row}>
                <td title={given}>{given}</td>
                <td>
                  <input
                    aria-label={`Result for row ${each.row + 1}`}
                    autoComplete="off"
                    spellCheck={false}
                    value={typed.get(each.row) ?? ""}
                    placeholder={shown(each.result, 0) ?? ""}
                    onChange={({ target }) => onType(each.row, target.value)}
                    onKeyDown={(event) => move(event, index)}
                  />
                  {remark && <small>{remark}</small>}
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
