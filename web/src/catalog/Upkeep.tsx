/** Looking after a table. What cannot be undone is rehearsed first, so that the question says what will be lost. */

import { Trash2 } from "lucide-react";
import { type FormEvent, type ReactNode, useState } from "react";
import { failureOf } from "../base/errors";
import { useReadonly } from "../flow/limits";
import type { TableDetails } from "../generated/types";
import { ask } from "../ui/Dialog";
import { IconButton } from "../ui/IconButton";
import { Message } from "../ui/Message";
import { showBriefly } from "../ui/toasts";
import { counted } from "../ui/words";
import { act, type Place } from "./actions";

interface Props {
  place: Place;
  details: TableDetails;
}

interface TaskProps {
  title: string;
  help: string;
  children?: ReactNode;
  /** What it gives is shown. */
  onSubmit?(form: FormData): Promise<unknown>;
}

function Task({ title, help, children, onSubmit }: TaskProps) {
  const [said, setSaid] = useState<{ level: "info" | "error"; text: string }>();
  const [isBusy, setBusy] = useState(false);
  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    if (isBusy || !onSubmit) return;
    setSaid(undefined);
    setBusy(true);
    onSubmit(new FormData(event.currentTarget))
      .then(
        (text) => typeof text === "string" && setSaid({ level: "info", text }),
        (error) => setSaid({ level: "error", text: failureOf(error).message }),
      )
      .finally(() => setBusy(false));
  }
  return (
    <form className="task" aria-label={title} aria-busy={isBusy} onSubmit={submit}>
      <h3>{title}</h3>
      <p className="help">{help}</p>
      {children}
      <div role="status">{said && <Message {...said} />}</div>
    </form>
  );
}

function Named({
  name,
  about,
  loss,
  onDelete,
  children,
}: {
  name: string;
  about: string;
  loss: string;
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
        onClick={() => ask({ title: `Delete ${name}?`, text: loss, button: "Delete", destroys: true, act: onDelete })}
      />
    </div>
  );
}

function Changes({ place, details }: Props) {
  function reset(name: string, to: "now" | "beginning") {
    const text =
      to === "now"
        ? "The changes that it has not read yet will be passed over."
        : "Its next run will read every tracked change again.";
    ask({
      title: `Move the cursor ${name}?`,
      text,
      button: "Move",
      destroys: to === "now",
      act: () => act(place, "reset_cursor", [name, to]),
    });
  }
  const help = details.tracks_changes
    ? "Changes are tracked. Read from Catalog can read those since its last run, and a cursor remembers how far it came."
    : "Records which rows each later version adds, changes or deletes, so that a flow can read only those.";
  return (
    <Task title="Changes and cursors" help={help} onSubmit={() => act(place, "enable_change_tracking")}>
      {!details.tracks_changes && <button type="submit">Enable change tracking</button>}
      {Object.entries(details.cursors).map(([name, version]) => (
        <Named
          key={name}
          name={name}
          about={`has read up to version ${version}`}
          loss="How far it has read will be lost, and its flow will start afresh."
          onDelete={() => act(place, "reset_cursor", [name, null])}
        >
          <button type="button" className="quiet" onClick={() => reset(name, "beginning")}>
            Rewind
          </button>
          <button type="button" className="quiet" onClick={() => reset(name, "now")}>
            Skip to now
          </button>
        </Named>
      ))}
    </Task>
  );
}

export function Upkeep({ place, details, onBranch }: Props & { onBranch(branch: string): void }) {
  async function deleteRows(form: FormData) {
    const count = await act<number>(place, "delete_rows", [form.get("where")], true);
    if (count === 0) return "No row matches.";
    const text = `${count.toLocaleString("en")} of ${counted(details.rows, "row")} will leave the table. Version ${details.version} keeps them until old files are removed.`;
    ask({
      title: `Delete ${counted(count, "row")}?`,
      text,
      button: "Delete rows",
      destroys: true,
      act: () =>
        act<number>(place, "delete_rows", [form.get("where")]).then((gone) =>
          showBriefly(`Deleted ${counted(gone, "row")}.`),
        ),
    });
  }
  async function optimize(form: FormData) {
    const [before = 0, after = 0] = await act<number[]>(place, "optimize", [form.getAll("cluster").filter(Boolean)]);
    if (before === after && !form.get("cluster")) return "There are no small files to join.";
    return `${counted(before, "file")} became ${after}.`;
  }
  async function vacuum(form: FormData) {
    const hours = form.get("days") ? Number(form.get("days")) * 24 : null;
    const files = await act<string[]>(place, "vacuum", [hours], true);
    if (files.length === 0) return "There is nothing that old to remove.";
    const text =
      "The old versions that need these files can then never be read or restored again. The current rows, tags, branches and cursors keep theirs.";
    ask({
      title: `Remove ${counted(files.length, "file")}?`,
      text,
      button: "Remove files",
      destroys: true,
      act: () =>
        act<string[]>(place, "vacuum", [hours]).then((gone) => showBriefly(`Removed ${counted(gone.length, "file")}.`)),
    });
  }
  const readonly = useReadonly();
  const others = details.branches.filter((name) => name !== "main");
  return (
    <fieldset className="padded scrolling tasks" disabled={readonly}>
      <Changes place={place} details={details} />
      <Task
        title="Tags and branches"
        help="A tag names a version. A branch starts from one and takes its own writes. Make both in History."
      >
        {details.tags.map(({ name, branch, version }) => (
          <Named
            key={name}
            name={name}
            about={`tag of version ${version} on ${branch}`}
            loss="The name will be lost, and its version is no longer kept when old files are removed."
            onDelete={() => act(place, "delete_tag", [name])}
          />
        ))}
        {others.map((name) => (
          <Named
            key={name}
            name={name}
            about="branch"
            loss="All that was written to this branch will be lost for good."
            onDelete={() => act(place, "delete_branch", [name]).then(() => name === place.branch && onBranch("main"))}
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
        help="Joins small files, which makes reading quicker. The rows stay the same."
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
