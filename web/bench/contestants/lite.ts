import type * as Embed from "../../src/embed/embed";
import { chosenFiles, timeEach } from "../timing";

export async function run(flows: object[]) {
  const url = "/lite/embed.js";
  const { embed }: typeof Embed = await import(/* @vite-ignore */ url);
  const engine = await embed(document.getElementById("lite") as Element);
  return timeEach(flows, async (flow, index) => {
    for (const file of index === 0 ? chosenFiles() : []) await engine.addFile(file.name, file);
    await engine.loadFlow(flow);
    return (await engine.run()).outputs.result?.toRows() ?? [];
  });
}
