/**
 * Moves what looks like a credential out of a flow and into the page's secrets, leaving a reference in its place.
 * The patterns come from lite/outside/credentials.py, which also fills the references in.
 */
import { newId } from "../base/ids";
import { ADDRESS, CREDENTIAL_PATTERNS, CREDENTIAL_SETTINGS, SECRET_REFERENCE } from "../generated/declarations";
import type { FlowDocument, FlowNode } from "../generated/types";
import { useWorkspace } from "../storage/workspace";
import { isSame } from "./merge";

const PATTERNS = CREDENTIAL_PATTERNS.map((source) => new RegExp(source, "gi"));
const REFERENCE = new RegExp(SECRET_REFERENCE, "g");
const KEYSTROKE_MS = 1500;

type Steps = Pick<FlowDocument, "nodes" | "parameters">;
type Replace = (name: string, credential: string) => string;

/** The secrets that came out of a flow in this visit. Their fields go on showing them. */
const taken = new Map<string, { value: string; at: number }>();

const referenceTo = (name: string): string => `\${secret:${name}}`;

function mapTexts<T>(value: T, change: (text: string, name: string) => string, name = ""): T {
  if (typeof value === "string") return change(value, name) as T;
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change)) as T;
  const pair = value as { name?: unknown; value?: unknown } | null;
  const isPair = typeof pair?.name === "string" && "value" in pair;
  return isPair ? { ...value, value: mapTexts(pair.value, change, String(pair.name).trim()) } : value;
}

function replaced(text: string, name: string, replace: Replace): string {
  const whole = PATTERNS.reduce(
    (all, pattern) => all.replace(pattern, (_, before, label, credential) => before + replace(label, credential)),
    `${name}\0${text}`,
  );
  return whole.slice(whole.indexOf("\0") + 1);
}

function searchedKeys({ type, settings = {} }: FlowNode): string[] {
  const keys = (Object.hasOwn(CREDENTIAL_SETTINGS, type) && CREDENTIAL_SETTINGS[type]) || [];
  return keys.filter((key) => key in settings && (key !== "path" || new RegExp(ADDRESS).test(String(settings[key]))));
}

const searchedIn = (flow: Steps): unknown[] =>
  flow.nodes.flatMap((node) => searchedKeys(node).map((key) => node.settings?.[key]));

function mapSearched(node: FlowNode, change: (text: string, name: string) => string): FlowNode {
  const changed = searchedKeys(node).map((key) => [key, mapTexts(node.settings?.[key], change)] as const);
  if (changed.every(([key, value]) => isSame(value, node.settings?.[key]))) return node;
  return { ...node, settings: { ...node.settings, ...Object.fromEntries(changed) } };
}

const secretsIn = (value: unknown): string[] =>
  Array.from(JSON.stringify(value).matchAll(REFERENCE), ([, name]) => name as string);

const secretsOf = (flow: Steps): string[] => secretsIn([searchedIn(flow), flow.parameters]);

/** Each value has a name of its own, so that no flow can send what was typed for another. */
function keep(label: string, value: string): string {
  if (value.includes("${")) return value;
  const { secrets } = useWorkspace.getState();
  let name = [...taken.keys()].find((each) => secrets.get(each) === value);
  if (!name) {
    name = `${label.replaceAll(/[^\w-]/g, "_") || "credential"}-${newId().slice(0, 8)}`;
    useWorkspace.setState({ secrets: new Map(secrets).set(name, value) });
  }
  if (taken.get(name)?.value !== value) taken.set(name, { value, at: Date.now() });
  return referenceTo(name);
}

/** A parameter that stands where a credential would is one, unless a step such as a Filter takes it as data. */
function concealedParameters(flow: FlowDocument, conceal: (text: string, name: string) => string) {
  const searched = searchedIn(flow);
  const [used, places] = [JSON.stringify(searched), new Set<string>()];
  const note: Replace = (_, credential) => {
    places.add(credential);
    return credential;
  };
  mapTexts(searched, (text, name) => replaced(text, name, note));
  return flow.parameters?.map((parameter) => {
    const reference = `\${${parameter.name}}`;
    if (typeof parameter.default !== "string" || !used.includes(reference)) return parameter;
    const isData = (node: FlowNode) => searchedKeys(node).length === 0 && JSON.stringify(node).includes(reference);
    if ((parameter.type ?? "string") !== "string" || flow.nodes.some(isData)) return parameter;
    return { ...parameter, default: conceal(parameter.default, places.has(reference) ? "token" : parameter.name) };
  });
}

/** The flow as it may be saved: the same object if it holds no credential. `known` secrets are found anywhere. */
export function concealed(flow: FlowDocument, known: string[] = []): FlowDocument {
  const values = known.flatMap((name) => taken.get(name)?.value ?? []).filter((value) => value.length >= 8);
  const conceal = (text: string, name: string) =>
    values.reduce(
      (rest, value) => (rest.includes(value) ? rest.replaceAll(value, () => keep("", value)) : rest),
      replaced(text, name, keep),
    );
  const nodes = flow.nodes.map((node) => mapSearched(node, conceal));
  const parameters = concealedParameters(flow, conceal);
  const withNodes = nodes.every((node, at) => node === flow.nodes[at]) ? flow : { ...flow, nodes };
  return isSame(parameters, flow.parameters) ? withNodes : { ...withNodes, parameters };
}

/** A credential stays secret while the name before it is retyped, and its earlier keystrokes are forgotten. */
export function concealedEdit(before: FlowDocument, edited: FlowDocument): FlowDocument {
  const known = secretsOf(before);
  const flow = concealed(edited, known);
  const kept = known.length > 0 ? secretsOf(flow) : [];
  const isRetyped = kept.some((name) => !known.includes(name));
  for (const name of isRetyped ? known.filter((each) => !kept.includes(each)) : []) {
    if (Date.now() - (taken.get(name)?.at ?? 0) > KEYSTROKE_MS) continue;
    taken.delete(name);
    useWorkspace.setState(({ secrets }) => ({ secrets: new Map([...secrets].filter(([each]) => each !== name)) }));
  }
  return flow;
}

/** For a field to show. A secret that was entered under Secrets stays a reference. */
export function revealed(text: string): string {
  const { secrets } = useWorkspace.getState();
  return text.replace(REFERENCE, (reference, name) => {
    const value = secrets.get(name);
    return value !== undefined && value === taken.get(name)?.value ? value : reference;
  });
}

export const revealedNode = (node: FlowNode): FlowNode => mapSearched(node, revealed);

export const holdsSecret = (node: FlowNode): boolean => secretsOf({ nodes: [node] }).length > 0;
