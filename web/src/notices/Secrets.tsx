/** Passwords and keys, which a flow knows by name only. They live in this page's memory, and nowhere else. */
import { Trash2 } from "lucide-react";
import { type FormEvent, useState } from "react";
import { useWorkspace } from "../storage/workspace";
import { showDialog } from "../ui/Dialog";
import { IconButton } from "../ui/IconButton";

function keep(name: string, value?: string): void {
  const secrets = new Map(useWorkspace.getState().secrets);
  if (value) secrets.set(name, value);
  else secrets.delete(name);
  useWorkspace.setState({ secrets });
}

function Secrets({ wanted, onAdd }: { wanted: string; onAdd?(name: string): void }) {
  const names = [...useWorkspace((state) => state.secrets).keys()];
  const [[name, value], setEntry] = useState([wanted, ""]);
  function add(event: FormEvent) {
    event.preventDefault();
    keep(name.trim(), value);
    onAdd?.(name.trim());
    setEntry(["", ""]);
  }
  return (
    <form className="stack" onSubmit={add}>
      <p className="help">
        A secret lasts until this page is closed or reloaded. It is never saved in a flow, link or backup.
      </p>
      {names.map((each) => (
        <div key={each} className="row">
          <span className="spacer">{each}</span>
          <IconButton icon={Trash2} label={`Forget ${each}`} onClick={() => keep(each)} />
        </div>
      ))}
      <label className="field">
        Name
        <input required pattern=".*\S.*" value={name} onChange={({ target }) => setEntry([target.value, value])} />
      </label>
      <label className="field">
        Value
        <input
          required
          type="password"
          autoComplete="off"
          value={value}
          onChange={({ target }) => setEntry([name, target.value])}
        />
      </label>
      <footer>
        <button type="submit" className="primary">
          {names.includes(name.trim()) ? "Replace" : "Add"} secret
        </button>
      </footer>
    </form>
  );
}

export function showSecrets(wanted = "", onAdd?: (name: string) => void): void {
  showDialog({ title: "Secrets", size: "narrow", body: <Secrets wanted={wanted} onAdd={onAdd} /> });
}
