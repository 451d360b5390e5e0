/** Removes credentials from a backup. Flows and virtual tables stored by an earlier release may still contain them. */
import { concealCredentials } from "../flow/credentials";
import { CATALOG_INDEX } from "../flow/migration";
import type { FlowDocument } from "../generated/types";
import type { Snapshot } from "./snapshot";

interface Virtual {
  flow?: FlowDocument | null;
  parameters?: Record<string, unknown>;
}

function concealVirtual(virtual: Virtual): void {
  if (!virtual.flow) return;
  const texts = Object.entries(virtual.parameters ?? {}).flatMap(([name, value]) =>
    typeof value === "string" ? [{ name, default: value }] : [],
  );
  const { parameters = [] } = concealCredentials({ ...virtual.flow, parameters: texts });
  for (const each of parameters) virtual.parameters = { ...virtual.parameters, [each.name]: each.default };
  virtual.flow = concealCredentials(virtual.flow);
}

export async function withoutCredentials(work: Snapshot): Promise<Snapshot> {
  const store = new Map(work.store);
  const storedIndex = store.get(CATALOG_INDEX);
  if (storedIndex) {
    // A damaged index is backed up as it is.
    const index: { tables?: Array<{ virtual?: Virtual | null }> } = await new Response(storedIndex.blob)
      .json()
      .catch(() => ({}));
    const before = JSON.stringify(index);
    for (const { virtual } of index.tables ?? []) if (virtual) concealVirtual(virtual);
    const after = JSON.stringify(index);
    if (after !== before) store.set(CATALOG_INDEX, { ...storedIndex, blob: new Blob([after]) });
  }
  return { ...work, store, flows: work.flows.map((saved) => ({ ...saved, flow: concealCredentials(saved.flow) })) };
}
