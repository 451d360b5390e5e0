import * as Dropdown from "@radix-ui/react-dropdown-menu";
import type { LucideIcon } from "lucide-react";
import { type ReactElement, useRef } from "react";
import { showError } from "./toasts";

export interface MenuItem {
  label: string;
  icon?: LucideIcon;
  /** What it does, or the items of its submenu. */
  act: (() => unknown) | MenuItem[];
}

export type Items = Array<MenuItem | "line">;

function Entries({ items, onPick }: { items: Items; onPick(act: () => unknown): void }) {
  return items.map((item, index) => {
    // biome-ignore lint/suspicious/noArrayIndexKey: a line is identified only by its position
    if (item === "line") return <Dropdown.Separator key={index} />;
    const { label, icon: Icon, act } = item;
    const face = (
      <>
        {Icon && <Icon size={14} />} {label}
      </>
    );
    return Array.isArray(act) ? (
      <Dropdown.Sub key={label}>
        <Dropdown.SubTrigger>{face}</Dropdown.SubTrigger>
        <Dropdown.Portal>
          <Dropdown.SubContent className="menu">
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

export function Menu({ items, children: button }: { items: Items; children: ReactElement }) {
  const trigger = useRef<HTMLButtonElement>(null);
  function onPick(act: () => unknown) {
    // A dialog hands the focus back to where it found it, and by then the menu is gone.
    trigger.current?.focus();
    Promise.resolve().then(act).catch(showError);
  }
  return (
    <Dropdown.Root modal={false}>
      <Dropdown.Trigger asChild ref={trigger}>
        {button}
      </Dropdown.Trigger>
      <Dropdown.Portal>
        <Dropdown.Content className="menu" align="start" sideOffset={4} collisionPadding={8}>
          <Entries items={items} onPick={onPick} />
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}
