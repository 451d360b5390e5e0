/** Table maintenance. Destructive actions do a dry run first, so that the confirmation can say what will be lost. */

import { Trash2 } from "lucide-react";
import { type FormEvent, type ReactNode, useState } from "react";
import { failureOf } from "../base/errors";
import { useReadonly } from "../flow/limits";
import type { TableDetails } from "../generated/types";
import { ask } from "../ui/Dialog";
import { IconButton } from "../ui/IconButton";
import { Message } from "../ui/Message";
import { showBriefly } from "../ui/toasts";
import { pluralize } from "../ui/words";
import { act, type TableRef } from "./actions";

interface Props {
  tableRef: TableRef;
  details: TableDetails;
}

interface TaskProps {
  title: string;
  help: string;
  children?: ReactNode;
  /** If it resolves to a string, that is shown as the result. */
  onSubmit?(form: FormData): Promise<unknown>;
}

function Task({ title, help, children, onSubmit }: TaskProps) {
  const [result, setResult] = useState<{ level: "info" | "error"; text: string }>();
  const [isBusy, setBusy] = useState(false);
  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    if (isBusy || !onSubmit) return;
    setResult(undefined);
    setBusy(true);
    onSubmit(new FormData(event.currentTarget))
      .then(
        (text) => typeof text === "string" && setResult({ level: "info", text }),
        (error) => setResult({ level: "error", text: failureOf(error).message }),
      )
      .finally(() => setBusy(false));
  }
  return (
    <form className="task" aria-label={title} aria-busy={isBusy} onSubmit={submit}>
      <h3>{title}</h3>
      <p className="help">{help}</p>
      {children}
      <div role="status">{result && <Message {...result} />}</div>
    </form>
  );
}

function DeletableRow({
  name,
  about,
  deleteWarning,
  onDelete,
  children,
}: {
  name: string;
  about: string;
  deleteWarning: string;
  onDelete(): unknown;
  children?: ReactNode;
}) {
  return (
    <div className="row">
      <span className="two-lines spacer" title={name}>
        <strong>{name}</strong>
        <small>{about}</small>
      </span>
      {children}
      <IconButton
        icon={Trash2}
        label={`Delete ${name}`}
        onClick={() =>
          ask({ title: `Delete ${name}?`, text: deleteWarning, button: "Delete", isDestructive: true, act: onDelete })
        }
      />
    </div>
  );
}

function Changes({ tableRef, details }: Props) {
  function reset(name: string, to: "now" | "beginning") {
    const text =
      to === "now"
        ? "The changes that it has not read yet will be skipped."
        : "Its next run will read every tracked change again.";
    ask({
      title: `Move the cursor ${name}?`,
      text,
      button: "Move",
      isDestructive: to === "now",
      act: () => act(tableRef, "reset_cursor", [name, to]),
    });
  }
  const help = details.tracks_changes
    ? "Changes are tracked. Read from Catalog can read those since its last run, and a cursor remembers how far it has read."
    : "Records which rows each later version adds, changes or deletes, so that a flow can read only those.";
  return (
    <Task title="Changes and cursors" help={help} onSubmit={() => act(tableRef, "enable_change_tracking")}>
      {!details.tracks_changes && <button type="submit">Enable change tracking</button>}
      {Object.entries(details.cursors).map(([name, version]) => (
        <DeletableRow
          key={name}
          name={name}
          about={`has read up to version ${version}`}
          deleteWarning="The cursor's position will be lost, and its flow will start over."
          onDelete={() => act(tableRef, "reset_cursor", [name, null])}
        >
          <button type="button" className="quiet" onClick={() => reset(name, "beginning")}>
            Rewind
          </button>
          <button type="button" className="quiet" onClick={() => reset(name, "now")}>
            Skip to now
          </button>
        </DeletableRow>
      ))}
    </Task>
  );
}

export function Maintenance({ tableRef, details, onBranch }: Props & { onBranch(branch: string): void }) {
  async function deleteRows(form: FormData) {
    const count = await act<number>(tableRef, "delete_rows", [form.get("where")], true);
    if (count === 0) return "No row matches.";
    const text = `${count.toLocaleString("en")} of ${pluralize(details.rows, "row")} will be deleted from the table. Version ${details.version} keeps them until old files are removed.`;
    ask({
      title: `Delete ${pluralize(count, "row")}?`,
      text,
      button: "Delete rows",
      isDestructive: true,
      act: () =>
        act<number>(tableRef, "delete_rows", [form.get("where")]).then((gone) =>
          showBriefly(`Deleted ${pluralize(gone, "row")}.`),
        ),
    });
  }
  async function optimize(form: FormData) {
    const [before = 0, after = 0] = await act<number[]>(tableRef, "optimize", [form.getAll("cluster").filter(Boolean)]);
    if (before === after && !form.get("cluster")) return "There are no small files to merge.";
    return `${pluralize(before, "file")} became ${after}.`;
  }
  async function vacuum(form: FormData) {
    const hours = form.get("days") ? Number(form.get("days")) * 24 : null;
    const files = await act<string[]>(tableRef, "vacuum", [hours], true);
    if (files.length === 0) return "No files are old enough to remove.";
    const text =
      "The old versions that need these files can then never be read or restored again. The files that the current rows, tags, branches and cursors need are kept.";
    ask({
      title: `Remove ${pluralize(files.length, "file")}?`,
      text,
      button: "Remove files",
      isDestructive: true,
      act: () =>
        act<string[]>(tableRef, "vacuum", [hours]).then((gone) =>
          showBriefly(`Removed ${pluralize(gone.length, "file")}.`),
        ),
    });
  }
  const readonly = useReadonly();
  const others = details.branches.filter((name) => name !== "main");
  return (
    <fieldset className="padded scrolling tasks" disabled={readonly}>
      <Changes tableRef={tableRef} details={details} />
      <Task
        title="Tags and branches"
        help="A tag names a version. A branch starts from a version and is written to separately. Create both in History."
      >
        {details.tags.map(({ name, branch, version }) => (
          <DeletableRow
            key={name}
            name={name}
            about={`tag of version ${version} on ${branch}`}
            deleteWarning="The name will be lost, and its version is no longer kept when old files are removed."
            onDelete={() => act(tableRef, "delete_tag", [name])}
          />
        ))}
        {others.map((name) => (
          <DeletableRow
            key={name}
            name={name}
            about="branch"
            deleteWarning="All that was written to this branch will be permanently lost."
            onDelete={() =>
              act(tableRef, "delete_branch", [name]).then(() => name === tableRef.branch && onBranch("main"))
            }
          />
        ))}
      </Task>
      <Task
        title="Delete rows"
        help="Write a condition, as after WHERE in SQL. You will see how many rows match before any are deleted."
        onSubmit={deleteRows}
      >
        <div className="row">
          <input
            name="where"
            required
            aria-label="Rows to delete"
            placeholder={`"${details.columns[0]?.name}" is null`}
          />
          <button type="submit">Find rows</button>
        </div>
      </Task>
      <Task
        title="Optimize"
        help="Merges small files, which makes reading faster. The rows stay the same."
        onSubmit={optimize}
      >
        <div className="row">
          <select name="cluster" aria-label="Cluster by">
            <option value="">Do not cluster</option>
            {details.columns.map(({ name }) => (
              <option key={name} value={name}>
                Cluster by {name}
              </option>
            ))}
          </select>
          <button type="submit">Optimize</button>
        </div>
      </Task>
      <Task
        title="Vacuum"
        help="Frees space by removing the files that only old versions need. It keeps 7 days by default, or the table's own period."
        onSubmit={vacuum}
      >
        <div className="row">
          <label className="check">
            Days of history to keep <input name="days" type="number" min={0} placeholder="Default" />
          </label>
          <button type="submit">Find old files</button>
        </div>
      </Task>
    </fieldset>
  );
}
