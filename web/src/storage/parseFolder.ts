/** The parse cache's folder in the origin's private file system. Unlike in IndexedDB, a deletion frees its space at once. */

const ROOT = "lite-flows-parsed";

/** Each storage has a folder of its own. Throws on file://, on plain HTTP, or where storage is blocked. */
export async function parseFolder(storage: string, create: boolean): Promise<FileSystemDirectoryHandle> {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(storage));
  const name = Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
  const root = await (await navigator.storage.getDirectory()).getDirectoryHandle(ROOT, { create });
  return root.getDirectoryHandle(name, { create });
}

export async function handlesIn<Handle extends FileSystemHandle>(folder: FileSystemDirectoryHandle): Promise<Handle[]> {
  const handles: Handle[] = [];
  for await (const handle of (folder as unknown as { values(): AsyncIterable<Handle> }).values()) handles.push(handle);
  return handles;
}

/** Empties the caches of all storages, since they share one quota. Returns whether that freed anything. */
export async function emptyParseCaches(): Promise<boolean> {
  const removals: Promise<void>[] = [];
  try {
    const root = await (await navigator.storage.getDirectory()).getDirectoryHandle(ROOT);
    for (const folder of await handlesIn<FileSystemDirectoryHandle>(root))
      removals.push(...(await handlesIn(folder)).map(({ name }) => folder.removeEntry(name)));
  } catch {
    // There is no cache.
  }
  return (await Promise.allSettled(removals)).some(({ status }) => status === "fulfilled");
}
