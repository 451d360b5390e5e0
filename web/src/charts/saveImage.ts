/** Saves a chart as an image with its title and notes, dark on white whatever the page's theme. */
import type { Drawing } from "../generated/types";
import { download } from "../ui/transfer";

const TITLE_PX = 34;
const NOTE_PX = 16;

export function svgElement(name: string, attributes: Record<string, string | number>, text = ""): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  element.textContent = text;
  return element;
}

export async function savePicture(
  chart: SVGSVGElement,
  { title, notes }: Drawing,
  format: "svg" | "png",
): Promise<void> {
  const [width, bottom] = [chart.width.baseVal.value, chart.height.baseVal.value + TITLE_PX];
  const height = bottom + notes.length * NOTE_PX;
  const picture = svgElement("svg", { width, height, color: "#1c1d24", "font-family": "Inter, system-ui, sans-serif" });
  const copy = chart.cloneNode(true) as SVGElement;
  copy.setAttribute("y", String(TITLE_PX));
  picture.append(
    svgElement("rect", { width, height, fill: "#fff" }),
    svgElement("text", { x: 12, y: 22, "font-size": 14, "font-weight": 600, fill: "currentColor" }, title),
    copy,
    ...notes.map((note, index) =>
      svgElement("text", { x: 12, y: bottom + index * NOTE_PX + 10, "font-size": 11, fill: "#62657a" }, note),
    ),
  );
  // XML does not allow control characters, which a label may contain.
  const text = new XMLSerializer().serializeToString(picture).replace(/[^\P{Cc}\n\t]/gu, " ");
  const name = `${title.replaceAll("/", "-")}.${format}`;
  if (format === "svg") return download(name, new Blob([text]));
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(text)}` });
  await image.decode();
  const canvas = new OffscreenCanvas(width * 2, height * 2);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  download(name, await canvas.convertToBlob());
}
