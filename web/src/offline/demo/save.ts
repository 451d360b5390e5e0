/** Writes the open flow and the chosen data into a single file. */

import { CONTENTS, DEMO_VERSION, type DemoContents, IDENTITY } from "../../base/demo";
import { EngineError } from "../../base/errors";
import { newId } from "../../base/ids";
import { engine } from "../../engine/engine";
import { nameOf, pathOf, useLibrary } from "../../flow/library";
import { useFlow } from "../../flow/store";
import { refreshCatalog } from "../../storage/catalog";
import { isWithin } from "../../storage/files";
import { useWorkspace } from "../../storage/workspace";
import { download } from "../../ui/transfer";
import { singleFileWith } from "../single/assemble";

export const MOST_MEGABYTES = 100;

/** The open flow comes last, after the saved flows that it or `alsoIn` names, and those that they name. */
export function flowsNeeded(alsoIn = ""): DemoContents["flows"] {
  const { id, flow } = useFlow.getState();
  const needed = new Map([[id, flow]]);
  for (const each of needed.values()) {
    const text = JSON.stringify(each) + alsoIn;
    for (const saved of useLibrary.getState().flows) {
      if (!needed.has(saved.id) && text.includes(pathOf(saved.id))) needed.set(saved.id, saved.flow);
    }
  }
  return [...needed].map(([id, flow]) => ({ id, flow })).toReversed();
}

function checkSize(blobs: Blob[]): void {
  const megabytes = blobs.reduce((sum, { size }) => sum + size, 0) / 1e6;
  if (megabytes <= MOST_MEGABYTES) return;
  const message = `That is ${Math.ceil(megabytes)} MB of data, and a demo holds at most ${MOST_MEGABYTES} MB. Tick less.`;
  throw EngineError.of("limit", message);
}

async function catalogOf(tables: string[]): Promise<{ stored: Map<string, Blob>; definitions: string }> {
  if (tables.length === 0) return { stored: new Map(), definitions: "" };
  await refreshCatalog();
  const { value, products } = await engine.call("excerpt", { tables });
  return { stored: products.outputs, definitions: JSON.stringify(value.flows) };
}

export async function saveDemo(roots: string[], tables: string[]): Promise<void> {
  const files = [...useWorkspace.getState().files]
    .filter(([path]) => roots.some((root) => isWithin(path, root)))
    .map(([path, { blob, modified }]) => {
      if (!blob) throw EngineError.of("file_missing", `${path} must be linked again first.`);
      return { path, blob, modified };
    });
  const blobs = files.map(({ blob }) => blob);
  checkSize(blobs);
  const { stored, definitions } = await catalogOf(tables);
  checkSize([...blobs, ...stored.values()]);

  const parts = new Map<string, Blob>();
  function add(blob: Blob): string {
    const name = `demo/${parts.size}`;
    parts.set(name, blob);
    return name;
  }
  const contents: DemoContents = {
    format: "lite-demo",
    version: DEMO_VERSION,
    flows: flowsNeeded(definitions),
    files: files.map(({ path, blob, modified }) => ({ path, part: add(blob), modified })),
    catalog: [...stored].map(([key, blob]) => ({ key, part: add(blob) })),
  };
  parts.set(CONTENTS, new Blob([JSON.stringify(contents)])).set(IDENTITY + newId(), new Blob());
  const name = nameOf(useFlow.getState().flow).replaceAll("/", "-");
  download(`${name}.html`, await singleFileWith(parts));
}
