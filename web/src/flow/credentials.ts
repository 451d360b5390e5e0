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

/** The secrets that were extracted from a flow during this visit. Their fields keep showing the values. */
const extractedSecrets = new Map<string, { value: string; at: number }>();

const referenceTo = (name: string): string => `\${secret:${name}}`;

function mapTexts<T>(value: T, change: (text: string, name: string) => string, name = ""): T {
  if (typeof value === "string") return change(value, name) as T;
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change)) as T;
  const pair = value as { name?: unknown; value?: unknown } | null;
  const isPair = typeof pair?.name === "string" && "value" in pair;
  return isPair ? { ...value, value: mapTexts(pair.value, change, String(pair.name).trim()) } : value;
}

function replaceCredentials(text: string, name: string, replace: Replace): string {
  const result = PATTERNS.reduce(
    (all, pattern) => all.replace(pattern, (_, before, label, credential) => before + replace(label, credential)),
    `${name}\0${text}`,
  );
  return result.slice(result.indexOf("\0") + 1);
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

/** Each value gets a unique name, so that one flow cannot send a credential that was typed for another. */
function storeAsSecret(label: string, value: string): string {
  if (value.includes("${")) return value;
  const { secrets } = useWorkspace.getState();
  let name = [...extractedSecrets.keys()].find((each) => secrets.get(each) === value);
  if (!name) {
    name = `${label.replaceAll(/[^\w-]/g, "_") || "credential"}-${newId().slice(0, 8)}`;
    useWorkspace.setState({ secrets: new Map(secrets).set(name, value) });
  }
  if (extractedSecrets.get(name)?.value !== value) extractedSecrets.set(name, { value, at: Date.now() });
  return referenceTo(name);
}

/**
 * A parameter used in the place of a credential is treated as one, unless a step such as Filter also uses it as data.
 */
function concealParameters(flow: FlowDocument, conceal: (text: string, name: string) => string) {
  const searched = searchedIn(flow);
  const [used, credentialTexts] = [JSON.stringify(searched), new Set<string>()];
  const note: Replace = (_, credential) => {
    credentialTexts.add(credential);
    return credential;
  };
  mapTexts(searched, (text, name) => replaceCredentials(text, name, note));
  return flow.parameters?.map((parameter) => {
    const reference = `\${${parameter.name}}`;
    if (typeof parameter.default !== "string" || !used.includes(reference)) return parameter;
    const isData = (node: FlowNode) => searchedKeys(node).length === 0 && JSON.stringify(node).includes(reference);
    if ((parameter.type ?? "string") !== "string" || flow.nodes.some(isData)) return parameter;
    return {
      ...parameter,
      default: conceal(parameter.default, credentialTexts.has(reference) ? "token" : parameter.name),
    };
  });
}

/**
 * Returns a flow that is safe to save, or the same object if it has no credential. The values of `known` secrets are
 * concealed even where no pattern matches.
 */
export function concealCredentials(flow: FlowDocument, known: string[] = []): FlowDocument {
  const values = known.flatMap((name) => extractedSecrets.get(name)?.value ?? []).filter((value) => value.length >= 8);
  const conceal = (text: string, name: string) =>
    values.reduce(
      (rest, value) => (rest.includes(value) ? rest.replaceAll(value, () => storeAsSecret("", value)) : rest),
      replaceCredentials(text, name, storeAsSecret),
    );
  const nodes = flow.nodes.map((node) => mapSearched(node, conceal));
  const parameters = concealParameters(flow, conceal);
  const withNodes = nodes.every((node, at) => node === flow.nodes[at]) ? flow : { ...flow, nodes };
  return isSame(parameters, flow.parameters) ? withNodes : { ...withNodes, parameters };
}

/** Keeps a credential secret while its label is being retyped, and forgets the partial values of earlier keystrokes. */
export function concealEdit(before: FlowDocument, edited: FlowDocument): FlowDocument {
  const known = secretsOf(before);
  const flow = concealCredentials(edited, known);
  const kept = known.length > 0 ? secretsOf(flow) : [];
  const isRetyped = kept.some((name) => !known.includes(name));
  for (const name of isRetyped ? known.filter((each) => !kept.includes(each)) : []) {
    if (Date.now() - (extractedSecrets.get(name)?.at ?? 0) > KEYSTROKE_MS) continue;
    extractedSecrets.delete(name);
    useWorkspace.setState(({ secrets }) => ({ secrets: new Map([...secrets].filter(([each]) => each !== name)) }));
  }
  return flow;
}

/**
 * Replaces references with their values, for display in a field. A secret entered in the Secrets dialog stays a
 * reference.
 */
export function revealSecrets(text: string): string {
  const { secrets } = useWorkspace.getState();
  return text.replace(REFERENCE, (reference, name) => {
    const value = secrets.get(name);
    return value !== undefined && value === extractedSecrets.get(name)?.value ? value : reference;
  });
}

export const revealNodeSecrets = (node: FlowNode): FlowNode => mapSearched(node, revealSecrets);

export const hasSecret = (node: FlowNode): boolean => secretsOf({ nodes: [node] }).length > 0;
