/**
 * A cursor and the table that it loads must both be restored or both be kept. Otherwise the next run skips or repeats
 * rows.
 */

import { engine } from "../engine/engine";
import type { BackupItem, RestoreRequest } from "../generated/types";
import type { SavedFlow } from "../storage/flows";

export interface CursorTablePair {
  cursor: BackupItem;
  table: BackupItem;
}

/** Finds the pairs of cursor and table that one flow writes, among the items that differ from the backup. */
export async function cursorTablePairs(items: BackupItem[], flows: SavedFlow[]): Promise<CursorTablePair[]> {
  const changed = (kind: string) => items.filter((item) => item.kind === kind && item.state !== "same");
  const pairs = changed("cursor").flatMap((cursor) => changed("table").map((table) => ({ cursor, table })));
  if (pairs.length === 0) return [];
  const byPlace = Object.fromEntries(flows.map(({ flow }, place) => [place, flow]));
  const { users } = (await engine.call("usage", { flows: byPlace })).value;
  const written = users.map(({ references }) =>
    references.filter(({ access, table }) => access === "write" && !table).map(({ kind, name }) => `${kind} ${name}`),
  );
  return pairs.filter(({ cursor, table }) =>
    written.some((keys) => keys.includes(cursor.key) && keys.includes(table.key)),
  );
}

export function cursorMismatchWarnings(
  cursorTables: CursorTablePair[],
  choices: NonNullable<RestoreRequest["choices"]>,
): string[] {
  const isFromBackup = ({ state, key }: BackupItem) => state === "added" || choices[key] === "backup";
  const side = (item: BackupItem) => (isFromBackup(item) ? "the backup's" : "yours");
  return cursorTables
    .filter(({ cursor, table }) => isFromBackup(cursor) !== isFromBackup(table))
    .map(
      ({ cursor, table }) =>
        `The cursor ${cursor.name} loads the table ${table.name}. With ${side(cursor)} for the cursor and ${side(table)} for the table, the next run may skip or repeat rows.`,
    );
}
