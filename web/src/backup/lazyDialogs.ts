/** Opens the backup and restore dialogs. They and their zip library are loaded on first use. */
import { EngineError } from "../base/errors";
import { assertAllowed, mayBackUp } from "../flow/limits";

export async function startBackup(): Promise<void> {
  (await import("./dialogs")).showBackup();
}

export async function offerRestore(name: string, blob: Blob): Promise<void> {
  assertAllowed();
  if (!mayBackUp()) throw EngineError.of("refused", "A backup cannot be restored here.");
  (await import("./dialogs")).showRestore(name, blob);
}
