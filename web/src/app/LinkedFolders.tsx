/** The linked folders: beside the canvas, and on the Files screen. */
import { FolderSync, Link2, Unlink } from "lucide-react";
import { askToUnlink, linkFolder, reasonCannotLink, reconnect } from "../flow/linkFolder";
import { pathsWithin } from "../storage/files";
import { type FolderLink, useFolders } from "../storage/folderLinks";
import { useWorkspace } from "../storage/workspace";
import { IconButton } from "../ui/IconButton";
import { showError } from "../ui/toasts";
import { listed, pluralize } from "../ui/words";
import { ReadButton } from "./ReadButton";

function useFolder(link: FolderLink) {
  const state = useFolders(({ states }) => states.get(link.name));
  const count = pluralize(
    useWorkspace(() => pathsWithin(link.name).length),
    "file",
  );
  const waiting = state?.waiting.map((path) => path.slice(link.name.length + 1)) ?? [];
  return {
    isReady: !state || state.status === "ready",
    remedy: state?.status === "locked" ? "Allow access" : "Link again",
    text: state?.problem ?? (state?.status === "locked" ? "Needs your permission again" : count),
    waiting: waiting.length > 0 ? `Waiting for ${listed(waiting, 2)}` : undefined,
  };
}

function UnlinkButton({ link }: { link: FolderLink }) {
  return <IconButton icon={Unlink} label={`Unlink ${link.name}`} onClick={() => askToUnlink(link).catch(showError)} />;
}

export function LinkedFolderItem({ link }: { link: FolderLink }) {
  const { isReady, remedy, text, waiting } = useFolder(link);
  return (
    <div className="side-row">
      <ReadButton
        path={link.name}
        className="side-item"
        title={`${link.name}: ${waiting ?? text}`}
        onUnavailable={!isReady && (() => reconnect(link).catch(showError))}
      >
        <FolderSync size={15} data-level={isReady ? undefined : "warning"} />
        <span className="two-lines">
          <span>{link.name}</span>
          <small>{isReady ? (waiting ?? `Linked, ${text}`) : `Click to ${remedy.toLowerCase()}`}</small>
        </span>
      </ReadButton>
      <UnlinkButton link={link} />
    </div>
  );
}

function Row({ link }: { link: FolderLink }) {
  const { isReady, remedy, text, waiting } = useFolder(link);
  return (
    <tr>
      <td className="name">{link.name}</td>
      <td>{waiting ? `${text}. ${waiting}` : text}</td>
      <td className="row-buttons">
        {isReady ? (
          <ReadButton path={link.name} className="quiet">
            Read in the flow
          </ReadButton>
        ) : (
          <button type="button" onClick={() => reconnect(link).catch(showError)}>
            {remedy}
          </button>
        )}
        <UnlinkButton link={link} />
      </td>
    </tr>
  );
}

export function LinkedFolders() {
  const { isOffered, links } = useFolders();
  if (!isOffered) return null;
  return (
    <section className="linked-folders" aria-label="Linked folders">
      <header>
        <h2>Linked folders</h2>
        <span className="spacer" />
        <button type="button" disabled={reasonCannotLink() !== undefined} onClick={() => linkFolder().catch(showError)}>
          <Link2 size={14} /> Link a folder
        </button>
      </header>
      <p className="help">
        {reasonCannotLink() ??
          "Flows read what is in a linked folder now, and can save into it. Its files stay on your computer, and are in no backup."}
      </p>
      {links.length > 0 && (
        <table className="listing stacked">
          <tbody>
            {links.map((link) => (
              <Row key={link.name} link={link} />
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}
