/** Decides whether an edit keeps the steps that a host has locked. */
import type { FlowDocument, FlowNode, Port } from "../generated/types";
import { firstSlot, MAIN, portsOf, specOf } from "./document";
import { stepLabel } from "./labels";
import { isSame } from "./merge";
import { hasSameSettings } from "./stepEdits";

type Steps = Map<string, FlowNode>;

/**
 * Where a wire's rows come from: the side outputs that they pass, and last the locked step or the source that gives
 * them. Other steps may come and go on the way. It is null if the wire leads back to nothing.
 */
function originOf(wire: Required<Port> | null, steps: Steps, locked: ReadonlySet<string>): Port[] | null {
  const origin: Port[] = [];
  // The bound is for a flow file with a circle in it.
  for (let port = wire, passed = 0; port && passed < steps.size; passed++) {
    const step = steps.get(port.node) as FlowNode;
    const spec = specOf(step.type);
    const slot = spec && firstSlot(spec);
    const isSource = slot === undefined || ((spec?.variadic || spec?.optional) && !portsOf(step)[slot]);
    if (isSource || locked.has(step.id)) return [...origin, port];
    if (port.output !== MAIN) origin.push(port);
    port = portsOf(step)[slot] ?? null;
  }
  return null;
}

const ownFields = ({ type, name, description, cache, inactive }: FlowNode) => [
  type,
  name ?? "",
  description ?? "",
  cache ?? false,
  inactive ?? {},
];

/** Why a lock forbids the edit, or undefined if none does. A locked step can still be moved and grouped. */
export function reasonLocked(before: FlowDocument, after: FlowDocument, locked: ReadonlySet<string>) {
  if (locked.size === 0) return undefined;
  const [old, now] = [before, after].map(({ nodes }) => new Map(nodes.map((node) => [node.id, node]))) as [
    Steps,
    Steps,
  ];
  const guarded = before.nodes.filter(({ id }) => locked.has(id));
  const because = ({ id }: FlowNode, rule: string) => `“${stepLabel(before, id)}” is locked, so ${rule}.`;
  for (const step of guarded) {
    const kept = now.get(step.id);
    if (!kept) return because(step, "it cannot be removed");
    if (!hasSameSettings(step, kept) || !isSame(ownFields(step), ownFields(kept)))
      return because(step, "it cannot be changed");
  }
  for (const step of guarded) {
    const [was, is] = [portsOf(step), portsOf(now.get(step.id) as FlowNode)];
    // A wire that already leads to nothing may be mended.
    const keepsOrigin = (port: Required<Port> | null, slot: number) => {
      const origin = originOf(port, old, locked);
      return origin === null || isSame(origin, originOf(is[slot] ?? null, now, locked));
    };
    if (!was.every(keepsOrigin) || is.some((port, slot) => port && !was[slot]))
      return because(step, "its rows must come from where they do now");
  }
  return undefined;
}
