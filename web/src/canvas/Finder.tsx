/** The dialog that finds a step or a column in the open flow, and goes to it. */
import { Columns3, StickyNote } from "lucide-react";
import { useState } from "react";
import { useFoundColumn } from "../flow/columnTrace";
import { specOf } from "../flow/document";
import { useInspection } from "../flow/inspection";
import { select, useFlow } from "../flow/store";
import { closeDialog, showDialog } from "../ui/Dialog";
import { NodeIcon } from "../ui/NodeIcon";
import { pluralize } from "../ui/words";
import { onListKeys } from "./listKeys";
import { type Found, searchFlow } from "./search/flow";

const MAX_LISTED = 100;

function goTo({ id, column }: Found): void {
  closeDialog();
  select(id);
  if (column !== undefined) useFoundColumn.setState({ node: id, column }, true);
}

function Icon({ found: { section, id } }: { found: Found }) {
  const type = useFlow(({ flow }) => flow.nodes.find((node) => node.id === id)?.type);
  if (section === "Columns") return <Columns3 size={16} />;
  return type ? <NodeIcon spec={specOf(type)} /> : <StickyNote size={16} />;
}

function Finder() {
  const [query, setQuery] = useState("");
  const [flow, states] = [useFlow((state) => state.flow), useInspection((state) => state.nodes)];
  const found = searchFlow(query, flow, states);
  const [first] = found;
  return (
    <nav className="palette" aria-label="Found" onKeyDown={(event) => onListKeys(event, first && (() => goTo(first)))}>
      <input
        type="search"
        aria-label="Find"
        placeholder="A step, a group, a column, or text in a setting"
        value={query}
        onChange={({ target }) => setQuery(target.value)}
      />
      <div className="scrolling">
        {!first && <p className="help">Nothing in this flow matches.</p>}
        {[...Map.groupBy(found, ({ section }) => section)].map(([section, items]) => (
          <section key={section} aria-label={section}>
            <h2 className="group-title">{section}</h2>
            {items.slice(0, MAX_LISTED).map((item) => (
              <button
                type="button"
                key={JSON.stringify([item.id, item.column])}
                className="side-item"
                tabIndex={item === first ? 0 : -1}
                onClick={() => goTo(item)}
              >
                <Icon found={item} />
                <span className="two-lines">
                  <span>{item.title}</span>
                  <small>{item.detail}</small>
                </span>
              </button>
            ))}
            {items.length > MAX_LISTED && (
              <p className="help">And {pluralize(items.length - MAX_LISTED, "other")}. Type more to find one.</p>
            )}
          </section>
        ))}
      </div>
    </nav>
  );
}

export const showFinder = (): void => showDialog({ title: "Find a step or a column", body: <Finder /> });
