/** Counts the values of each column and sums one, with all that a reader of values can do without turned off. */
import { type CellObject, read } from "xlsx";
import { chosenFile, timeEach } from "../timing";

const options = { dense: true, cellText: false, cellHTML: false, cellFormula: false };

export function run(summedColumns: string[]) {
  return timeEach(summedColumns, async (summed) => {
    const { Sheets } = read(await chosenFile().arrayBuffer(), options);
    const [header = [], ...rows] = Object.values(Sheets)[0] as Array<Array<CellObject | undefined>>;
    const counts = header.map((_, index) => rows.reduce((count, row) => count + Number(row[index] !== undefined), 0));
    const index = header.findIndex((cell) => cell?.v === summed);
    return [[...counts, rows.reduce((sum, row) => sum + Number(row[index]?.v), 0)]];
  });
}
