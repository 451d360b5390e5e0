/** The column that is selected in the grid, whose steps the canvas points out. */
import { useEffect } from "react";
import { create } from "zustand";
import type { Port } from "../generated/types";
import { MAIN } from "./document";

export interface TracedColumn extends Required<Port> {
  column: string;
}

export const useTracedColumn = create<{ traced: TracedColumn | null }>(() => ({ traced: null }));

/** A column that the user has searched for. The table of its step selects it, and then clears this. */
export const useFoundColumn = create<{ node: string; column: string } | null>(() => null);

/** Traces a column of the open flow for as long as the calling component has it selected. */
export function useColumnTrace(source: Port | null, column: string | null): void {
  const [node, output] = [source?.node, source?.output ?? MAIN];
  useEffect(() => {
    if (node === undefined || column === null) return;
    useTracedColumn.setState({ traced: { node, output, column } });
    return () => useTracedColumn.setState({ traced: null });
  }, [node, output, column]);
}
