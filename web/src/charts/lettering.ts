/** Measures a chart's text, which grows with the size that the user has set for the page. */

const KEPT_END = 4;

export class Lettering {
  readonly size: number;
  /** The height that a line of it needs. */
  readonly line: number;
  readonly #canvas = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;

  constructor({ fontSize, fontFamily }: CSSStyleDeclaration) {
    this.size = Number.parseFloat(fontSize);
    this.line = Math.ceil(this.size * 1.25);
    this.#canvas.font = `${fontSize} ${fontFamily}`;
  }

  /** Of the widest, with some room for digits, which a chart draws all equally wide. */
  width(...texts: string[]): number {
    return Math.max(0, ...texts.map((text) => this.#canvas.measureText(text.slice(0, 100).replaceAll("1", "0")).width));
  }

  /** It keeps the end, which is often all that tells long labels apart. */
  fit(text: string, width: number): string {
    if (this.width(text) <= width) return text;
    const [start, end] = [[...text].slice(0, -KEPT_END).slice(0, 90), [...text].slice(-KEPT_END).join("")];
    while (start.length > 1 && this.width(`${start.join("")}…${end}`) > width) start.pop();
    return start.length > 0 ? `${start.join("")}…${end}` : text;
  }
}
