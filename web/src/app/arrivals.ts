import { isBackup } from "../backup/format";
import { offerRestore } from "../backup/opening";
import { takeIn } from "../flow/addFiles";
import { showFile } from "../flow/fileSteps";
import { importFlow, isFlowFile } from "../flow/flowFile";
import { isRefused } from "../flow/store";
import type { IncomingFile } from "../storage/files";
import { showError } from "../ui/toasts";

/** A flow that is brought alone is opened, and a backup is offered for restoring. Anything else is data. */
export async function readFiles(arrivals: IncomingFile[]): Promise<void> {
  const [only] = arrivals;
  if (only && arrivals.length === 1 && (await isFlowFile(only)))
    return importFlow(only.path, only.blob).catch(showError);
  if (only && arrivals.length === 1 && (await isBackup(only)))
    return offerRestore(only.path, only.blob).catch(showError);
  if (isRefused(["read"])) return;
  await takeIn(arrivals, showFile);
}
