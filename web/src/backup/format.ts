/** How a backup is known. */
import type { IncomingFile } from "../storage/files";

export const BACKUP_FORMAT = "lite-backup";
export const MANIFEST = `${BACKUP_FORMAT}.json`;
/** Where a zip has the name of its first entry. */
const FIRST_NAME_AT = 30;

/** By its start or by its name, so that a damaged one is told as such, and is not read as data. */
export async function isBackup({ path, blob }: IncomingFile): Promise<boolean> {
  if (path.includes("/")) return false;
  if (path.startsWith(`${BACKUP_FORMAT}-`) && path.endsWith(".zip")) return true;
  const [mark, name] = [blob.slice(0, 2), blob.slice(FIRST_NAME_AT, FIRST_NAME_AT + MANIFEST.length)];
  return (await new Blob([mark, name]).text().catch(() => "")) === `PK${MANIFEST}`;
}
