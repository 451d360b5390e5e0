/** Writes the open flow and the chosen data into a single file. */

import { CONTENTS, DEMO_VERSION, type DemoContents, IDENTITY } from "../../base/demo";
import { EngineError } from "../../base/errors";
import { newId } from "../../base/ids";
import { engine } from "../../engine/engine";
import { concealCredentials } from "../../flow/credentials";
import { withoutSeenValues } from "../../flow/document";
import { nameOf, pathOf, useLibrary } from "../../flow/library";
import { useFlow } from "../../flow/store";
import { usageOfAll } from "../../flow/usage";
import type { Reference, Usage } from "../../generated/types";
import { refreshCatalog } from "../../storage/catalog";
import { useWorkspace } from "../../storage/workspace";
import { download } from "../../ui/transfer";
import { singleFileWith } from "../single/assemble";

export const MAX_MEGABYTES = 100;

/** What goes into a demo: files by their paths, and tables by their full names. */
export interface DemoSelection {
  files: Set<string>;
  tables: Set<string>;
  history: boolean;
  opensOnDashboard: boolean;
}

/** What the open flow and these virtual tables refer to, also through their subflows. */
export function referencesOf(users: Usage[], tables = new Set<string>()): Reference[] {
  const open = useFlow.getState().id;
  return users
    .filter(({ kind, id }) => (kind === "flow" ? id === open : tables.has(id)))
    .flatMap(({ references }) => references);
}

/** The open flow comes last, after the saved flows that it or these tables run. */
export function flowsNeeded(users: Usage[], tables: Set<string>): DemoContents["flows"] {
  const open = useFlow.getState();
  const run = referencesOf(users, tables).flatMap(({ kind, name }) => (kind === "flow" ? [name] : []));
  const saved = useLibrary.getState().flows.filter(({ id }) => id !== open.id && run.includes(pathOf(id)));
  return [...saved, open].map(({ id, flow }) => ({ id, flow: withoutSeenValues(concealCredentials(flow)) }));
}

function checkSize(blobs: Blob[]): void {
  const megabytes = blobs.reduce((sum, { size }) => sum + size, 0) / 1e6;
  if (megabytes <= MAX_MEGABYTES) return;
  const message = `That is ${Math.ceil(megabytes)} MB of data, and a demo holds at most ${MAX_MEGABYTES} MB. Tick less.`;
  throw EngineError.of("limit", message);
}

async function catalogOf({ tables, history }: DemoSelection): Promise<Map<string, Blob>> {
  if (tables.size === 0) return new Map();
  await refreshCatalog();
  return (await engine.call("excerpt", { tables: [...tables], history })).callOutputs.outputs;
}

export async function saveDemo(selection: DemoSelection): Promise<void> {
  const files = [...useWorkspace.getState().files]
    .filter(([path]) => selection.files.has(path))
    .map(([path, { blob, modified }]) => {
      if (!blob) throw EngineError.of("file_missing", `${path} must be linked again first.`);
      return { path, blob, modified };
    });
  const blobs = files.map(({ blob }) => blob);
  checkSize(blobs);
  const stored = await catalogOf(selection);
  checkSize([...blobs, ...stored.values()]);

  const parts = new Map<string, Blob>();
  function add(blob: Blob): string {
    const name = `demo/${parts.size}`;
    parts.set(name, blob);
    return name;
  }
  const flows = flowsNeeded(await usageOfAll(), selection.tables);
  const opens_on = selection.opensOnDashboard ? "dashboard" : undefined;
  const contents: DemoContents = {
    format: "lite-demo",
    version: DEMO_VERSION,
    flows: flows.map((each) => (each === flows.at(-1) ? { ...each, flow: { ...each.flow, opens_on } } : each)),
    files: files.map(({ path, blob, modified }) => ({ path, part: add(blob), modified })),
    catalog: [...stored].map(([key, blob]) => ({ key, part: add(blob) })),
    tables: [...selection.tables],
    history: selection.history,
  };
  parts.set(CONTENTS, new Blob([JSON.stringify(contents)])).set(IDENTITY + newId(), new Blob());
  const name = nameOf(useFlow.getState().flow).replaceAll("/", "-");
  download(`${name}.html`, await singleFileWith(parts));
}
