import { embed } from "/lite/embed.js";

const FIRST_FLOW = {
  format: "lite-flow",
  version: 1,
  name: "Import orders",
  nodes: [
    { id: "orders", type: "external_data", settings: { name: "orders" } },
    { id: "customers", type: "external_data", settings: { name: "customers" } },
    {
      id: "join",
      type: "join",
      settings: { how: "left", on: [{ left: "customer", right: "customer" }] },
      inputs: ["orders", "customers"],
    },
    {
      id: "check",
      type: "check",
      settings: { rules: [{ kind: "not_null", column: "name" }], on_failure: "split" },
      inputs: ["join"],
    },
    { id: "accepted", type: "external_output", settings: { name: "accepted" }, inputs: ["check"] },
    {
      id: "rejected",
      type: "external_output",
      settings: { name: "rejected" },
      inputs: [{ node: "check", output: "failed" }],
    },
  ],
};

const tenant = new URLSearchParams(location.search).get("tenant") ?? "demo";
const key = `flow of ${tenant}`;

const lite = await embed(document.getElementById("lite"), {
  storage: tenant,
  flow: localStorage.getItem(key) ?? FIRST_FLOW,
  palette: ["filter", "select", "clean", "formula", "join", "check"],
  accent: "#0f766e",
});

lite.on("change", (flow) => localStorage.setItem(key, JSON.stringify(flow)));
lite.on("output", ({ outputs }) => {
  for (const name of ["accepted", "rejected"]) {
    const rows = outputs[name]?.toRows() ?? [];
    document.getElementById(name).textContent = rows.map((row) => JSON.stringify(row)).join("\n");
  }
});

await lite.setInput("orders", "order;customer;total\n1;007;1.250,75\n2;008;19,99\n3;999;5,00\n");
await lite.setInput("customers", [
  { customer: "007", name: "Ada" },
  { customer: "008", name: "Bram" },
]);
