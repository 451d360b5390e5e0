/** A cursor and the table that it fills must come from the same side, or the next run skips or repeats rows. */

import { engine } from "../engine/engine";
import type { BackupItem, RestoreRequest } from "../generated/types";
import type { SavedFlow } from "../storage/flows";

export interface Filling {
  cursor: BackupItem;
  table: BackupItem;
}

/** Among the items that are not the same on both sides, by the flows of both. */
export async function fillingsOf(items: BackupItem[], flows: SavedFlow[]): Promise<Filling[]> {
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

export function outOfStep(fillings: Filling[], choices: NonNullable<RestoreRequest["choices"]>): string[] {
  const isFromBackup = ({ state, key }: BackupItem) => state === "added" || choices[key] === "backup";
  const side = (item: BackupItem) => (isFromBackup(item) ? "the backup's" : "yours");
  return fillings
    .filter(({ cursor, table }) => isFromBackup(cursor) !== isFromBackup(table))
    .map(
      ({ cursor, table }) =>
        `The cursor ${cursor.name} fills the table ${table.name}. With ${side(cursor)} for the cursor and ${side(table)} for the table, the next run may skip or repeat rows.`,
    );
}
