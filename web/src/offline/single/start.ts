/** The only script in the single file that is not packed. It unpacks and starts the page's main script. */
import "../../browserCheck";
import { packedInPage, unpack } from "../../base/packed";

const textOf = async (name: string): Promise<string> => (await unpack(packedInPage(name))).text();

async function start(): Promise<void> {
  if (document.documentElement.dataset.engine === "unsupported") return;
  if (!document.getElementById("end")) throw new Error("This file is cut short. Copy or download it again.");
  const [style, script] = await Promise.all([textOf("single/page.css"), textOf("single/page.js")]);
  const src = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  document.head.append(
    Object.assign(document.createElement("style"), { textContent: style }),
    Object.assign(document.createElement("script"), { type: "module", src }),
  );
}

addEventListener("DOMContentLoaded", () =>
  start().catch((error) => {
    document.body.textContent = `Lite Flows could not start. ${error.message}`;
  }),
);
