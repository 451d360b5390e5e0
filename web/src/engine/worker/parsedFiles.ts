/** The worker's view of the parse cache. lite/formats/reading/parse_cache.py reads and makes its entries. */
import type { Workspace } from "../../storage/workspaceTypes";
import type { FromWorker } from "../protocol";

export class ParsedFiles {
  constructor(private readonly workspace: Workspace) {}

  get maxBytes(): number {
    return this.workspace.parsed?.maxBytes ?? 0;
  }

  mayKeep(id: string): boolean {
    return this.workspace.parsed?.storedIds.has(id) ?? false;
  }

  find(key: string): Blob | undefined {
    return this.workspace.parsed?.entries.get(key);
  }

  offer(key: string, ids: string[], blob: Blob): void {
    postMessage({ type: "parsed", entry: { key, ids, blob } } satisfies FromWorker);
  }
}
