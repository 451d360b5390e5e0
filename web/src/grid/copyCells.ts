import { engine } from "../engine/engine";
import { requestFor, type Source } from "../flow/pendingStep";
import type { View } from "../generated/types";
import { copyText } from "../ui/clipboard";
import { showBriefly, showMessage } from "../ui/toasts";
import { pluralize } from "../ui/words";
import { areaOf, type CellRange } from "./selection";

export async function copyCells(source: Source, view: View, selection: CellRange, with_names: boolean): Promise<void> {
  const area = areaOf(selection);
  const copying = engine.call("copy", { ...requestFor(source), view, area, with_names });
  await copyText(copying.then(({ value }) => value.text));
  showBriefly(`Copied ${pluralize(area.limit * area.width, "cell")}.`);
  for (const notice of (await copying).value.notices) showMessage(notice.text);
}
