/** A node's result, fetched a page at a time as the grid asks for it. */
import { useCallback, useEffect, useRef, useState } from "react";
import { engine } from "../engine/engine";
import { failureOf } from "../engine/errors";
import { inspectSoon, useInspection } from "../flow/inspection";
import { reportFailure } from "../flow/problems";
import { useFlow } from "../flow/store";
import type { ColumnInfo, Failure } from "../generated/types";

export const PAGE_ROWS = 200;
const PAUSE_MS = 200;

export type Row = Array<string | null>;

export interface Result {
  columns: ColumnInfo[];
  height: number;
  pages: Map<number, Row[]>;
}

interface Shown {
  generation: number;
  result?: Result;
  failure?: Failure;
}

export function usePreview(node: string, output: string) {
  const generation = useInspection((state) => state.generation);
  const [shown, setShown] = useState<Shown | null>(null);
  const asked = useRef(new Map<number, AbortController>());

  const load = useCallback(
    async (page: number) => {
      const request = new AbortController();
      asked.current.set(page, request);
      const window = { node, output, offset: page * PAGE_ROWS, limit: PAGE_ROWS };
      try {
        const { value } = await engine.call("preview", { flow: useFlow.getState().flow, ...window }, request.signal);
        if (request.signal.aborted) return;
        setShown((before) => {
          const pages = new Map(before?.generation === generation ? before.result?.pages : []).set(page, value.rows);
          return { generation, result: { columns: value.columns, height: value.height, pages } };
        });
        if (page === 0) inspectSoon();
      } catch (error) {
        if (request.signal.aborted) return;
        setShown({ generation, failure: failureOf(error) });
        reportFailure(failureOf(error));
      }
    },
    [node, output, generation],
  );

  const opened = useRef(false);
  useEffect(() => {
    // The first look is at once; after an edit, wait for the typing to pause.
    const timer = setTimeout(() => load(0), opened.current ? PAUSE_MS : 0);
    opened.current = true;
    return () => {
      clearTimeout(timer);
      for (const request of asked.current.values()) request.abort();
      asked.current.clear();
    };
  }, [load]);

  const isCurrent = shown?.generation === generation;
  const pages = shown?.result?.pages;
  const showRows = useCallback(
    (first: number, last: number) => {
      if (!isCurrent) return;
      const wanted = new Set([Math.floor(first / PAGE_ROWS), Math.floor(last / PAGE_ROWS)]);
      for (const [page, request] of asked.current) {
        if (wanted.has(page) || pages?.has(page)) continue;
        request.abort();
        asked.current.delete(page);
      }
      for (const page of wanted) if (!asked.current.has(page)) void load(page);
    },
    [isCurrent, pages, load],
  );

  function retry() {
    setShown(null);
    asked.current.clear();
    void load(0);
  }
  return { ...shown, isCurrent, showRows, retry };
}
