/** A finger cannot hover, so holding it on something shows that thing's tooltip. */
import { showBriefly } from "./toasts";

const HOLD_MS = 600;

export function showTitlesOnLongPress(options: { signal: AbortSignal }): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let start = { x: 0, y: 0 };
  const cancel = () => clearTimeout(timer);
  function onPress({ pointerType, target, x, y }: PointerEvent) {
    cancel();
    const title =
      pointerType === "touch" && target instanceof Element && target.closest("[title]")?.getAttribute("title");
    start = { x, y };
    if (title) timer = setTimeout(showBriefly, HOLD_MS, title);
  }
  const first: AddEventListenerOptions = { ...options, capture: true };
  addEventListener("pointerdown", onPress, first);
  addEventListener(
    "pointermove",
    ({ x, y }: PointerEvent) => Math.hypot(x - start.x, y - start.y) > 10 && cancel(),
    first,
  );
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, cancel, first);
  // The page has opened a menu of its own.
  addEventListener("contextmenu", (event) => event.defaultPrevented && cancel(), options);
}
