/** Finds steps, notes and columns in the open flow. */
import { chosenSettings, MAIN, portsOf } from "../../flow/document";
import { groupOf } from "../../flow/groups";
import { stepLabel, typeTitle } from "../../flow/labels";
import { inReadingOrder } from "../../flow/order";
import type { FlowDocument, FlowNode, NodeState } from "../../generated/types";

export interface Found {
  section: "Steps" | "Columns" | "In settings" | "Notes";
  /** The step or the note to go to. */
  id: string;
  title: string;
  detail: string;
  column?: string;
}

type States = Map<string, Pick<NodeState, "caption" | "outputs">>;

/** Without letter case, accents or the marks between words, so that "unit price" finds "Unit_Price". */
const plain = (text: string) =>
  text
    .normalize("NFD")
    .replaceAll(/\p{M}/gu, "")
    .toLowerCase()
    .replaceAll(/[\s_]+/g, " ")
    .trim();

const joined = (...parts: Array<string | undefined>) => parts.filter(Boolean).join(" · ");

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return value.split("\n");
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/** The columns that a step gives and none of its inputs has. */
function newColumns(node: FlowNode, states: States): string[] {
  const given = portsOf(node).flatMap((port) => (port && states.get(port.node)?.outputs[port.output]) ?? []);
  const known = new Set(given.map(({ name }) => name));
  return (states.get(node.id)?.outputs[MAIN] ?? []).map(({ name }) => name).filter((name) => !known.has(name));
}

/** With nothing typed, it lists all the steps. Within a section, a whole name comes before a part of one. */
export function searchFlow(query: string, flow: FlowDocument, states: States): Found[] {
  const [wanted, steps] = [plain(query), inReadingOrder(flow)];
  const words = wanted.split(" ");
  const matches = (text: string) => words.every((word) => plain(text).includes(word));
  function rank({ title, detail }: Found): number {
    if (matches(title)) return plain(title) === wanted ? 0 : 1;
    return plain(detail).startsWith(wanted) ? 2 : 3;
  }
  const ranked = (found: Found[]) => found.sort((a, b) => rank(a) - rank(b));

  const named = steps.flatMap((node): Found[] => {
    const { id, type, name, description } = node;
    const [title, group] = [stepLabel(flow, id), groupOf(flow, node)];
    const detail = joined(description || states.get(id)?.caption, name && typeTitle(type), group && `in ${group.name}`);
    return matches(`${title} ${detail}`) ? [{ section: "Steps", id, title, detail }] : [];
  });
  if (wanted === "") return named;

  const columns = steps.flatMap((node) => {
    const detail = `From ${stepLabel(flow, node.id)}`;
    return newColumns(node, states)
      .filter(matches)
      .map((column): Found => ({ section: "Columns", id: node.id, title: column, detail, column }));
  });
  const inSettings = steps.flatMap((node): Found[] => {
    const detail = textsIn(Object.fromEntries(chosenSettings(node))).find(matches);
    const isListed = named.some(({ id }) => id === node.id);
    return detail && !isListed
      ? [{ section: "In settings", id: node.id, title: stepLabel(flow, node.id), detail }]
      : [];
  });
  const notes = (flow.notes ?? []).flatMap(({ id, text = "" }): Found[] =>
    matches(text) ? [{ section: "Notes", id, title: text, detail: "" }] : [],
  );
  // Enter takes the first one, so the section with the closest name leads.
  const lead = (found: Found[]) => (found[0] ? rank(found[0]) : 0);
  return [...[ranked(named), ranked(columns)].sort((a, b) => lead(a) - lead(b)).flat(), ...inSettings, ...notes];
}
