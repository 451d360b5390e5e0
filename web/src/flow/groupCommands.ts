/** What the user can do with groups. */
import { newId } from "../base/ids";
import { ask } from "../ui/Dialog";
import { freeName } from "../ui/words";
import { changeGroup, withFolded, withGroup, withoutGroup } from "./groups";
import { useLimits } from "./limits";
import { amend, edit, isRefused, select, useFlow } from "./store";

const stepsIn = (id: string) => useFlow.getState().flow.nodes.filter(({ group }) => group === id);

/** Asks for a name, and puts the selected steps in a new group. */
export function askToGroup(): void {
  const { flow, selection } = useFlow.getState();
  const steps = flow.nodes.filter(({ id }) => selection.includes(id));
  if (steps.length === 0 || isRefused()) return;
  function group(name: string) {
    // The steps of a folded group need their room back before they can be seen in another.
    const left = new Set(steps.flatMap((step) => step.group ?? []));
    const open = (current: typeof flow) => [...left].reduce((each, id) => withFolded(each, id, false), current);
    edit((current) => withGroup(open(current), selection, { id: newId().slice(0, 8), name }));
  }
  const value = freeName("Group", flow.groups?.map(({ name = "" }) => name) ?? []);
  ask({ title: "New group", field: { label: "Name", value }, button: "Group", act: group });
}

export function askToRenameGroup(id: string): void {
  const value = useFlow.getState().flow.groups?.find((group) => group.id === id)?.name;
  const act = (name: string) => edit((flow) => changeGroup(flow, id, { name }));
  ask({ title: "Rename the group", field: { label: "Name", value }, button: "Save", act });
}

export const ungroup = (id: string): boolean => edit((flow) => withoutGroup(flow, id));

/** Folding is saved with the flow. It is a way of looking at it, so it is no undo step, and a read-only page allows it. */
export function setFolded(id: string, folded: boolean): void {
  const { selection } = useFlow.getState();
  // A selected step would open its group again.
  if (folded && stepsIn(id).some((step) => selection.includes(step.id))) select();
  if (!useLimits.getState().readonly) useFlow.setState({ isTouched: true });
  amend((flow) => withFolded(flow, id, folded));
}

export function setAllFolded(folded: boolean): void {
  for (const { id } of useFlow.getState().flow.groups ?? []) setFolded(id, folded);
}

export const selectGroup = (id: string): void => select(...stepsIn(id).map((step) => step.id));
