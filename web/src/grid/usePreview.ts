/** A result, fetched a block of cells at a time as the grid asks for it. */
import { useCallback, useEffect, useRef, useState } from "react";
import { failureOf } from "../base/errors";
import { engine } from "../engine/engine";
import { inspectWith, useInspection } from "../flow/inspection";
import { requestFor, type Source } from "../flow/pendingStep";
import { reportFailure } from "../flow/problems";
import type { ColumnInfo, Failure, Preview, View } from "../generated/types";

const BLOCK = { rows: 200, columns: 40 };
const MAX_BLOCKS = 200;
const PAUSE_MS = 200;

let typedAt = -Infinity;
addEventListener(
  "beforeinput",
  () => {
    typedAt = performance.now();
  },
  true,
);

// What was stopped must not start again by itself, as it would when a late inspection puts another table in view.
let stopped: { generation: number; failure: Failure } | undefined;
const resume = () => {
  stopped = undefined;
};
for (const type of ["pointerdown", "keydown"]) addEventListener(type, resume, true);

export interface Result {
  columns: ColumnInfo[];
  height: number;
  basis: Preview["basis"];
  blocks: Map<string, Array<Array<string | null>>>;
}

export interface Cell {
  row: number;
  column: number;
}

const blockOf = ({ row, column }: Cell) => `${row - (row % BLOCK.rows)} ${column - (column % BLOCK.columns)}`;

/** Undefined until the cell's block has arrived. */
export function textAt({ blocks }: Result, cell: Cell): string | null | undefined {
  return blocks.get(blockOf(cell))?.[cell.row % BLOCK.rows]?.[cell.column % BLOCK.columns];
}

interface Shown {
  requestKey: string;
  result?: Result;
  failure?: Failure;
}

/** With no source it shows nothing. The notices of a step that `isPending` are left for later. */
export function usePreview(source: Source | null, view: View, isPending = false) {
  const generation = useInspection((state) => state.generation);
  const requestKey = JSON.stringify([generation, source, view]);
  const [shown, setShown] = useState<Shown | null>(null);
  const pending = useRef(new Map<string, AbortController>());

  // biome-ignore lint/correctness/useExhaustiveDependencies: `requestKey` stands for the source and the view
  const load = useCallback(
    async (block: string, may_be_provisional = false): Promise<void> => {
      if (!source) return;
      const request = new AbortController();
      pending.current.set(block, request);
      const [offset = 0, first_column] = block.split(" ").map(Number);
      const area = { offset, limit: BLOCK.rows, first_column, width: BLOCK.columns };
      try {
        const with_states = block === "0 0" && !source.flow;
        const preview = engine.call(
          "preview",
          { ...requestFor(source), view, area, may_be_provisional, with_states, with_notices: !isPending },
          request.signal,
        );
        if (with_states) inspectWith(preview);
        const { value } = await preview;
        if (request.signal.aborted) return;
        pending.current.delete(block);
        setShown((before) => {
          const earlier =
            before?.requestKey === requestKey && before.result?.basis === value.basis
              ? [...(before.result?.blocks ?? [])]
              : [];
          // The first rows stay, since the columns' widths come from them.
          const blocks = new Map(
            earlier.filter(([key], index) => key.startsWith("0 ") || index > earlier.length - MAX_BLOCKS),
          );
          return {
            requestKey,
            result: {
              columns: value.columns,
              height: value.height,
              basis: value.basis,
              blocks: blocks.set(block, value.rows),
            },
          };
        });
        if (block === "0 0" && value.basis === "provisional") return await load(block);
      } catch (error) {
        if (failureOf(error).code === "stopped") stopped = { generation, failure: failureOf(error) };
        if (request.signal.aborted) return;
        setShown({ requestKey, failure: failureOf(error) });
        if (!source.flow) reportFailure(failureOf(error));
      }
    },
    [requestKey],
  );

  // biome-ignore lint/correctness/useExhaustiveDependencies: `load` changes whenever the request does
  useEffect(() => {
    if (!source) return setShown(null);
    if (stopped?.generation === generation) return setShown({ requestKey, failure: stopped.failure });
    // Wait only for a pause in typing. A click or a new file shows at once.
    const timer = setTimeout(() => load("0 0", true), typedAt + PAUSE_MS - performance.now());
    return () => {
      clearTimeout(timer);
      for (const request of pending.current.values()) request.abort();
      pending.current.clear();
    };
  }, [load]);

  const isCurrent = shown?.requestKey === requestKey;
  const blocks = shown?.result?.blocks;
  const isHuge = shown?.result?.basis === "huge";
  const showCells = useCallback(
    (rows: number[], columns: number[]) => {
      if (!isCurrent) return;
      const wanted = new Set(rows.flatMap((row) => columns.map((column) => blockOf({ row, column }))));
      for (const [block, request] of pending.current) {
        if (wanted.has(block)) continue;
        request.abort();
        pending.current.delete(block);
      }
      for (const block of wanted) if (!pending.current.has(block) && !blocks?.has(block)) void load(block, isHuge);
    },
    [isCurrent, isHuge, blocks, load],
  );

  function retry() {
    setShown(null);
    void load("0 0");
  }
  function readAll() {
    setShown((before) => before && { ...before, result: before.result && { ...before.result, basis: "provisional" } });
    void load("0 0");
  }
  return { ...shown, readAll, isCurrent, showCells, retry };
}
