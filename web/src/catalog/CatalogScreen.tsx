import { SquareTerminal, Upload } from "lucide-react";
import { showTable, useScreen } from "../app/screen";
import { useInspection } from "../flow/inspection";
import { lendFile, takeBack } from "../storage/files";
import { newId } from "../storage/ids";
import { ask } from "../ui/Dialog";
import { pickFiles } from "../ui/transfer";
import { act } from "./actions";
import { SqlScreen } from "./SqlScreen";
import { TableButton } from "./TableList";
import { TableScreen } from "./TableScreen";

async function askToImport(): Promise<void> {
  const [file] = await pickFiles("one");
  if (!file) return;
  async function bringIn(table: string) {
    const path = `.import ${newId()}/${file?.name}`;
    lendFile(path, file as File);
    try {
      showTable(await act<string>({ table, branch: "main" }, "import", [path]));
    } finally {
      takeBack(path);
    }
  }
  const text = "A zip of a Delta table comes with its history. Any other file becomes a table's first version.";
  ask({
    title: `Import ${file.name}`,
    text,
    field: { label: "Table name", value: file.name.replace(/\..*/, "") },
    button: "Import",
    act: bringIn,
  });
}

export default function CatalogScreen() {
  const tables = useInspection((state) => state.tables);
  const wanted = useScreen((state) => state.table);
  const open = tables.find(({ path }) => path.join(".") === wanted);
  return (
    <>
      <nav className="side tree" aria-label="Tables">
        <button type="button" className="side-item" aria-current={!open} onClick={() => showTable(null)}>
          <SquareTerminal size={15} /> SQL editor
        </button>
        <button type="button" className="side-item" onClick={askToImport}>
          <Upload size={15} /> Import a table
        </button>
        {tables.length === 0 && (
          <p className="help">No tables yet. Import one, or end a flow with Write to Catalog and run it.</p>
        )}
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
