import { isBackup } from "../backup/format";
import { offerRestore } from "../backup/lazyDialogs";
import { importFiles } from "../flow/addFiles";
import { showFile } from "../flow/fileSteps";
import { importFlow, isFlowFile } from "../flow/flowFile";
import { isRefused } from "../flow/store";
import type { IncomingFile } from "../storage/files";
import { showError } from "../ui/toasts";

/**
 * Handles dropped or picked files. A single flow file is opened, and a single backup is offered for restoring. Anything
 * else is imported as data.
 */
export async function readFiles(incomingFiles: IncomingFile[]): Promise<void> {
  const [only] = incomingFiles;
  if (only && incomingFiles.length === 1 && (await isFlowFile(only)))
    return importFlow(only.path, only.blob).catch(showError);
  if (only && incomingFiles.length === 1 && (await isBackup(only)))
    return offerRestore(only.path, only.blob).catch(showError);
  if (isRefused(["read"])) return;
  await importFiles(incomingFiles, showFile);
}
