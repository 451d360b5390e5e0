import type { LucideIcon } from "lucide-react";
import type { ComponentType } from "react";
import type { PanelProps } from "../../flow/pendingStep";
import type { ActionRequest, ColumnInfo, DisplayFormat, View } from "../../generated/types";
import type { MenuItem } from "../../ui/Menu";

/** What the user pointed at. */
export interface Target {
  columns: ColumnInfo[];
  all: ColumnInfo[];
  /** The selected rows, by their position in the view. */
  rows?: { view: View; offset: number; limit: number };
  /** The text of the selected cell, if only cells of one column are selected. */
  value?: string | null;
  /** Where a display format can be set: the step, the first column's present format, and one of its values. */
  display?: { node: string; format?: DisplayFormat; example?: string | null };
}

/** An action has a `name`, by which the engine makes its step, or else a `Panel` that makes it. */
export interface Action {
  label: string;
  /** Its heading while it is previewed, if its label says too little without its submenu. */
  title?: string;
  icon?: LucideIcon;
  /** The type of its step, which an embedding page may forbid. Without one, it is offered for any table. */
  type?: string;
  name?: ActionRequest["action"];
  option?: string;
  /** The settings that its form shows. */
  fields?: string[];
  Panel?: ComponentType<PanelProps>;
  /** For what the user has seen already, as with a drag, or what changes no rows, as with a chart. */
  appliesAtOnce?: boolean;
}

export interface Submenu {
  label: string;
  icon: LucideIcon;
  actions: Entries;
}

/** A plain item makes no step. What does not fit the target is false. */
export type Entries = Array<Action | Submenu | MenuItem | "line" | false>;
