/** Loads the first and the last rows of a step's file, and saves the user's marks as the step's settings. */
import { useRef, useState } from "react";
import { failureOf } from "../base/errors";
import { engine } from "../engine/engine";
import { useAnswer } from "../engine/useAnswer";
import { changeNode } from "../flow/document";
import { edit, useFlow } from "../flow/store";
import type { RawRow } from "../generated/types";
import { type Marks, roleOf } from "./marks";

const [FIRST_ROWS, MORE_ROWS, LAST_ROWS] = [100, 200, 30];

export interface Place {
  file: string | null;
  sheet: string | null;
}

export function useRawSheet(node: string, place: Place) {
  const settings = useFlow(({ flow }) => flow.nodes.find(({ id }) => id === node)?.settings);
  const [limit, setLimit] = useState(FIRST_ROWS);
  const key = [{ ...settings, seen: null }, place];
  const request = () => ({ flow: useFlow.getState().flow, node, ...place });
  const first = useAnswer("raw_sheet", [key, limit], () => ({ ...request(), offset: 0, limit }));
  const sheet = first.value;
  const next = (sheet?.rows.at(-1)?.index ?? -1) + 1;
  const offset = Math.max(next, (sheet?.height ?? 0) - LAST_ROWS);
  const hasMore = sheet !== undefined && next < sheet.height;
  const last = useAnswer(
    "raw_sheet",
    [key, offset],
    hasMore ? () => ({ ...request(), offset, limit: LAST_ROWS }) : null,
  );
  const isSameSheet = hasMore && last.value?.file === sheet.file && last.value.sheet === sheet.sheet;
  const lastRows = isSameSheet ? (last.value?.rows.filter(({ index }) => index >= next) ?? []) : [];

  // What the user has just marked is shown until the engine has read the file that way.
  const [draft, setDraft] = useState<{ marks: Marks; isSaved: boolean }>();
  const [refusal, setRefusal] = useState("");
  const latest = useRef<AbortController>(null);
  if (draft?.isSaved && first.isCurrent) setDraft(undefined);

  async function save(marks: Marks | null) {
    latest.current?.abort();
    latest.current = new AbortController();
    const { signal } = latest.current;
    setDraft(marks ? { marks, isSaved: false } : undefined);
    setRefusal("");
    try {
      const { value } = await engine.call("layout_settings", { ...request(), selection: marks }, signal);
      if (signal.aborted) return;
      edit((flow) => changeNode(flow, node, () => ({ settings: value.settings })));
      setDraft(marks ? { marks, isSaved: true } : undefined);
    } catch (error) {
      if (signal.aborted) return;
      setRefusal(failureOf(error).message);
      setDraft(undefined);
    }
  }

  const isDrawn = draft && draft.marks.table === null && !draft.marks.stack;
  const marked = (row: RawRow) => (isDrawn ? { ...row, role: roleOf(row, draft.marks) } : row);
  const gap = hasMore && lastRows[0]?.index !== next ? [null] : [];
  return {
    sheet,
    rows: [...(sheet?.rows ?? []).map(marked), ...gap, ...lastRows.map(marked)],
    marks: draft?.marks ?? (sheet?.selection as Marks | undefined),
    failure: first.failure,
    refusal,
    isBusy: !first.isCurrent || draft !== undefined,
    save,
    showMore: () => setLimit(limit + MORE_ROWS),
  };
}
