import type { Choice, FlowDocument } from "../generated/types";
import { isSame } from "./merge";

function settingAt(flow: FlowDocument, id: string | null, path: Choice["path"]): unknown {
  const settings: unknown = flow.nodes.find((node) => node.id === id)?.settings;
  return path.reduce((value, key) => (value as Record<string | number, unknown> | undefined)?.[key], settings);
}

/** Whether a setting that the question offered to change has changed since it was asked, by a choice or by hand. */
export function isAnswered(
  { node, choices }: { node: string | null; choices: Choice[] },
  asked: FlowDocument,
  now: FlowDocument,
): boolean {
  return choices.some((choice) =>
    [choice, ...choice.also].some(
      ({ path }) => !isSame(settingAt(asked, choice.node ?? node, path), settingAt(now, choice.node ?? node, path)),
    ),
  );
}
