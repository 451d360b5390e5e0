/** The guide's content, which the build makes from docs/guide. */
import { fetchAppFile, IS_SINGLE_FILE } from "../base/appFiles";
import { searchSteps } from "../canvas/search/steps";
import { NODE_SPECS } from "../generated/declarations";
import type { Guide } from "../generated/types";
import { type Entry, type Found, searchGuide } from "./search";

const GOOD_MATCH = 0.6;

let loaded: Guide | undefined;
let entries: Entry[] | undefined;

export async function loadGuide(): Promise<Guide> {
  loaded ??= JSON.parse(await (await fetchAppFile("guide/guide.json")).text(), (key, value) =>
    // The single file has no room for the pictures.
    key === "html" && IS_SINGLE_FILE ? value.replaceAll(/<img [^>]*>/g, "") : value,
  ) as Guide;
  return loaded;
}

/** An example's cells are not the guide's words. */
export const passagesIn = (section: ParentNode): Element[] => [
  ...section.querySelectorAll(":is(p, li, tr, pre):not(.guide-example *, thead *)"),
];

function entriesOf({ pages }: Guide): Entry[] {
  const template = document.createElement("template");
  return pages.flatMap((page) =>
    page.sections.map(({ topic, title, html }) => {
      template.innerHTML = html.replaceAll("</td>\n<td", " · </td><td");
      const passages = passagesIn(template.content).map((each) => each.textContent.replaceAll(/\s+/g, " ").trim());
      return { topic, title, page: page.title, passages };
    }),
  );
}

/** The step that the palette finds comes first, since it knows other tools' words, such as VLOOKUP. */
export function findInGuide(guide: Guide, query: string): Found[] {
  entries ??= entriesOf(guide);
  const found = searchGuide(query, entries);
  const step = searchSteps(query, NODE_SPECS).find(({ score = 0 }) => score >= GOOD_MATCH);
  const entry = entries.find(({ topic }) => step && topic === guide.steps[step.spec.kind]);
  if (!entry || !step) return found;
  return [{ entry, passage: -1, excerpt: step.spec.help }, ...found.filter((each) => each.entry !== entry)];
}
