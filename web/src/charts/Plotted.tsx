import { useEffect, useRef } from "react";
import type { Drawing } from "../generated/types";
import { plotOf } from "./plot";

export default function Plotted({ drawing }: { drawing: Drawing }) {
  const container = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = container.current as HTMLElement;
    const observer = new ResizeObserver(() => {
      const { clientWidth, clientHeight } = element;
      element.replaceChildren(
        drawing.marks.length > 0 ? plotOf(drawing, clientWidth, clientHeight) : "There are no rows to draw.",
      );
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, [drawing]);
  return <div ref={container} className="plotted" />;
}
