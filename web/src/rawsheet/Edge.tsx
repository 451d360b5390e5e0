/** A line across the sheet that is moved by dragging, or by the arrow keys. */
import { type KeyboardEvent, type PointerEvent, useState } from "react";

export interface Stop {
  value: number;
  /** In pixels, from the corner of the sheet. */
  offset: number;
}

interface Props {
  label: string;
  name: string;
  /** The direction in which it moves. */
  axis: "x" | "y";
  value: number;
  describe(value: number): string;
  stops: Stop[];
  onChange(value: number): void;
  onRemove?(): void;
}

const STEPS: Record<string, number> = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1, Home: -1e9, End: 1e9 };

const nearest = (stops: Stop[], distance: (stop: Stop) => number): Stop | undefined =>
  stops.reduce<Stop | undefined>(
    (best, stop) => (best && Math.abs(distance(best)) <= Math.abs(distance(stop)) ? best : stop),
    undefined,
  );

export function Edge({ label, name, axis, value, describe, stops, onChange, onRemove }: Props) {
  const [dragged, setDragged] = useState<Stop>();
  const resting = stops.find((stop) => stop.value >= value) ?? stops.at(-1);
  const shown = dragged ?? resting;
  if (!shown || !resting) return null;

  function drag(event: PointerEvent<HTMLElement>) {
    if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    const corner = event.currentTarget.closest(".raw-canvas")?.getBoundingClientRect();
    const offset = axis === "x" ? event.clientX - (corner?.left ?? 0) : event.clientY - (corner?.top ?? 0);
    setDragged(nearest(stops, (stop) => stop.offset - offset));
  }
  function drop() {
    if (dragged && dragged.value !== resting?.value) onChange(dragged.value);
    setDragged(undefined);
  }
  function press(event: KeyboardEvent) {
    const step = STEPS[event.key];
    const next = step && resting && stops[Math.max(0, Math.min(stops.length - 1, stops.indexOf(resting) + step))];
    if (next && next !== resting) onChange(next.value);
    else if (["Delete", "Backspace"].includes(event.key)) onRemove?.();
    else if (!step) return;
    event.preventDefault();
  }
  return (
    <div
      className="raw-edge"
      data-axis={axis}
      data-name={name}
      role="slider"
      tabIndex={0}
      aria-label={label}
      aria-orientation={axis === "x" ? "horizontal" : "vertical"}
      aria-valuenow={shown.value}
      aria-valuemin={stops[0]?.value}
      aria-valuemax={stops.at(-1)?.value}
      aria-valuetext={describe(shown.value)}
      title={`${label}: ${describe(shown.value)}${onRemove ? ". Double-click to remove it." : ""}`}
      style={axis === "x" ? { left: shown.offset } : { top: shown.offset }}
      ref={(element) => {
        if (element && element === document.activeElement && (dragged || element.matches(":focus-visible"))) {
          element.firstElementChild?.scrollIntoView({ block: "nearest", inline: "nearest" });
        }
      }}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={drag}
      onPointerUp={drop}
      onPointerCancel={() => setDragged(undefined)}
      onDoubleClick={onRemove}
      onKeyDown={press}
    >
      <span className="raw-grip" />
    </div>
  );
}
