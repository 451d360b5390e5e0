import "./catalog.css";
import { Table2, View } from "lucide-react";
import { useInspection } from "../flow/inspection";
import { showTable, useScreen } from "../flow/screen";
import type { TableSummary } from "../generated/types";

export function TableButton({ table, label }: { table: TableSummary; label: string }) {
  const isOpen = useScreen((state) => state.screen === "Catalog" && state.table === table.path.join("."));
  const Icon = table.is_virtual ? View : Table2;
  return (
    <button
      type="button"
      className="side-item"
      aria-current={isOpen}
      title={table.description || table.name}
      onClick={() => showTable(table.path.join("."))}
    >
      <Icon size={15} />
      <span className="two-lines">
        <span>{label}</span>
        <small>{table.is_virtual ? <span className="chip">virtual</span> : table.state}</small>
      </span>
    </button>
  );
}

export function TableList() {
  const tables = useInspection((state) => state.tables);
  return (
    <section aria-label="Catalog">
      <header>
        <h2>Catalog</h2>
      </header>
      {tables.length === 0 && <p className="help">Tables that you write stay here.</p>}
      {tables.map((table) => (
        <TableButton key={table.name} table={table} label={table.name} />
      ))}
    </section>
  );
}
