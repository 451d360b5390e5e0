/** Finds the files that were edited on disk after they were added. Cached rows would hide that, and so does Firefox. */
import type { WorkspaceFile } from "../../storage/workspaceTypes";
import { endsWith, isSmall, readNow } from "./blobs";

// A preview must be quick, so only a run compares more than this.
const MAX_PREVIEW_BYTES = 8 << 20;

function isSame(a: Uint8Array, b: Uint8Array): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

/** Only a stream of the whole file shows what was appended: `size` and `slice` keep to the old length. */
async function differs(original: Blob, copy: Blob | undefined): Promise<boolean> {
  const reader = original.stream().getReader();
  let length = 0;
  try {
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      const start = length;
      length += part.value.length;
      if (copy && !isSame(part.value, readNow(copy.slice(start, length)))) return true;
    }
    return length !== original.size;
  } catch {
    return true; // it was moved or deleted
  } finally {
    reader.cancel().catch(() => {});
  }
}

const isUnreadable = (file: Blob): Promise<boolean> =>
  (isSmall(file) ? file : file.slice(0, 1)).arrayBuffer().then(
    () => false,
    () => true,
  );

export class EditDetector {
  private readonly edited = new Set<string>();
  private readonly opened = new Set<WorkspaceFile>();

  /** Makes only the checks that are synchronous. `findMore` makes the others. */
  isEdited(file: WorkspaceFile): boolean {
    const { id, blob, original, tail } = file;
    if (original || blob instanceof File) this.opened.add(file);
    return this.edited.has(id) || Boolean(original && tail && !endsWith(original, tail));
  }

  /** Checks the files that were opened since the last call, and returns whether it found a newly edited one. */
  async findMore(isPreview: boolean): Promise<boolean> {
    const [files, known] = [[...this.opened], this.edited.size];
    this.opened.clear();
    const probes = files.map(async ({ id, original, blob }) => {
      if (!isPreview && !original && blob && (await isUnreadable(blob))) this.edited.add(id);
    });
    await Promise.all(probes);
    let budget = isPreview ? MAX_PREVIEW_BYTES : Infinity;
    for (const { id, original, blob, tail, size } of files) {
      if (!original || this.edited.has(id) || size > budget) continue;
      budget -= size;
      if (await differs(original, tail ? undefined : blob)) this.edited.add(id);
    }
    return this.edited.size > known;
  }
}
