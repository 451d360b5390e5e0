import { fromCSVStream, op } from "arquero";
import { chosenFile, timeEach } from "../timing";

interface Question {
  least: number;
  key: string;
  joins: boolean;
}

/** It cannot skip a column, but it can leave those that are not needed as text. */
function read(name: string) {
  const text = chosenFile(name).stream().pipeThrough(new TextDecoderStream());
  return fromCSVStream(text, { autoType: false, parse: { quantity: Number, amount: Number } });
}

export function run(questions: Question[]) {
  return timeEach(questions, async ({ least, key, joins }) => {
    const kept = (await read("orders")).filter(`d => d.quantity > ${least}`);
    const rows = joins ? kept.select("customer", "amount").join(await read("customers"), "customer") : kept;
    return rows
      .groupby(key)
      .rollup({ rows: op.count(), amount: op.sum("amount") })
      .orderby(key)
      .objects();
  });
}
