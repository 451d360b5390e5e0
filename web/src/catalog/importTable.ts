import { newId } from "../base/ids";
import { freeFileName } from "../flow/addFiles";
import { trackSave } from "../flow/autosave";
import { emptyFlow, escapeParameters } from "../flow/document";
import { assertAllowed, useLimits } from "../flow/limits";
import { startFlow } from "../flow/manageFlows";
import { goTo, showTable } from "../flow/screen";
import { createNode, select } from "../flow/store";
import { addFiles, addTemporaryFile, removeTemporaryFiles } from "../storage/files";
import { ask } from "../ui/Dialog";
import { showBriefly } from "../ui/toasts";
import { pickFiles } from "../ui/transfer";
import { act } from "./actions";

/** Imports through a flow, so that the user sees Read data's notices and choices before anything is written. */
async function importByFlow(file: File, table: string): Promise<void> {
  assertAllowed(["read", "write_catalog"]);
  const path = freeFileName(file.name); // another flow may read the stored file of that name
  void trackSave(addFiles([{ path, blob: file }]));
  if (!useLimits.getState().hostKeepsFlow) await startFlow({ ...emptyFlow(), name: `Import ${table}` });
  select();
  const read = createNode("read", { settings: { path: escapeParameters(path) } }, "import");
  createNode("write_catalog", { settings: { table: escapeParameters(table) } }, "import");
  select(read);
  goTo("Flow");
  showBriefly("Check the rows, and then press Run.");
}

export async function askToImport(): Promise<void> {
  const [file] = await pickFiles("one");
  if (!file) return;
  const importTable = async (table: string) => {
    const path = `.import ${newId()}/${file.name}`;
    addTemporaryFile(path, file);
    const imported = await act<string | null>({ table, branch: "main" }, "import", [path]).finally(() =>
      removeTemporaryFiles(path),
    );
    if (imported) showTable(imported);
    else await importByFlow(file, table);
  };
  const text =
    "A zip of a Delta table comes with its history. Any other file opens in a flow, where you can check how it is read. Run then saves it as the table.";
  ask({
    title: `Import ${file.name}`,
    text,
    field: { label: "Table name", value: file.name.replace(/\..*/, "") },
    button: "Import",
    act: importTable,
  });
}
