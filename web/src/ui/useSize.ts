import { type RefObject, useLayoutEffect, useState } from "react";

/** The element's inner size, which follows it as it is resized. */
export function useSize(ref: RefObject<HTMLElement | null>): { width: number; height: number } {
  const [[width, height], setSize] = useState([0, 0] as [number, number]);
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    const measure = () => setSize([element.clientWidth, element.clientHeight]);
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, [ref]);
  return { width, height };
}
