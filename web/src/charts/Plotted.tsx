import { useEffect, useRef } from "react";
import type { Drawing } from "../generated/types";
import { Lettering } from "./lettering";
import { plotOf } from "./plot";

// In less room, as while a pane is being folded, there would be no plot between the axes.
const MIN_WIDTH_PX = 120;

export default function Plotted({ drawing }: { drawing: Drawing }) {
  const container = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = container.current as HTMLElement;
    function draw() {
      const { clientWidth, clientHeight } = element;
      if (clientWidth < MIN_WIDTH_PX) return element.replaceChildren();
      const picture = plotOf(drawing, clientWidth, clientHeight, new Lettering(getComputedStyle(element)));
      element.replaceChildren(picture);
      // The keyboard must be able to scroll it.
      const scrolls = element.toggleAttribute("data-scrolls", Number(picture.getAttribute("height")) > clientHeight);
      element.tabIndex = scrolls ? 0 : -1;
    }
    // Drawing may add a scroll bar, which narrows the room. The border box stays, so the observer does not loop.
    const observer = new ResizeObserver(() => {
      const widthBefore = element.clientWidth;
      draw();
      if (element.clientWidth !== widthBefore) draw();
    });
    observer.observe(element, { box: "border-box" });
    return () => observer.disconnect();
  }, [drawing]);
  return <div ref={container} className="plotted" />;
}
