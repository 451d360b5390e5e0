import * as Dropdown from "@radix-ui/react-dropdown-menu";
import type { LucideIcon } from "lucide-react";
import type { ReactElement } from "react";
import { showError } from "./toasts";

export interface MenuItem {
  label: string;
  icon?: LucideIcon;
  /** What it does, or the items of its submenu. */
  act: (() => unknown) | MenuItem[];
}

type Items = Array<MenuItem | "line">;

function Entries({ items }: { items: Items }) {
  return items.map((item, at) => {
    // biome-ignore lint/suspicious/noArrayIndexKey: a line has no identity but its place
    if (item === "line") return <Dropdown.Separator key={at} />;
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
            <Entries items={act} />
          </Dropdown.SubContent>
        </Dropdown.Portal>
      </Dropdown.Sub>
    ) : (
      <Dropdown.Item key={label} onSelect={() => Promise.resolve().then(act).catch(showError)}>
        {face}
      </Dropdown.Item>
    );
  });
}

export function Menu({ items, children: button }: { items: Items; children: ReactElement }) {
  return (
    <Dropdown.Root modal={false}>
      <Dropdown.Trigger asChild>{button}</Dropdown.Trigger>
      <Dropdown.Portal>
        <Dropdown.Content className="menu" align="start" sideOffset={4} collisionPadding={8}>
          <Entries items={items} />
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}
