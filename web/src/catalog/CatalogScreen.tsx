import { SquareTerminal, Upload } from "lucide-react";
import { useInspection } from "../flow/inspection";
import { useReadonly } from "../flow/limits";
import { showTable, useScreen } from "../flow/screen";
import { askToImport } from "./importTable";
import { SqlScreen } from "./SqlScreen";
import { TableButton } from "./TableList";
import { TableScreen } from "./TableScreen";

export default function CatalogScreen() {
  const tables = useInspection((state) => state.tables);
  const wanted = useScreen((state) => state.table);
  const readonly = useReadonly();
  const open = tables.find(({ path }) => path.join(".") === wanted);
  return (
    <>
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
      {open ? <TableScreen key={wanted} summary={open} /> : <SqlScreen />}
    </>
  );
}
