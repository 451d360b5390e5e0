import * as Dropdown from "@radix-ui/react-dropdown-menu";
import { ChevronLeft, type LucideIcon } from "lucide-react";
import { type ReactElement, useRef, useState } from "react";
import { createPortal } from "react-dom";
import { useIsNarrow } from "./media";
import { showError } from "./toasts";

export interface MenuItem {
  label: string;
  icon?: LucideIcon;
  /** What it does, or the items of its submenu. */
  act: (() => unknown) | Items;
}

export type Items = Array<MenuItem | "line">;

interface EntriesProps {
  items: Items;
  onPick(act: () => unknown): void;
  /** If given, a submenu is shown in the menu's place, and not beside it. */
  onEnter?(label: string): void;
}

function Entries({ items, onPick, onEnter }: EntriesProps) {
  return items.map((item, index) => {
    // biome-ignore lint/suspicious/noArrayIndexKey: a line is identified only by its position
    if (item === "line") return <Dropdown.Separator key={index} />;
    const { label, icon: Icon, act } = item;
    const face = (
      <>
        {Icon && <Icon size={14} />} {label}
      </>
    );
    if (Array.isArray(act) && onEnter) {
      return (
        <Dropdown.Item key={label} aria-haspopup="menu" onSelect={(event) => [event.preventDefault(), onEnter(label)]}>
          {face}
        </Dropdown.Item>
      );
    }
    return Array.isArray(act) ? (
      <Dropdown.Sub key={label}>
        <Dropdown.SubTrigger>{face}</Dropdown.SubTrigger>
        <Dropdown.Portal>
          <Dropdown.SubContent className="menu" collisionPadding={8}>
            <Entries items={act} onPick={onPick} />
          </Dropdown.SubContent>
        </Dropdown.Portal>
      </Dropdown.Sub>
    ) : (
      <Dropdown.Item key={label} onSelect={() => onPick(act)}>
        {face}
      </Dropdown.Item>
    );
  });
}

/** A function is called only once the menu opens. */
type LazyItems = Items | (() => Items);

function submenuOf(items: Items, label: string): Items {
  const act = items.filter((item) => item !== "line").find((item) => item.label === label)?.act;
  return Array.isArray(act) ? act : items;
}

/** A narrow window has no room for two menus side by side. */
function Listed({ items, onPick }: { items: LazyItems; onPick(act: () => unknown): void }) {
  const [path, setPath] = useState<string[]>([]);
  const isNarrow = useIsNarrow();
  const all = typeof items === "function" ? items() : items;
  if (!isNarrow) return <Entries items={all} onPick={onPick} />;
  function show(next: string[]) {
    // The item that has the focus is about to go, and the keys must stay with the menu.
    document.activeElement?.closest<HTMLElement>(".menu")?.focus();
    setPath(next);
  }
  return (
    <>
      {path.length > 0 && (
        <>
          <Dropdown.Item
            aria-label={`Back from ${path.at(-1)}`}
            onSelect={(event) => [event.preventDefault(), show(path.slice(0, -1))]}
          >
            <ChevronLeft size={14} /> {path.at(-1)}
          </Dropdown.Item>
          <Dropdown.Separator />
        </>
      )}
      <Entries items={path.reduce(submenuOf, all)} onPick={onPick} onEnter={(label) => show([...path, label])} />
    </>
  );
}

interface MenuProps {
  items: LazyItems;
  /** A long menu opens to the right, where it has the window's whole height. */
  side?: "bottom" | "right";
}

function Content({ items, side, restoreFocus }: MenuProps & { restoreFocus(): void }) {
  const isNarrow = useIsNarrow();
  function onPick(act: () => unknown) {
    // A dialog hands the focus back to where it found it, and by then the menu is gone.
    restoreFocus();
    Promise.resolve().then(act).catch(showError);
  }
  return (
    <Dropdown.Portal>
      <Dropdown.Content
        className="menu"
        side={isNarrow ? "bottom" : side}
        align="start"
        sideOffset={4}
        collisionPadding={8}
        onEscapeKeyDown={restoreFocus}
        // By then the focus may be in whatever the item opened.
        onCloseAutoFocus={(event) => event.preventDefault()}
        // The menu key opens the browser's own menu when it is released.
        onContextMenu={(event) => event.preventDefault()}
      >
        <Listed items={items} onPick={onPick} />
      </Dropdown.Content>
    </Dropdown.Portal>
  );
}

export function Menu({ items, side, children: button }: MenuProps & { children: ReactElement }) {
  const trigger = useRef<HTMLButtonElement>(null);
  return (
    <Dropdown.Root modal={false}>
      <Dropdown.Trigger asChild ref={trigger}>
        {button}
      </Dropdown.Trigger>
      <Content items={items} side={side} restoreFocus={() => trigger.current?.focus()} />
    </Dropdown.Root>
  );
}

export interface Point {
  x: number;
  y: number;
}

/** A menu that is open at a point of the window, as after a right-click. */
export function ContextMenu({ items, at, onClose }: { items: Items; at: Point; onClose(): void }) {
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  return (
    <Dropdown.Root modal={false} open onOpenChange={onClose}>
      {createPortal(
        <Dropdown.Trigger
          aria-label="Actions"
          tabIndex={-1}
          style={{ position: "fixed", left: at.x, top: at.y, visibility: "hidden", height: 0, padding: 0, border: 0 }}
        />,
        document.body,
      )}
      <Content items={items} side="right" restoreFocus={() => opener?.focus({ preventScroll: true })} />
    </Dropdown.Root>
  );
}
