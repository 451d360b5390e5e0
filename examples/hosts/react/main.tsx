import "lite-flows";
import type { Flow, LiteFlowsElement, Row } from "lite-flows";
import { StrictMode, useRef, useState } from "react";
import { createRoot } from "react-dom/client";

const FIRST_FLOW: Flow = {
  format: "lite-flow",
  version: 2,
  name: "Sales by region",
  nodes: [
    { id: "1", type: "external_data", settings: { name: "sales" } },
    {
      id: "2",
      type: "sql",
      settings: { query: "select region, sum(units) as units\nfrom input_1\ngroup by all order by all" },
      inputs: ["1"],
    },
    { id: "3", type: "external_output", inputs: ["2"] },
  ],
};

function Sales() {
  const lite = useRef<LiteFlowsElement>(null);
  const [flow, setFlow] = useState(FIRST_FLOW);
  const [sales, setSales] = useState([
    { region: "North", units: 3 },
    { region: "South", units: 4 },
  ]);
  const [readonly, setReadonly] = useState(false);
  const [isDark, setDark] = useState(false);
  const [rows, setRows] = useState<Row[]>([]);
  const [problem, setProblem] = useState("");
  return (
    <>
      <h1>{flow.name}</h1>
      <p>
        <label>
          <input type="checkbox" checked={readonly} onChange={() => setReadonly(!readonly)} /> Read-only
        </label>
        <label>
          <input type="checkbox" checked={isDark} onChange={() => setDark(!isDark)} /> Dark
        </label>
        <button type="button" onClick={() => setSales([...sales, { region: "North", units: 10 }])}>
          Add a sale
        </button>{" "}
        <button type="button" onClick={() => lite.current?.run().catch((error) => setProblem(error.message))}>
          Get the totals
        </button>
      </p>
      <lite-flows
        ref={lite}
        src="/lite/"
        flow={flow}
        inputs={{ sales }}
        readonly={readonly}
        theme={isDark ? "dark" : "light"}
        onchange={({ detail }) => setFlow(detail)}
        onoutput={({ detail }) => [setProblem(""), setRows(detail.outputs.result?.toRows() ?? [])]}
        onerror={({ detail }) => setProblem(detail.message)}
      />
      <pre role="status">{problem || rows.map((row) => Object.values(row).join(": ")).join("\n")}</pre>
    </>
  );
}

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <Sales />
  </StrictMode>,
);
