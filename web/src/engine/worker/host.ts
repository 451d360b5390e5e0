/** The object through which Python reaches the browser. lite/runtime/bridge.py declares its types for Python. */
import type { PyBuffer } from "pyodide/ffi";
import manifest from "../../generated/assets.json";
import type { Dataset, StoredBlob, Workspace, WorkspaceFile } from "../../storage/workspaceTypes";
import type { CallOutputs } from "../protocol";
import type { Assets } from "./assets";
import { isSmall, readNow } from "./blobs";
import { withBytes } from "./buffers";
import type { Database } from "./duckdb";
import { EditDetector } from "./edits";
import type { ExtraWheels } from "./extras";
import { Outside } from "./outside";
import { ParsedFiles } from "./parsedFiles";
import { WorkerPool } from "./pool";
import { report, withProgress } from "./progress";

const emptyOutputs = (): CallOutputs => ({
  downloads: new Map(),
  kept: new Set(),
  outputs: new Map(),
  changes: new Map(),
  outbound: [],
});

export class PythonHost {
  readonly workspace: Workspace = {
    files: new Map(),
    datasets: new Map(),
    store: new Map(),
    trusted: new Set(),
    grants: { backends: {}, origins: [] },
    secrets: new Map(),
  };
  readonly pool: WorkerPool;
  readonly parsedFiles = new ParsedFiles(this.workspace);
  readonly outside = new Outside();
  /** Increases whenever the workspace changes. */
  generation = 0;
  /** The size of the files, datasets and catalog files that were replaced or removed since the engine last freed its caches. */
  replacedBytes = 0;
  readonly progress = report;
  private readonly edits = new EditDetector();
  private callOutputs = emptyOutputs();
  private readonly wheels = new Map<string, string>(Object.entries(manifest.wheels));

  constructor(
    readonly database: Database,
    private readonly assets: Assets,
    private readonly extras: ExtraWheels,
  ) {
    this.pool = new WorkerPool(database, assets.source);
  }

  update(parts: Partial<Workspace>): void {
    for (const name of ["files", "datasets", "store"] as const) {
      const now = parts[name];
      for (const [key, { id, blob }] of now ? this.workspace[name] : [])
        if (now?.get(key)?.id !== id) this.replacedBytes += blob?.size ?? 0;
    }
    Object.assign(this.workspace, parts);
    if (Object.keys(parts).some((name) => name !== "parsed")) this.generation++;
  }

  trusts(codeOrFile: string): boolean {
    return this.workspace.trusted.has(codeOrFile);
  }

  secret(name: string): string | undefined {
    return this.workspace.secrets.get(name);
  }

  isExtra(module: string): boolean {
    return this.extras.provides(module);
  }

  takeOutputs(): CallOutputs {
    const callOutputs = this.callOutputs;
    this.callOutputs = emptyOutputs();
    return callOutputs;
  }

  wheelFor(module: string): Uint8Array | undefined {
    const name = this.wheels.get(module);
    return name === undefined ? undefined : this.assets.loadNow(name);
  }

  readInto(blob: Blob, position: number, target: PyBuffer): number {
    return withBytes(target, (bytes) => {
      const part = position === 0 && isSmall(blob) ? blob : withProgress(blob).slice(position, position + bytes.length);
      // Firefox reads past the size of a file that has grown.
      const read = readNow(part).subarray(0, Math.min(bytes.length, blob.size));
      bytes.set(read);
      return read.length;
    });
  }

  newParts(): Blob[] {
    return [];
  }

  appendPart(parts: Blob[], data: PyBuffer): void {
    parts.push(withBytes(data, (bytes) => new Blob([bytes as Uint8Array<ArrayBuffer>])));
  }

  joinParts(parts: Blob[]): Blob {
    return new Blob(parts);
  }

  file(path: string): WorkspaceFile | undefined {
    return this.workspace.files.get(path);
  }

  isEdited(file: WorkspaceFile): boolean {
    return this.edits.isEdited(file);
  }

  /** Whether a file that the last call read turns out to be edited, so that its answer is out of date. */
  async hasReadEditedFile(isPreview: boolean): Promise<boolean> {
    const isFound = await this.edits.findMore(isPreview);
    if (isFound) this.generation++;
    return isFound;
  }

  paths(prefix = ""): string[] {
    return [...this.workspace.files.keys()].filter((path) => path.startsWith(prefix));
  }

  datasets(): Dataset[] {
    return [...this.workspace.datasets.values()];
  }

  stored(key: string): StoredBlob | undefined {
    return this.workspace.store.get(key);
  }

  storedKeys(prefix: string): string[] {
    return [...this.workspace.store.keys()].filter((key) => key.startsWith(prefix));
  }

  change(key: string, blob: Blob | undefined): void {
    this.callOutputs.changes.set(key, blob ?? null);
  }

  download(path: string, blob: Blob, keep: boolean): void {
    this.callOutputs.downloads.set(path, blob);
    if (keep) this.callOutputs.kept.add(path);
  }

  send(request: string, node: string | undefined, data: Blob | undefined, afterCommit: boolean): void {
    this.callOutputs.outbound.push({ request, node, data, afterCommit });
  }

  output(name: string, blob: Blob): void {
    this.callOutputs.outputs.set(name, blob);
  }
}
