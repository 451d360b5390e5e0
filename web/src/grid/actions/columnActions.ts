/** The actions on whole columns, whatever they hold. */

import { Columns3, CopyPlus, MoveHorizontal, Pencil, Shapes, Trash2 } from "lucide-react";
import { COLUMN_TYPES } from "../../generated/declarations";
import { typeIcon } from "../../ui/ColumnType";
import { typeLabel } from "../../ui/typeNames";
import { displayFormat } from "./displayFormat";
import type { Action, Entries, Submenu, Target } from "./types";

export const RENAME: Action = { label: "Rename…", icon: Pencil, type: "select", name: "rename", fields: [] };
export const REMOVE_COLUMNS: Action = { label: "Remove", icon: Trash2, type: "select", name: "remove_columns" };

const positionsOf = ({ columns, all }: Target) => columns.map((column) => all.indexOf(column));

/** Puts the columns before the one at `place`. It is false if they are there already. */
export function moveBefore(place: number, target: Target, label: string): Action | false {
  const positions = positionsOf(target);
  const [first, end] = [Math.min(...positions), Math.max(...positions) + 1];
  const within = Math.max(0, Math.min(place, target.all.length));
  const stays = end - first === positions.length && within >= first && within <= end;
  return !stays && { label, title: "Move", type: "select", name: "move", option: String(within) };
}

function changeType({ columns }: Target): Submenu {
  const isText = columns.every(({ type }) => type === "String");
  const detect = { type: "detect_types", name: "detect_types" } as const;
  const fields = ["types", "null_values"];
  function changeTo(option: string): Action {
    const label = typeLabel(option);
    const named = { label, icon: typeIcon(option), title: `Change type to ${label}`, option };
    // A date can be written in many ways, and a number such as 20260131 is no count of days.
    const isWritten = columns.every(({ type, numeric }) => type === "String" || (numeric && option !== "Time"));
    return isWritten && /^(Date|Time)/.test(option)
      ? { ...named, ...detect, fields }
      : { ...named, type: "select", name: "change_type", fields: ["bad_values", ...fields] };
  }
  const others = COLUMN_TYPES.filter((type) => columns.some((column) => column.type !== type));
  return {
    label: "Change type",
    icon: Shapes,
    actions: [
      isText && { ...detect, fields, label: "Detect from the text…", title: "Detect types" },
      "line",
      ...others.map(changeTo),
    ],
  };
}

export function columnActions(target: Target): Entries {
  const { columns, all } = target;
  const [noun, these] = columns.length > 1 ? ["columns", "these columns"] : ["column", "this column"];
  const [positions, hasOthers] = [positionsOf(target), columns.length < all.length];
  return [
    RENAME,
    changeType(target),
    displayFormat(target),
    { label: `Duplicate ${noun}`, icon: CopyPlus, type: "formula", name: "duplicate" },
    {
      label: "Move",
      icon: MoveHorizontal,
      actions: [
        moveBefore(Math.min(...positions) - 1, target, "Left"),
        moveBefore(Math.max(...positions) + 2, target, "Right"),
        moveBefore(0, target, "To the start"),
        moveBefore(all.length, target, "To the end"),
      ],
    },
    hasOthers && { ...REMOVE_COLUMNS, label: `Remove ${noun}` },
    hasOthers && { label: `Keep only ${these}`, icon: Columns3, type: "select", name: "keep_columns" },
  ];
}
