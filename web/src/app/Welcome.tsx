import { BookUser, ChartColumn, Database, FilePlus2, Scale, TableColumnsSplit, Workflow } from "lucide-react";
import { showPicker } from "../canvas/Palette";
import { openExample } from "../flow/examples";
import { nameOf, sizeAndAge, useLibrary } from "../flow/library";
import { useLimits } from "../flow/limits";
import { switchTo } from "../flow/manageFlows";
import { createNode } from "../flow/store";
import { EXAMPLES } from "../generated/declarations";
import { LearnButton } from "../help/entries";
import { Empty } from "../ui/Empty";
import { showError } from "../ui/toasts";
import { pickIncomingFiles } from "../ui/transfer";
import { readFiles } from "./readFiles";

const ICONS = [ChartColumn, BookUser, Scale, TableColumnsSplit, Database];

/** Shown when the host restricts the palette, since dropping a file or opening an example may not be allowed. */
function LimitedWelcome({ readonly }: { readonly: boolean }) {
  return (
    <div className="welcome">
      <Empty icon={Workflow} title="The flow is empty">
        {!readonly && (
          <button type="button" onClick={() => showPicker()}>
            Choose a first step
          </button>
        )}
      </Empty>
    </div>
  );
}

export function Welcome() {
  const { readonly, palette } = useLimits();
  const recent = useLibrary((state) => state.flows).filter(({ flow }) => flow.nodes.length > 0);
  if (readonly || palette) return <LimitedWelcome readonly={readonly} />;
  return (
    <div className="welcome">
      <div className="drop-zone">
        <FilePlus2 size={30} strokeWidth={1.4} />
        <h2>Drop a file or folder anywhere</h2>
        <p>CSV, Excel, Parquet, JSON, XML and more. It never leaves your browser.</p>
        <div className="choices">
          <button type="button" className="primary" onClick={async () => readFiles(await pickIncomingFiles("many"))}>
            Choose a file
          </button>
          <button type="button" onClick={() => createNode("manual_input")}>
            Type a table
          </button>
          <button type="button" onClick={() => showPicker()}>
            Choose a first step
          </button>
        </div>
        <LearnButton />
      </div>
      {recent.length > 0 && (
        <section aria-label="Recent flows">
          <h3>Recent flows</h3>
          {recent.slice(0, 3).map(({ id, flow, modified }) => (
            <button type="button" key={id} className="tile" onClick={() => switchTo(id, flow)}>
              <Workflow size={17} />
              <span className="two-lines">
                <strong>{nameOf(flow)}</strong>
                <small>{sizeAndAge(flow, modified)}</small>
              </span>
            </button>
          ))}
        </section>
      )}
      <section aria-label="Examples">
        <h3>Or start from an example</h3>
        {EXAMPLES.map(([name, about], number) => {
          const Icon = ICONS[number] ?? Workflow;
          return (
            <button type="button" key={name} className="tile" onClick={() => openExample(number).catch(showError)}>
              <Icon size={17} />
              <span className="two-lines">
                <strong>{name}</strong>
                <small>{about}</small>
              </span>
            </button>
          );
        })}
      </section>
    </div>
  );
}
