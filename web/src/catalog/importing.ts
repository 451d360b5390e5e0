import { newId } from "../base/ids";
import { showTable } from "../flow/screen";
import { lendFile, takeBack } from "../storage/files";
import { ask } from "../ui/Dialog";
import { pickFiles } from "../ui/transfer";
import { act } from "./actions";

export async function askToImport(): Promise<void> {
  const [file] = await pickFiles("one");
  if (!file) return;
  async function bringIn(table: string) {
    const path = `.import ${newId()}/${file?.name}`;
    lendFile(path, file as File);
    try {
      showTable(await act<string>({ table, branch: "main" }, "import", [path]));
    } finally {
      takeBack(path);
    }
  }
  const text = "A zip of a Delta table comes with its history. Any other file becomes a table's first version.";
  ask({
    title: `Import ${file.name}`,
    text,
    field: { label: "Table name", value: file.name.replace(/\..*/, "") },
    button: "Import",
    act: bringIn,
  });
}
