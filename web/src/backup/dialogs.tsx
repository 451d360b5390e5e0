/** The dialogs for making a backup, and for reviewing one before it is restored. */
import { useEffect, useState } from "react";
import { failureOf } from "../base/errors";
import { trackSave } from "../flow/autosave";
import type { BackupItem } from "../generated/types";
import { MAX_STORED_BYTES } from "../storage/files";
import { useFolders } from "../storage/folderLinks";
import { fingerprintOf, recordBackup } from "../storage/safety";
import { closeDialog, showDialog } from "../ui/Dialog";
import { Message } from "../ui/Message";
import { showError, showMessage } from "../ui/toasts";
import { download } from "../ui/transfer";
import { bytes, formatTimestamp, pluralize } from "../ui/words";
import { type ProgressOptions, pack, unpack } from "./archive";
import { withoutCredentials } from "./credentials";
import { cursorMismatchWarnings } from "./cursors";
import { BACKUP_FORMAT } from "./format";
import { type Choices, type Plan, planRestore, restore } from "./restore";
import { allWork } from "./snapshot";

const KINDS = { flow: "Flow", file: "File", schema: "Schema", table: "Table", cursor: "Cursor" };
const CHOICE_LABELS = { both: "Keep both", mine: "Keep mine", backup: "Replace mine" };

/** Shows progress, then the outcome. Closing the dialog stops the work. */
function TaskProgress({
  statusText,
  work,
}: {
  statusText: string;
  work(progressOptions: ProgressOptions): Promise<React.ReactNode>;
}) {
  const [fraction, setFraction] = useState<number>();
  const [outcome, setOutcome] = useState<React.ReactNode>();
  useEffect(() => {
    const controller = new AbortController();
    const onProgress = (done: number) => setFraction(done < 1 ? Math.floor(done * 100) / 100 : undefined);
    work({ signal: controller.signal, onProgress }).then(setOutcome, (error) =>
      setOutcome(<Message level="error" text={`${failureOf(error).message} Nothing was changed.`} />),
    );
    return () => controller.abort();
  }, [work]);
  return (
    outcome ?? (
      <div className="stack">
        <p>{statusText}</p>
        <progress aria-label={statusText} value={fraction} />
        <footer>
          <button type="button" onClick={closeDialog}>
            Cancel
          </button>
        </footer>
      </div>
    )
  );
}

function LeftOut({ files }: { files: Array<{ key: string; size: number; blob?: Blob }> }) {
  const names = files.filter(({ blob }) => !blob).map(({ key, size }) => `${key} (${bytes(size)})`);
  const why = `The browser keeps no copy of a file over ${MAX_STORED_BYTES / 2 ** 20} MB, or of one that did not fit in its storage`;
  return (
    names.length > 0 && (
      <Message level="warning" text={`Not included: ${names.join(", ")}. ${why}, so keep your own.`} />
    )
  );
}

function LinkedFoldersLeftOut() {
  const names = useFolders((state) => state.links).map(({ name }) => name);
  const text = `Linked folders stay on your computer, and are not included: ${names.join(", ")}.`;
  return names.length > 0 && <Message level="info" text={text} />;
}

async function backUp(progressOptions: ProgressOptions): Promise<React.ReactNode> {
  const [work, time] = [await allWork(), Date.now()];
  const zip = await pack(await withoutCredentials(work), time, progressOptions);
  progressOptions.signal.throwIfAborted();
  const local = new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString();
  const name = `${BACKUP_FORMAT}-${local.slice(0, 16).replace("T", "-").replace(":", "")}.zip`;
  download(name, zip);
  await recordBackup({ time, stamp: fingerprintOf(work) });
  const files = [...work.files].map(([key, file]) => ({ key, ...file }));
  const contents = [pluralize(work.flows.length, "flow"), pluralize(files.filter(({ blob }) => blob).length, "file")];
  return (
    <div className="stack">
      <p>
        <strong>{name}</strong> ({bytes(zip.size)}) holds {contents.join(", ")} and the catalog with its history. Check
        that it arrives in your downloads, and keep it somewhere safe: it is not encrypted.
      </p>
      <LeftOut files={files} />
      <LinkedFoldersLeftOut />
      <footer>
        <button type="button" onClick={() => download(name, zip)}>
          Download again
        </button>
        <button type="button" className="primary" onClick={closeDialog}>
          Done
        </button>
      </footer>
    </div>
  );
}

interface ChoiceSelectProps {
  label: string;
  value: Choices[string] | "";
  onChange(choice: Choices[string]): void;
}

function ChoiceSelect({ label, value, onChange }: ChoiceSelectProps) {
  return (
    <select aria-label={label} value={value} onChange={({ target }) => onChange(target.value as Choices[string])}>
      {value === "" && <option value="">Mixed</option>}
      {Object.entries(CHOICE_LABELS).map(([choice, text]) => (
        <option key={choice} value={choice}>
          {text}
        </option>
      ))}
    </select>
  );
}

function Differences({ items, choices, choose }: { items: BackupItem[]; choices: Choices; choose(to: Choices): void }) {
  const choiceOf = ({ key }: BackupItem) => choices[key] ?? "both";
  const [first, ...others] = new Set(items.map(choiceOf));
  return (
    <section aria-label="Differs">
      <div className="choices">
        <h3>Differs ({items.length})</h3>
        <span className="spacer" />
        {items.length > 1 && (
          <ChoiceSelect
            label="For all that differs"
            value={others.length > 0 ? "" : (first ?? "both")}
            onChange={(choice) => choose(Object.fromEntries(items.map(({ key }) => [key, choice])))}
          />
        )}
      </div>
      <table className="listing stacked">
        <thead>
          <tr>
            <th>Name</th>
            <th>Mine</th>
            <th>In the backup</th>
            <th>What to do</th>
          </tr>
        </thead>
        <tbody>
          {items.map((item) => (
            <tr key={item.key}>
              <td className="name">
                <span className="chip">{KINDS[item.kind]}</span> {item.name}
              </td>
              <td data-label="Mine">{item.here}</td>
              <td data-label="In the backup">{item.backup}</td>
              <td>
                <ChoiceSelect
                  label={`${KINDS[item.kind]} ${item.name}`}
                  value={choiceOf(item)}
                  onChange={(choice) => choose({ ...choices, [item.key]: choice })}
                />
                <p className="help">
                  {
                    { both: `Adds ${item.copy}`, mine: "Adds nothing", backup: "Mine is permanently lost" }[
                      choiceOf(item)
                    ]
                  }
                </p>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <p className="help">Flows go on reading files, tables and cursors by name, so they do not use a copy.</p>
    </section>
  );
}

function Listing({ title, items, isOpen }: { title: string; items: BackupItem[]; isOpen?: boolean }) {
  return (
    items.length > 0 && (
      <details aria-label={title} open={isOpen}>
        <summary>
          {title} ({items.length})
        </summary>
        <ul>
          {items.map(({ key, kind, name, backup }) => (
            <li key={key}>
              <span className="chip">{KINDS[kind]}</span> {name} <span className="help">{backup}</span>
            </li>
          ))}
        </ul>
      </details>
    )
  );
}

function Review({ first }: { first: Plan }) {
  const [plan, setPlan] = useState(first);
  const [choices, setChoices] = useState<Choices>({});
  const [state, setState] = useState({ busy: false, error: "" });
  const { added = [], same = [], differs = [] } = Object.groupBy(plan.items, (item) => item.state);
  const replacedCount = differs.filter(({ key }) => choices[key] === "backup").length;
  const restoredCount = added.length + differs.filter(({ key }) => choices[key] !== "mine").length;

  async function submit(form: HTMLFormElement) {
    setState({ busy: true, error: "" });
    try {
      if (await restore(plan, choices)) {
        if (form.isConnected) closeDialog();
        showMessage(
          `Restored ${pluralize(restoredCount, "item")} from the backup of ${formatTimestamp(plan.backup.created)}.`,
        );
        return;
      }
      setPlan(await planRestore(plan.backup));
      setChoices({});
      throw new Error("Your work changed in the meantime, so it was compared again.");
    } catch (error) {
      const text = `${failureOf(error).message} Nothing was restored.`;
      if (form.isConnected) setState({ busy: false, error: text });
      else showError(new Error(text));
    }
  }

  return (
    <form
      className="stack restoring"
      onSubmit={(event) => {
        event.preventDefault();
        void trackSave(submit(event.currentTarget));
      }}
    >
      <p>
        The backup of {formatTimestamp(plan.backup.created)} is intact.{" "}
        {added.length + differs.length === 0
          ? "All of it is here already."
          : "Nothing in it runs when it is restored, and what you have made since stays unless you replace it."}
      </p>
      {differs.length > 0 && <Differences items={differs} choices={choices} choose={setChoices} />}
      <Listing title="Will be added" items={added} isOpen={added.length <= 12} />
      <Listing title="The same as here" items={same} />
      <LeftOut files={plan.backup.files} />
      {cursorMismatchWarnings(plan.cursorTables, choices).map((text) => (
        <Message key={text} level="warning" text={text}>
          <label className="check">
            <input type="checkbox" required /> Restore them anyway
          </label>
        </Message>
      ))}
      {state.error && <Message level="error" text={state.error} />}
      <footer>
        {state.busy && <progress aria-label="Restoring" />}
        <button type="button" disabled={state.busy} onClick={closeDialog}>
          Cancel
        </button>
        <button
          type="submit"
          className={replacedCount ? "danger" : "primary"}
          disabled={state.busy || restoredCount === 0}
        >
          {replacedCount ? `Restore, and replace ${replacedCount}` : "Restore"}
        </button>
      </footer>
    </form>
  );
}

export function showBackup(): void {
  showDialog({ title: "Back up", body: <TaskProgress statusText="Packing your work…" work={backUp} /> });
}

export function showRestore(name: string, zip: Blob): void {
  const review = async (progressOptions: ProgressOptions) => (
    <Review first={await planRestore(await unpack(zip, progressOptions))} />
  );
  showDialog({
    title: `Restore ${name}`,
    size: "wide",
    body: <TaskProgress statusText="Checking the backup…" work={review} />,
  });
}
