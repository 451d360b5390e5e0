/** The menu for what is selected in the grid. */
import type { Items } from "../../ui/Menu";
import { columnActions } from "./columnActions";
import { contentActions } from "./contentActions";
import { cellActions, rowActions, shapeActions } from "./rowActions";
import type { Entries, Target } from "./types";
import type { ActionState } from "./useAction";

export function menuFor(target: Target, { mayAdd, start }: ActionState): Items {
  function offered(entries: Entries): Items {
    const items = entries.flatMap((entry): Items => {
      if (!entry || entry === "line" || "act" in entry) return entry ? [entry] : [];
      const { label, icon } = entry;
      if (!("actions" in entry))
        return !entry.type || mayAdd(entry.type) ? [{ label, icon, act: () => start(entry, target) }] : [];
      const act = offered(entry.actions);
      return act.length > 0 ? [{ label, icon, act }] : [];
    });
    const last = items.findLastIndex((item) => item !== "line");
    return items.filter((item, index) => item !== "line" || (index > 0 && index < last && items[index - 1] !== "line"));
  }
  const groups = [cellActions, rowActions, contentActions, columnActions, shapeActions];
  return offered(groups.flatMap((group): Entries => [...group(target), "line"]));
}
