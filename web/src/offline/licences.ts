import { fetchAppFile } from "../base/appFiles";
import { showText } from "../ui/TextPanel";

export async function showLicences(): Promise<void> {
  const texts = await Promise.all(
    ["LICENSE.txt", "THIRD-PARTY.txt"].map(async (name) => (await fetchAppFile(name)).text()),
  );
  const help = "Of Lite Flows, and of the software that it bundles.";
  showText({ label: "Licences", help, text: texts.join("\n\n"), fileName: "licences.txt" });
}
