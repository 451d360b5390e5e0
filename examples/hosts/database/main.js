import { embed } from "/lite/embed.js";

// JSON has no BigInt, and would turn an infinity into null.
function exact(_, value) {
  if (typeof value === "number" && !Number.isFinite(value)) throw new Error(`This example does not store ${value}.`);
  return typeof value === "bigint" ? String(value) : value;
}

async function post({ data, ...request }, { signal }) {
  const body = JSON.stringify({ ...request, rows: data?.toRows() }, exact);
  const response = await fetch("/database", { method: "POST", body, signal });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

await embed(document.getElementById("lite"), {
  backends: {
    database: {
      read: async (request, context) => (await post(request, context)).blob(),
      write: post,
      validate: async (request, context) => void (await post(request, context)),
      connections: async (request, context) => (await post(request, context)).json(),
    },
  },
});
