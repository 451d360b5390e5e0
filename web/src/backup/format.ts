/** Recognises a backup file. */
import type { IncomingFile } from "../storage/files";

export const BACKUP_FORMAT = "lite-backup";
export const MANIFEST = `${BACKUP_FORMAT}.json`;
/** The byte offset of the first entry's name in a zip. */
const FIRST_NAME_OFFSET = 30;

/** Checks the name as well as the first bytes, so that a damaged backup is reported as damaged and not read as data. */
export async function isBackup({ path, blob }: IncomingFile): Promise<boolean> {
  if (path.includes("/")) return false;
  if (path.startsWith(`${BACKUP_FORMAT}-`) && path.endsWith(".zip")) return true;
  const [signature, name] = [blob.slice(0, 2), blob.slice(FIRST_NAME_OFFSET, FIRST_NAME_OFFSET + MANIFEST.length)];
  return (await new Blob([signature, name]).text().catch(() => "")) === `PK${MANIFEST}`;
}
