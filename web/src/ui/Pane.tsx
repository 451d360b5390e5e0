/** A part of the window that the user can resize and fold. */
import { ChevronDown, ChevronLeft, ChevronRight } from "lucide-react";
import {
  type CSSProperties,
  type KeyboardEvent,
  type PointerEvent,
  type ReactNode,
  useEffect,
  useRef,
  useState,
} from "react";

const STEP = 3;
/** For each side of the window: the keys that make a pane there larger and smaller, and the way that it folds. */
const SIDES = {
  left: { grow: "ArrowRight", shrink: "ArrowLeft", Icon: ChevronLeft },
  right: { grow: "ArrowLeft", shrink: "ArrowRight", Icon: ChevronRight },
  bottom: { grow: "ArrowUp", shrink: "ArrowDown", Icon: ChevronDown },
};

export interface PaneState {
  /** In percent of the window. Without it, the stylesheet decides. */
  size?: number;
  isFolded?: boolean;
}

interface Props extends PaneState {
  /** What it holds, such as "settings". */
  name: string;
  side: keyof typeof SIDES;
  /** The least and the greatest size. */
  limits: [number, number];
  /** Null while the pane fills the room that it is given. */
  onChange: ((state: PaneState) => void) | null;
  className: string;
  children: ReactNode;
}

const percentOf = (pixels: number, side: Props["side"]) =>
  (100 * pixels) / (side === "bottom" ? innerHeight : innerWidth);

function Splitter({ name, side, limits: [least, most], onChange }: Props) {
  const line = useRef<HTMLHRElement>(null);
  const [measured, setMeasured] = useState(least);
  useEffect(() => {
    const pane = line.current?.parentElement as HTMLElement;
    const observer = new ResizeObserver(() =>
      setMeasured(percentOf(side === "bottom" ? pane.offsetHeight : pane.offsetWidth, side)),
    );
    observer.observe(pane);
    return () => observer.disconnect();
  }, [side]);
  const resize = (size: number) => onChange?.({ size: Math.max(least, Math.min(most, size)) });

  function drag({ currentTarget, pointerId, clientX, clientY }: PointerEvent<HTMLElement>) {
    if (!currentTarget.hasPointerCapture(pointerId)) return;
    const { left, right, bottom } = (currentTarget.parentElement as HTMLElement).getBoundingClientRect();
    resize(percentOf({ left: clientX - left, right: right - clientX, bottom: bottom - clientY }[side], side));
  }
  function onKeyDown(event: KeyboardEvent) {
    const { grow, shrink } = SIDES[side];
    const size = { [grow]: measured + STEP, [shrink]: measured - STEP, Home: least, End: most }[event.key];
    if (size === undefined) return;
    event.preventDefault();
    resize(size);
  }
  return (
    <hr
      ref={line}
      aria-label={`${side === "bottom" ? "Height" : "Width"} of the ${name}`}
      aria-orientation={side === "bottom" ? "horizontal" : "vertical"}
      aria-valuenow={Math.round(measured)}
      tabIndex={0}
      onPointerDown={(event) => [event.preventDefault(), event.currentTarget.setPointerCapture(event.pointerId)]}
      onPointerMove={drag}
      onDoubleClick={() => onChange?.({ size: undefined })}
      onKeyDown={onKeyDown}
    />
  );
}

export function Pane(props: Props) {
  const { name, side, size, onChange, className, children } = props;
  const isFolded = Boolean(onChange && props.isFolded);
  const { Icon } = SIDES[side];
  const label = `${isFolded ? "Show" : "Hide"} the ${name}`;
  const style = { "--size": size && `${size}${side === "bottom" ? "dvh" : "vw"}` } as CSSProperties;
  return (
    <div className={`pane ${className}`} data-side={onChange ? side : undefined} data-folded={isFolded} style={style}>
      {!isFolded && children}
      {onChange && !isFolded && <Splitter {...props} />}
      {onChange && (
        <button
          type="button"
          className="fold"
          aria-label={label}
          title={label}
          onClick={() => onChange({ isFolded: !isFolded })}
        >
          <Icon size={12} />
          {isFolded && <span>{name}</span>}
        </button>
      )}
    </div>
  );
}
