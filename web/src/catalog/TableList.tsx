import { Table2 } from "lucide-react";
import { useInspection } from "../flow/inspection";
import { createNode, select, useFlow } from "../flow/store";

function showTable(table: string): void {
  const { nodes } = useFlow.getState().flow;
  const reader = nodes.find((node) => node.type === "read_catalog" && node.settings?.table === table);
  if (reader) select(reader.id);
  else createNode("read_catalog", { table });
}

export function TableList() {
  const tables = useInspection((state) => state.tables);
  return (
    <section aria-label="Catalog">
      <h2>Catalog</h2>
      {tables.length === 0 && <p className="help">Tables that you write stay here, in this browser.</p>}
      {tables.map((table) => (
        <button
          type="button"
          key={table.name}
          className="side-item"
          title={table.description || table.name}
          onClick={() => showTable(table.name)}
        >
          <Table2 size={15} />
          <span className="two-lines">
            <span>{table.name}</span>
            <small>{table.state}</small>
          </span>
        </button>
      ))}
    </section>
  );
}
