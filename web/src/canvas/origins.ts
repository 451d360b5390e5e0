/** The steps that made the column which is selected in the grid. */
import { useEffect } from "react";
import { create } from "zustand";
import { useAnswer } from "../engine/useAnswer";
import { useTracedColumn } from "../flow/columnTrace";
import { useInspection } from "../flow/inspection";
import { useFlow } from "../flow/store";
import type { ColumnOrigin } from "../generated/types";

export const useOrigins = create<{ origins: ColumnOrigin[] }>(() => ({ origins: [] }));

/** Keeps `useOrigins` current, and returns the column that it is about. */
export function useOriginsOfSelectedColumn(): string | undefined {
  const { traced } = useTracedColumn();
  const generation = useInspection((state) => state.generation);
  const request = traced && (() => ({ flow: useFlow.getState().flow, ...traced }));
  const { value, isCurrent } = useAnswer("column_origins", [traced, generation], request);
  const origins = isCurrent ? value?.origins : undefined;
  useEffect(() => useOrigins.setState({ origins: origins ?? [] }), [origins]);
  return traced?.column;
}
