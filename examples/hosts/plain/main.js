import { embed } from "/lite/embed.js";

const step = (id, type, settings, ...inputs) => ({ id, name: id, type, settings, inputs });
const output = (name, node, port = "main") => step(name, "external_output", { name }, { node, output: port });
const columns = { quantity: { type: "Int64" }, total: { type: "Decimal(18, 2)" } };
const FIRST_FLOW = {
  format: "lite-flow",
  version: 2,
  name: "Import orders",
  nodes: [
    step("orders", "external_data", { name: "orders", columns, bad_rows: "reject" }),
    step("clean", "clean", { trim: true }, "orders"),
    step("customers", "external_data", { name: "customers" }),
    step("join", "join", { on: [{ left: "customer", right: "customer" }], lookup: true }, "clean", "customers"),
    output("accepted", "join"),
    output("unknown", "join", "left_only"),
    output("unreadable", "orders", "rejects"),
  ],
};

const tenant = new URLSearchParams(location.search).get("tenant") ?? "demo";
const key = `flow of ${tenant}`;

const lite = await embed(document.getElementById("lite"), {
  storage: tenant,
  flow: localStorage.getItem(key) ?? FIRST_FLOW,
  palette: ["filter", "select", "clean", "formula", "check", "write_catalog"],
  locked: ["customers", "join", "accepted", "unknown", "unreadable"],
  original: FIRST_FLOW,
  accent: "#0f766e",
});

lite.on("change", (flow) => localStorage.setItem(key, JSON.stringify(flow)));
lite.on("output", ({ outputs }) => {
  const rows = Object.entries(outputs).map(([name, table]) => [name, table.toRows()]);
  document.getElementById("result").textContent = JSON.stringify(Object.fromEntries(rows), null, 2);
});

// Text, or the File that your user has picked.
await lite.setInput(
  "orders",
  `order;customer;day;quantity;total
1;C007;03/04/2026;2;1.250,75
2; c008;04/04/2026;1;19,99
3;C999;05/04/2026;4;5,00
4;C007;06/04/2026;two;8,40`,
);
await lite.setInput("customers", [
  { customer: "C007", name: "Ada" },
  { customer: "C008", name: "Bram" },
]);
