import type { LucideIcon } from "lucide-react";

interface Props<Name extends string> {
  label: string;
  names: readonly Name[];
  current: Name;
  onChange(name: Name): void;
  title?(name: Name): string;
  icons?: Record<Name, LucideIcon>;
}

export function Tabs<Name extends string>({ label, names, current, onChange, title, icons }: Props<Name>) {
  return (
    <fieldset className="tabs" aria-label={label}>
      {names.map((name) => {
        const Icon: LucideIcon | undefined = icons?.[name];
        return (
          <button type="button" key={name} aria-pressed={name === current} onClick={() => onChange(name)}>
            {Icon && <Icon size={15} />}
            {title?.(name) ?? name}
          </button>
        );
      })}
    </fieldset>
  );
}
