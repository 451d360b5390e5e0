/** Linking a folder on the user's computer, linking it again, and unlinking it. */
import { newId } from "../base/ids";
import { database } from "../storage/database";
import { pathsWithin } from "../storage/files";
import { canPickFolders, type FolderHandle, listFolder, pickFolder } from "../storage/folderHandles";
import { type FolderLink, linkAt, removeLink, saveLink, useFolders } from "../storage/folderLinks";
import { reloadFolders } from "../storage/folderScan";
import { ask, closeDialog, showDialog } from "../ui/Dialog";
import { showError } from "../ui/toasts";
import { freeName, pluralize } from "../ui/words";
import { askForAccess } from "./folderInputs";
import { isRefused } from "./store";
import { describeUsers, usageOfAll, usersOf } from "./usage";

/** Why no folder can be linked in this browser, if none can. */
export function reasonCannotLink(): string | undefined {
  const instead = "Add the folder instead, and add it again when its files change.";
  if (!isSecureContext) return `A folder can be linked only on a page that is served over HTTPS. ${instead}`;
  if (!canPickFolders()) return `This browser cannot link a folder. Chrome and Edge on a computer can. ${instead}`;
  return database() ? undefined : `This browser blocks the storage that a link needs. ${instead}`;
}

async function addLink(name: string, handle: FolderHandle): Promise<void> {
  await saveLink({ id: newId(), name, handle, access: "read" });
  await reloadFolders();
}

async function linkOf(handle: FolderHandle): Promise<FolderLink | undefined> {
  for (const link of useFolders.getState().links) if (await link.handle.isSameEntry(handle)) return link;
}

const isTaken = (name: string) => linkAt(name) !== undefined || pathsWithin(name).length > 0;

function freeFolderName(name: string): string {
  const taken = [name];
  while (isTaken(freeName(name, taken))) taken.push(freeName(name, taken));
  return freeName(name, taken);
}

function askAboutStored(name: string, link: (name: string) => Promise<void>): void {
  const other = freeFolderName(name);
  const answer = (chosen: string) => () => [closeDialog(), link(chosen).catch(showError)];
  const body = (
    <div className="stack">
      <p>
        This browser has a copy of {pluralize(pathsWithin(name).length, "file")} under that name. If the link takes its
        place, every flow that reads {name} reads the folder on your computer. The copy returns when you unlink it.
      </p>
      <footer>
        <button type="button" onClick={answer(other)}>
          Link it as “{other}”
        </button>
        <button type="button" className="primary" onClick={answer(name)}>
          Use it for {name}
        </button>
      </footer>
    </div>
  );
  showDialog({ title: `Use the linked folder for ${name}?`, body });
}

export async function linkFolder(onLinked: (name: string) => void = () => {}): Promise<void> {
  if (isRefused()) return;
  const reason = reasonCannotLink();
  if (reason) return showDialog({ title: "Link a folder", body: <p>{reason}</p> });
  const handle = await pickFolder();
  if (!handle) return;
  const known = await linkOf(handle);
  if (known) return askForAccess(known).then(() => onLinked(known.name));
  // A drive has no name, and a name with a dot in front would be hidden.
  const name = handle.name.replaceAll(/^[.\s]+|[\\/:]/g, "") || "folder";
  await listFolder(handle, name); // It refuses a folder that is past the limit.
  const link = (chosen: string) => addLink(chosen, handle).then(() => onLinked(chosen));
  if (linkAt(name)) await link(freeFolderName(name));
  else if (isTaken(name)) askAboutStored(name, link);
  else await link(name);
}

/** Asks for the permission that a reload has ended, or for the new place of a folder that has moved. */
export async function reconnect(link: FolderLink): Promise<void> {
  if (useFolders.getState().states.get(link.name)?.status !== "failed") return askForAccess(link);
  const handle = await pickFolder();
  if (!handle) return;
  await saveLink({ ...link, handle });
  await reloadFolders();
}

export async function askToUnlink(link: FolderLink): Promise<void> {
  if (isRefused()) return;
  const users = usersOf(await usageOfAll(), ({ kind, name }) => kind === "file" && linkAt(name)?.name === link.name);
  ask({
    title: `Unlink ${link.name}?`,
    text: `${users.length > 0 ? `It is used by ${describeUsers(users)}.` : "No flow uses it."} The files on your computer are not touched.`,
    button: "Unlink",
    isDestructive: true,
    act: () => removeLink(link).then(reloadFolders),
  });
}
