import { SquareTerminal, Upload } from "lucide-react";
import { useInspection } from "../flow/inspection";
import { useReadonly } from "../flow/limits";
import { showTable, useScreen } from "../flow/screen";
import type { TableSummary } from "../generated/types";
import { IconButton } from "../ui/IconButton";
import { useIsNarrow } from "../ui/media";
import { askToImport } from "./importTable";
import { SqlScreen } from "./SqlScreen";
import { TableButton } from "./TableList";
import { TableScreen } from "./TableScreen";

interface Props {
  tables: TableSummary[];
  open: TableSummary | undefined;
}

function Tree({ tables, open }: Props) {
  const readonly = useReadonly();
  return (
    <nav className="side tree" aria-label="Tables">
      <button type="button" className="side-item" aria-current={!open} onClick={() => showTable(null)}>
        <SquareTerminal size={15} /> SQL editor
      </button>
      <button type="button" className="side-item" disabled={readonly} onClick={askToImport}>
        <Upload size={15} /> Import a table
      </button>
      {[...Map.groupBy(tables, ({ path }) => path[0])].map(([catalog, within]) => (
        <details key={catalog} open>
          <summary>{catalog}</summary>
          {[...Map.groupBy(within, ({ path }) => path[1])].map(([schema, own]) => (
            <details key={schema} open>
              <summary>{schema}</summary>
              {own.map((table) => (
                <TableButton key={table.name} table={table} label={table.path[2] as string} />
              ))}
            </details>
          ))}
        </details>
      ))}
    </nav>
  );
}

/** Takes the tree's place in a narrow window. */
function TableChoice({ tables, open }: Props) {
  const readonly = useReadonly();
  return (
    <nav className="table-choice row" aria-label="Tables">
      <select
        aria-label="Table"
        value={open?.path.join(".") ?? ""}
        onChange={({ target }) => showTable(target.value || null)}
      >
        <option value="">SQL editor</option>
        {[...Map.groupBy(tables, ({ path }) => path.slice(0, 2).join("."))].map(([schema, own]) => (
          <optgroup key={schema} label={schema}>
            {own.map(({ path }) => (
              <option key={path[2]} value={path.join(".")}>
                {path[2]}
              </option>
            ))}
          </optgroup>
        ))}
      </select>
      <IconButton icon={Upload} label="Import a table" disabled={readonly} onClick={askToImport} />
    </nav>
  );
}

export default function CatalogScreen() {
  const tables = useInspection((state) => state.tables);
  const wanted = useScreen((state) => state.table);
  const Tables = useIsNarrow() ? TableChoice : Tree;
  const open = tables.find(({ path }) => path.join(".") === wanted);
  return (
    <>
      <Tables tables={tables} open={open} />
      {open ? <TableScreen key={wanted} summary={open} /> : <SqlScreen />}
    </>
  );
}
