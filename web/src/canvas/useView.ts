/** Moves the view when a flow is opened, the selection changes, or the canvas is resized. */
import { useReactFlow, useViewportStore } from "@xyflow/react";
import { useEffect, useLayoutEffect, useRef } from "react";
import { type Box, boundsOf, overlaps, type Size } from "../flow/boxes";
import { blocksOf, cardsOf } from "../flow/groups";
import { useFlow } from "../flow/store";
import { fitted, MIN_ZOOM, NAMES_ZOOM, onScreen, READABLE_ZOOM, revealing } from "./viewport";

const GLIDE = { duration: 150, interpolate: "linear" } as const;
/** The settings open and narrow the canvas just after a step is selected. */
const SETTLE_MS = 60;

export function useCanvasSize(): Size {
  return { width: useViewportStore((state) => state.width), height: useViewportStore((state) => state.height) };
}

function wholeFlow(): Box | undefined {
  const blocks = blocksOf(useFlow.getState().flow);
  return blocks.length > 0 ? boundsOf(blocks) : undefined;
}

/** Returns a function that fits the flow into view, as far as it can without going below a zoom. */
export function useFit(): (minZoom?: number) => void {
  const [view, size] = [useReactFlow(), useCanvasSize()];
  return (minZoom = MIN_ZOOM) => {
    const all = wholeFlow();
    if (all) void view.setViewport(fitted(all, size, minZoom));
  };
}

/** The view holds still while the user is busy with it, as when they drag a step. */
export function useAutomaticView(isUserBusy: () => boolean): void {
  const isBusy = useRef(isUserBusy);
  isBusy.current = isUserBusy;
  const [view, fit, { width, height }] = [useReactFlow(), useFit(), useCanvasSize()];
  const selection = useFlow((state) => state.selection);
  const count = useFlow(({ flow }) => flow.nodes.length);

  const hasOpened = useRef(false);
  useLayoutEffect(() => {
    if (hasOpened.current || !view.viewportInitialized || width === 0) return;
    hasOpened.current = true;
    fit(NAMES_ZOOM);
  });

  // biome-ignore lint/correctness/useExhaustiveDependencies: steps that come or go may leave nothing in view
  useEffect(() => {
    function follow() {
      const [all, size, current] = [wholeFlow(), { width, height }, view.getViewport()];
      if (!all || width === 0 || isBusy.current()) return;
      const cards = cardsOf(useFlow.getState().flow);
      const selected = [...new Set(selection.flatMap((id) => cards.get(id) ?? []))];
      const isSeen = (box: Box) => overlaps(onScreen(box, current), { x: 0, y: 0, ...size });
      // The user who picks several steps has chosen the view.
      if (selected.length !== 1 && (selected.length > 0 ? selected : [...cards.values()]).some(isSeen)) return;
      const next =
        selected.length > 0
          ? revealing(boundsOf(selected), all, current, size, selected.length === 1 ? READABLE_ZOOM : NAMES_ZOOM)
          : fitted(all, size, NAMES_ZOOM);
      if (next !== current) void view.setViewport(next, GLIDE);
    }
    const timer = setTimeout(follow, SETTLE_MS);
    return () => clearTimeout(timer);
  }, [selection, count, view, width, height]);
}
