/** Makes a single file in the browser, from the site's files or from those inside this one. */
import { fetchAppFile, IS_SINGLE_FILE } from "../../base/appFiles";
import { asElement, GZIP, PLAIN, pack, packedInPage } from "../../base/packed";

const FILES_PLACEHOLDER = "<!-- files -->";

async function ownElement([name, type]: [string, string]): Promise<Blob> {
  return asElement(
    name,
    IS_SINGLE_FILE ? packedInPage(name) : await pack(await (await fetchAppFile(name)).blob(), type),
  );
}

/** Nothing is copied from the live DOM, so the file contains only the application and `extras`. */
export async function singleFileWith(extras: Map<string, Blob>): Promise<Blob> {
  const [shell, types, wheels] = await Promise.all([
    fetchAppFile("single/shell.txt").then((response) => response.text()),
    fetchAppFile("single/files.json").then((response) => response.json()),
    fetchAppFile("wheels/index.json").then((response) => response.json()),
  ]);
  for (const name of Object.keys(wheels)) types[`wheels/${name}`] = PLAIN;
  const elements = await Promise.all(Object.entries<string>(types).map(ownElement));
  for (const [name, content] of extras) elements.push(asElement(name, await pack(content, GZIP)));
  const [before, after] = shell.split(FILES_PLACEHOLDER) as [string, string];
  return new Blob([before, ...elements, after]);
}
