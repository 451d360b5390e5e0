/** The actions on whole columns, whatever they hold. */
import { Columns3, CopyPlus, MoveHorizontal, Pencil, Shapes, Trash2 } from "lucide-react";
import { COLUMN_TYPES } from "../../generated/declarations";
import type { Action, Entries, Target } from "./types";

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

export function columnActions(target: Target): Entries {
  const { columns, all } = target;
  const [noun, these] = columns.length > 1 ? ["columns", "these columns"] : ["column", "this column"];
  const [positions, hasOthers] = [positionsOf(target), columns.length < all.length];
  const mayBeDates = columns.every(({ type }) => type === "String" || type.includes("Int"));
  return [
    RENAME,
    {
      label: "Change type",
      icon: Shapes,
      actions: [
        mayBeDates && {
          label: "Date, from a format…",
          title: "Text to date",
          type: "text_to_date",
          name: "text_to_date",
          fields: ["format", "bad_values"],
        },
        "line",
        ...COLUMN_TYPES.filter((type) => columns.some((column) => column.type !== type)).map(
          (type): Action => ({
            label: type,
            title: `Change type to ${type}`,
            type: "select",
            name: "change_type",
            option: type,
            fields: ["bad_values"],
          }),
        ),
      ],
    },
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
