interface Props<Name extends string> {
  label: string;
  names: readonly Name[];
  current: Name;
  onChange(name: Name): void;
  title?(name: Name): string;
}

export function Tabs<Name extends string>({ label, names, current, onChange, title }: Props<Name>) {
  return (
    <fieldset className="tabs" aria-label={label}>
      {names.map((name) => (
        <button type="button" key={name} aria-pressed={name === current} onClick={() => onChange(name)}>
          {title?.(name) ?? name}
        </button>
      ))}
    </fieldset>
  );
}
