/** Names a new flow after the first file that it reads. */
import type { FlowDocument } from "../generated/types";
import { pathsWithin } from "../storage/files";
import { linkAt } from "../storage/folderLinks";
import { freeName } from "../ui/words";
import { nameOf, useLibrary } from "./library";
import { useLimits } from "./limits";

const EXTENSIONS = /(?<=.)(\.[a-z]\w{1,6})?(\.(gz|bz2|xz|zst))?$/i;

/** A path that is still being typed names no stored file or linked folder. */
function storedPaths({ nodes }: FlowDocument): string[] {
  const paths = nodes.flatMap(({ type, settings }) =>
    type === "read" && settings?.path ? [String(settings.path)] : [],
  );
  return paths
    .map((path) => path.replaceAll("$${", "${"))
    .filter((path) => linkAt(path) || pathsWithin(path).length > 0);
}

/** The name is part of the edit that brings in the file, so Undo takes back both. A host's flow is not ours to name. */
export function namedAfterFirstFile(before: FlowDocument, after: FlowDocument): FlowDocument {
  if (after.name !== undefined || useLimits.getState().hostKeepsFlow || storedPaths(before).length > 0) return after;
  const stem = storedPaths(after)[0]?.split("/").findLast(Boolean)?.replace(EXTENSIONS, "");
  if (!stem) return after;
  const taken = useLibrary.getState().flows.map(({ flow }) => nameOf(flow));
  return { ...after, name: freeName(stem, taken) };
}
