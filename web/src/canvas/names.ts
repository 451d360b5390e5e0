/** The dialogs that name a step or a group. */
import { changeNode } from "../flow/document";
import { stepLabel } from "../flow/labels";
import { edit, useFlow } from "../flow/store";
import { ask } from "../ui/Dialog";

export function askToNameStep(id: string): void {
  const { flow } = useFlow.getState();
  ask({
    title: `Name “${stepLabel(flow, id)}”`,
    field: { label: "Name", value: flow.nodes.find((node) => node.id === id)?.name, optional: true },
    button: "Save",
    act: (name) => edit((current) => changeNode(current, id, () => ({ name: name || undefined }))),
  });
}
