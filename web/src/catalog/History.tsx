/** A table's version history. The selected version shows its rows, or its differences from another version. */

import { GitBranch, RotateCcw, Tag } from "lucide-react";
import { useState } from "react";
import { useAnswer } from "../engine/useAnswer";
import { escapeParameters } from "../flow/document";
import { useReadonly } from "../flow/limits";
import type { TableDetails, VersionInfo } from "../generated/types";
import { TableView } from "../grid/TableView";
import { useWorkspace } from "../storage/workspace";
import { ask } from "../ui/Dialog";
import { Tabs } from "../ui/Tabs";
import { formatTimestamp } from "../ui/words";
import { act, sourceAt, type TableRef, withQuery } from "./actions";

interface Props {
  tableRef: TableRef;
  details: TableDetails;
}

// The change feed puts the change type last and uses Delta's terms. Show it first, in plain words.
const CHANGE_FIRST = `select case _change_type when 'insert' then 'added' when 'delete' then 'deleted'
  when 'update_preimage' then 'before update' else 'after update' end as _change_type, * exclude (_change_type)
from input_1`;

function Counts({ version }: { version: VersionInfo }) {
  const levels = { added: "done", updated: "warning", deleted: "error" } as const;
  return (["added", "updated", "deleted"] as const).map(
    (kind) =>
      Boolean(version[kind]) && (
        <span key={kind} className="chip" data-level={levels[kind]}>
          {version[kind]?.toLocaleString("en")} {kind}
        </span>
      ),
  );
}

function Comparison({ tableRef, details, version }: Props & { version: number }) {
  const [other, setOther] = useState(version === 0 ? details.version : version - 1);
  const names = details.columns.map(({ name }) => name);
  const [keys, setKeys] = useState(names.slice(0, 1));
  const [older, newer] = [Math.min(version, other), Math.max(version, other)];
  const settings = {
    action: "compare",
    version: `${older}`,
    other_version: `${newer}`,
    columns: keys.map(escapeParameters),
  };
  if (details.version === 0) return <p className="no-rows help">There is no other version to compare with yet.</p>;
  return (
    <>
      <div className="padded choices">
        <label className="check">
          Compared with version
          <select value={other} onChange={({ target }) => setOther(Number(target.value))}>
            {details.history
              .filter((each) => each.version !== version)
              .map((each) => (
                <option key={each.version}>{each.version}</option>
              ))}
          </select>
        </label>
        <fieldset className="choices" aria-label="Key columns">
          <span className="help">Match rows by</span>
          {names.map((name) => (
            <label key={name} className="check">
              <input
                type="checkbox"
                checked={keys.includes(name)}
                onChange={({ target }) =>
                  setKeys(target.checked ? [...keys, name] : keys.filter((key) => key !== name))
                }
              />
              {name}
            </label>
          ))}
        </fieldset>
      </div>
      {keys.length === 0 ? (
        <p className="no-rows help">Tick the columns that identify a row.</p>
      ) : (
        <TableView source={withQuery(sourceAt(tableRef, "manage_table", settings), CHANGE_FIRST)}>
          <strong className="from-to">
            Version {older} to {newer}
          </strong>
        </TableView>
      )}
    </>
  );
}

interface HistoryProps extends Props {
  onBranch(branch: string): void;
  onOlder(): void;
}

export function History({ tableRef, details, onBranch, onOlder }: HistoryProps) {
  const [chosen, choose] = useState<number | null>(null);
  const [tab, setTab] = useState("Snapshot");
  const readonly = useReadonly();
  const version = chosen ?? details.version;
  const revision = useWorkspace((state) => state.revision);
  const state = useAnswer("version", [revision, tableRef, version], () => ({ ...tableRef, version }));
  const isGone = state.isCurrent && state.value?.is_whole === false;
  const mayUse = !readonly && state.isCurrent && !isGone;
  const tag = () =>
    ask({
      title: `Tag version ${version}`,
      text: "Flows can read a version by its tag, and a vacuum keeps it.",
      field: { label: "Name" },
      button: "Create",
      act: (name) => act(tableRef, "tag", [name, version]),
    });
  const branch = () =>
    ask({
      title: `Start a branch from version ${version}`,
      text: `What is written to the branch leaves ${tableRef.branch} as it is.`,
      field: { label: "Name" },
      button: "Create",
      act: (name) => act(tableRef, "create_branch", [name, version]).then(() => onBranch(name)),
    });
  const text = `The table gets the rows and columns of version ${version} again, as version ${details.version + 1}. What came after stays in the history, so this can be undone.`;
  const restore = () => act(tableRef, "restore", [version]).then(() => choose(null));
  return (
    <div className="history">
      <ol className="timeline" aria-label="Versions">
        {details.history.map((each) => (
          <li key={each.version}>
            <button type="button" aria-current={each.version === version} onClick={() => choose(each.version)}>
              <strong>
                Version {each.version} · {each.operation}
              </strong>
              <small>{formatTimestamp(each.time)}</small>
              {each.details && <span className="version-details">{each.details}</span>}
              <span className="choices">
                <Counts version={each} />
                {details.tags
                  .filter((tag) => tag.version === each.version && tag.branch === tableRef.branch)
                  .map(({ name }) => (
                    <span key={name} className="chip">
                      <Tag size={10} /> {name}
                    </span>
                  ))}
              </span>
            </button>
          </li>
        ))}
        {details.history.length < details.versions && (
          <li>
            <button type="button" onClick={onOlder}>
              Show older versions
            </button>
          </li>
        )}
      </ol>
      <div className="version">
        <div className="padded row">
          <Tabs label="Version" names={["Snapshot", "Compare"]} current={tab} onChange={setTab} />
          <span className="spacer" />
          <button type="button" className="quiet" disabled={!mayUse} onClick={tag}>
            <Tag size={14} /> Tag
          </button>
          <button type="button" className="quiet" disabled={!mayUse} onClick={branch}>
            <GitBranch size={14} /> Branch
          </button>
          <button
            type="button"
            disabled={!mayUse || version === details.version}
            onClick={() => ask({ title: `Restore version ${version}?`, text, button: "Restore", act: restore })}
          >
            <RotateCcw size={14} /> Restore
          </button>
        </div>
        {isGone ? (
          <p className="no-rows help">
            Version {version} can no longer be read or restored: a vacuum has removed its files, or its log was cleaned
            up.
          </p>
        ) : tab === "Compare" ? (
          <Comparison key={version} tableRef={tableRef} details={details} version={version} />
        ) : (
          <TableView key={version} source={sourceAt(tableRef, "read_catalog", { version })} />
        )}
      </div>
    </div>
  );
}
