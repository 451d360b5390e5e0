/** A step's file as it lies, where the user marks the table. Each change is saved in the step at once. */
import { Redo2, Undo2 } from "lucide-react";
import { useState } from "react";
import { withSettings } from "../flow/dependentSettings";
import { escapeParameters, MAIN } from "../flow/document";
import { useInspection } from "../flow/inspection";
import { useReadonly } from "../flow/limits";
import { useProblem } from "../flow/problems";
import { edit, redo, undo, useFlow } from "../flow/store";
import { onUndoKeys } from "../flow/undoKeys";
import type { Box, RawSheet } from "../generated/types";
import { FailureMessage, NoticeMessage } from "../notices/Notices";
import { closeDialog, showDialog } from "../ui/Dialog";
import { IconButton } from "../ui/IconButton";
import { Message } from "../ui/Message";
import { pluralize } from "../ui/words";
import { RawGrid } from "./RawGrid";
import { Tables } from "./Tables";
import { Tools } from "./Tools";
import { type Place, useRawSheet } from "./useRawSheet";
import "./rawsheet.css";

const COLUMNS_AT_ONCE = 50;
const MAX_NAMES = 30;

export const showLayout = (node: string): void =>
  showDialog({ title: "Mark the table in the file", body: <LayoutScreen node={node} />, size: "wide" });

function Picker({
  label,
  names,
  value,
  onChange,
}: {
  label: string;
  names: string[];
  value: string;
  onChange(name: string): void;
}) {
  return (
    <label className="row">
      {label}
      <select value={value} onChange={({ target }) => onChange(target.value)}>
        {names.map((name) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}

/** Which file and sheet are in view. With one sheet read, the one in view is the one that is read. */
function Source({ node, sheet, onView }: { node: string; sheet: RawSheet; onView(place: Place): void }) {
  const settings = useFlow(({ flow }) => flow.nodes.find(({ id }) => id === node)?.settings) ?? {};
  const readonly = useReadonly(node);
  const change = (changes: Record<string, unknown>) => edit((flow) => withSettings(flow, node, changes));
  const isStack = Array.isArray(settings.sheet) || /[*?]/.test(String(settings.sheet ?? ""));
  function show(name: string, onlyViews: boolean) {
    if (!onlyViews) change({ sheet: escapeParameters(name) });
    onView({ file: sheet.file, sheet: onlyViews ? name : null });
  }
  return (
    <div className="raw-source">
      {sheet.files.length > 1 ? (
        <Picker
          label="File"
          names={sheet.files}
          value={sheet.file}
          onChange={(file) => onView({ file, sheet: null })}
        />
      ) : (
        <b>{sheet.file}</b>
      )}
      {sheet.sheet !== null && sheet.sheets.length > 1 && (
        <>
          <Picker
            label="Sheet"
            names={sheet.sheets}
            value={sheet.sheet}
            onChange={(name) => show(name, isStack || readonly)}
          />
          <label className="check">
            <input
              type="checkbox"
              checked={isStack}
              disabled={readonly}
              onChange={({ target }) => {
                if (target.checked) change({ sheet: "*" });
                show(sheet.sheet ?? "", target.checked);
              }}
            />
            {isStack && settings.sheet !== "*" ? "Stack the chosen sheets" : "Stack all sheets"}
          </label>
        </>
      )}
      {sheet.sheet === null && (
        <label className="check">
          <input
            type="checkbox"
            checked={sheet.kind === "lines"}
            disabled={readonly || (sheet.kind === "lines" && settings.separator !== "fixed")}
            onChange={({ target }) => change({ separator: target.checked ? "fixed" : undefined })}
          />
          Fixed widths
        </label>
      )}
    </div>
  );
}

/** What the step gives with the marks as they are. */
function Result({ node }: { node: string }) {
  const state = useInspection(({ nodes }) => nodes.get(node));
  const failure = useProblem(node);
  if (failure?.node === node) return <FailureMessage failure={failure} />;
  const columns = state?.outputs[MAIN] ?? [];
  const counts = [state?.rows == null ? "" : pluralize(state.rows, "row"), pluralize(columns.length, "column")];
  return (
    <>
      <p className="choices" role="status">
        <b>{counts.filter(Boolean).join(", ")}:</b>
        {columns.slice(0, MAX_NAMES).map(({ name, type }) => (
          <span key={name} className="chip" title={type}>
            {name}
          </span>
        ))}
        {columns.length > MAX_NAMES && "…"}
      </p>
      {state?.notices
        .filter(({ level }) => level === "warning")
        .map((notice) => (
          <NoticeMessage key={notice.text} {...notice} node={node} />
        ))}
    </>
  );
}

function LayoutScreen({ node }: { node: string }) {
  const [place, setPlace] = useState<Place>({ file: null, sheet: null });
  const [picked, setPicked] = useState<Box | null>(null);
  const [columns, setColumns] = useState(COLUMNS_AT_ONCE);
  const { sheet, rows, marks, failure, refusal, isBusy, save, showMore } = useRawSheet(node, place);
  const readonly = useReadonly(node);
  const canUndo = useFlow(({ past }) => past.length > 0);
  const canRedo = useFlow(({ future }) => future.length > 0);
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it takes the keys that its controls leave
    <div className="raw-sheet" aria-busy={isBusy} onKeyDown={onUndoKeys}>
      {failure && <FailureMessage failure={{ ...failure, node }} />}
      {!failure && !sheet && <p className="help">Opening the file…</p>}
      {sheet && marks && (
        <>
          <Source node={node} sheet={sheet} onView={(chosen) => [setPlace(chosen), setPicked(null)]} />
          {!readonly && <Tables tables={sheet.tables} marks={marks} onChange={save} />}
          {!readonly && (
            <Tools
              sheet={sheet}
              rows={rows.filter((row) => row !== null)}
              marks={marks}
              picked={picked}
              onChange={save}
            />
          )}
          <RawGrid
            key={`${sheet.file} ${sheet.sheet}`}
            sheet={sheet}
            rows={rows}
            width={Math.min(sheet.width, columns)}
            marks={marks}
            picked={picked}
            onPick={setPicked}
            onChange={readonly ? null : save}
            onMore={showMore}
          />
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
          <section className="raw-result" aria-label="Result" tabIndex={0}>
            {refusal && <Message level="error" text={refusal} />}
            <Result node={node} />
          </section>
        </>
      )}
      <footer>
        <IconButton icon={Undo2} label="Undo" disabled={!canUndo} onClick={undo} />
        <IconButton icon={Redo2} label="Redo" disabled={!canRedo} onClick={redo} />
        <button type="button" className="quiet" disabled={readonly || !sheet} onClick={() => save(null)}>
          Find it automatically
        </button>
        {sheet?.kind === "cells" && sheet.width > columns && (
          <button type="button" className="quiet" onClick={() => setColumns(columns + COLUMNS_AT_ONCE)}>
            Show more columns
          </button>
        )}
        <span className="spacer" />
        <button type="button" className="primary" onClick={closeDialog}>
          Done
        </button>
      </footer>
    </div>
  );
}
