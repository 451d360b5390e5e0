/** It has no queries, so a plain loop groups the three columns, which are never turned into rows. */
import { asyncBufferFromBlob, parquetScan } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { chosenFile, timeEach } from "../timing";

const columns = ["region", "quantity", "amount"];
type Columns = [string[], bigint[], number[]];
type Groups = Map<string, { region: string; rows: number; amount: number }>;

function add(groups: Groups, [regions, quantities, amounts]: Columns, least: bigint): void {
  for (let row = 0; row < regions.length; row++) {
    if ((quantities[row] as bigint) <= least) continue;
    const region = regions[row] as string;
    let group = groups.get(region);
    if (!group) {
      group = { region, rows: 0, amount: 0 };
      groups.set(region, group);
    }
    group.rows++;
    group.amount += amounts[row] as number;
  }
}

export function run(leastQuantities: number[]) {
  return timeEach(leastQuantities, async (least) => {
    const scan = await parquetScan({ file: asyncBufferFromBlob(chosenFile()), columns, compressors });
    const groups: Groups = new Map();
    for (const range of scan.ranges) {
      const values = await Promise.all(columns.map((column) => scan.readColumn({ column, ...range })));
      add(groups, values as Columns, BigInt(least));
    }
    return [...groups.values()].sort((one, other) => (one.region < other.region ? -1 : 1));
  });
}
