/** Changes a step's settings, and activates or deactivates the settings that depend on them. */
import type { Change, Choice, FieldSpec, FlowDocument, FlowNode } from "../generated/types";
import { escapeParameters, setSetting, specOf } from "./document";

type Values = Map<string, unknown>;

/** An empty setting is detected automatically, and may get any value, so it deactivates nothing. */
function isSwitchedOff({ when }: FieldSpec, fields: FieldSpec[], active: Values): boolean {
  return Object.entries(when).some(([key, allowed]) => {
    const chosen = active.get(key) ?? fields.find((field) => field.key === key)?.initial;
    return chosen != null && !allowed.includes(chosen);
  });
}

/** Moves the settings that depend on `key` between `active` and `inactive`. Others may depend on them in turn. */
function updateDependentSettings(key: string, fields: FieldSpec[], active: Values, inactive: Values): void {
  for (const field of fields.filter(({ when }) => Object.hasOwn(when, key))) {
    const [from, to] = isSwitchedOff(field, fields, active) ? [active, inactive] : [inactive, active];
    if (!from.has(field.key)) continue;
    to.set(field.key, from.get(field.key));
    from.delete(field.key);
    updateDependentSettings(field.key, fields, active, inactive);
  }
}

/** A setting that a change hides is moved to `inactive`, where it has no effect, until it is shown again. */
export function withSettings(flow: FlowDocument, id: string, changes: Record<string, unknown>): FlowDocument {
  function changed({ inactive: setAside, ...node }: FlowNode): FlowNode {
    const active: Values = new Map(Object.entries(node.settings ?? {}));
    const inactive: Values = new Map(Object.entries(setAside ?? {}));
    for (const [key, value] of Object.entries(changes)) {
      if (value === undefined) active.delete(key);
      else active.set(key, value);
      inactive.delete(key);
      updateDependentSettings(key, specOf(node.type)?.fields ?? [], active, inactive);
    }
    const settings = Object.fromEntries(active);
    return inactive.size > 0 ? { ...node, settings, inactive: Object.fromEntries(inactive) } : { ...node, settings };
  }
  return { ...flow, nodes: flow.nodes.map((node) => (node.id === id ? changed(node) : node)) };
}

function escapeDeep(value: unknown): unknown {
  if (typeof value === "string") return escapeParameters(value);
  if (Array.isArray(value)) return value.map(escapeDeep);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, escapeDeep(each)]));
}

/** A choice's value comes from data, such as a sheet's name, so nothing in it is a parameter. */
function withChange(flow: FlowDocument, id: string, { path, value }: Change): FlowDocument {
  const fields = specOf(flow.nodes.find((node) => node.id === id)?.type ?? "")?.fields;
  const text = fields?.find(({ key }) => key === path[0])?.verbatim ? value : escapeDeep(value);
  return path.length === 1 ? withSettings(flow, id, { [String(path[0])]: text }) : setSetting(flow, id, path, text);
}

export const withChoice = (flow: FlowDocument, id: string, choice: Choice): FlowDocument =>
  [choice, ...choice.also].reduce((changed, change) => withChange(changed, id, change), flow);
