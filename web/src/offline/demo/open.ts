/** Moves a demo's work into the demo's own storage, the first time that it is opened. */

import { fetchAppFile } from "../../base/appFiles";
import { CONTENTS, DEMO_VERSION, type DemoContents, demoId } from "../../base/demo";
import { EngineError } from "../../base/errors";
import { useLibrary } from "../../flow/library";
import { switchTo } from "../../flow/manageFlows";
import { saveFlow } from "../../flow/saving";
import { goToStartOf } from "../../flow/screen";
import { useFlow } from "../../flow/store";
import { commitCatalog, refreshCatalog } from "../../storage/catalog";
import { database } from "../../storage/database";
import { addFiles } from "../../storage/files";
import { useWorkspace } from "../../storage/workspace";

const UNPACKED = "demo unpacked";

const blobOf = async (part: string): Promise<Blob> => (await fetchAppFile(part)).blob();

/**
 * These functions add only what is missing, so an interrupted first opening is completed by the next, and no edit is
 * lost.
 */
async function addFlows({ flows }: DemoContents): Promise<void> {
  const absent = flows.filter(({ id }) => !useLibrary.getState().flows.some((saved) => saved.id === id));
  const saving = absent.map(({ id, flow }) => saveFlow(id, flow));
  const last = absent.at(-1);
  if (last) switchTo(last.id, last.flow);
  await Promise.all(saving);
}

async function addItsFiles({ files }: DemoContents): Promise<void> {
  const incomingFiles = files
    .filter(({ path }) => !useWorkspace.getState().files.get(path)?.blob)
    .map(async ({ path, part, modified }) => ({
      path,
      blob: new File([await blobOf(part)], path, { lastModified: modified }),
    }));
  await addFiles(await Promise.all(incomingFiles));
}

async function addTables({ catalog }: DemoContents): Promise<void> {
  const changes = await Promise.all(catalog.map(async ({ key, part }) => [key, await blobOf(part)] as const));
  if (!(await commitCatalog(new Map(changes), ""))) await refreshCatalog();
}

async function unpack(): Promise<void> {
  const contents: DemoContents = await (await fetchAppFile(CONTENTS)).json();
  if (contents.version > DEMO_VERSION) throw EngineError.of("storage", "This demo is from a newer Lite Flows.");
  await Promise.all([addFlows(contents), addItsFiles(contents), addTables(contents)]);
  await database()?.put("meta", "yes", UNPACKED);
}

export async function openDemo(): Promise<void> {
  if (!demoId) return;
  if (!(await database()?.get("meta", UNPACKED))) await unpack();
  goToStartOf(useFlow.getState().flow);
}
