/** The charts of an Explore node, and the dashboard of those that are pinned. */

import { Download, LayoutDashboard, Pencil, Pin, PinOff, Table2 } from "lucide-react";
import { lazy, Suspense, useEffect, useRef } from "react";
import { useAnswer } from "../engine/useAnswer";
import { setSetting } from "../flow/document";
import { useInspection } from "../flow/inspection";
import { nameOf } from "../flow/library";
import { useReadonly } from "../flow/limits";
import { goTo } from "../flow/screen";
import { edit, select, useFlow } from "../flow/store";
import type { FlowNode } from "../generated/types";
import { FailureMessage } from "../notices/Notices";
import { Empty } from "../ui/Empty";
import { IconButton } from "../ui/IconButton";
import { Menu } from "../ui/Menu";
import { showNumbers } from "./Numbers";
import { savePicture } from "./saveImage";

const Plotted = lazy(() => import("./Plotted"));

const chartsOf = (node: FlowNode) =>
  node.type === "explore" ? ((node.settings?.charts ?? []) as Array<{ pinned?: boolean }>) : [];

function Chart({ node, number, isEditable }: { node: FlowNode; number: number; isEditable?: boolean }) {
  const figure = useRef<HTMLElement>(null);
  const generation = useInspection((state) => state.generation);
  const { value, failure, isCurrent } = useAnswer("chart", generation, () => ({
    flow: useFlow.getState().flow,
    node: node.id,
    chart: number,
  }));
  const [charts, title] = [chartsOf(node), value?.title ?? "Chart"];
  const hasMarks = Boolean(value?.marks.length);
  const pinned = charts[number]?.pinned;
  const readonly = useReadonly();
  const pin = () =>
    edit((flow) => setSetting(flow, node.id, ["charts"], charts.with(number, { ...charts[number], pinned: !pinned })));
  const save = (format: "svg" | "png") =>
    value && savePicture(figure.current?.querySelector(".plotted > svg") as SVGSVGElement, value, format);
  return (
    <figure ref={figure} className="chart" aria-label={title} aria-busy={!isCurrent}>
      <header>
        <h3 title={title}>{title}</h3>
        {isEditable && (
          <IconButton icon={Pencil} label="Edit the chart" onClick={() => [goTo("Flow"), select(node.id)]} />
        )}
        <IconButton
          icon={pinned ? PinOff : Pin}
          label={pinned ? "Unpin from the dashboard" : "Pin to the dashboard"}
          disabled={readonly}
          onClick={pin}
        />
        <IconButton
          icon={Table2}
          label="Show the numbers"
          disabled={!hasMarks}
          onClick={() => value && showNumbers(value)}
        />
        <Menu
          items={[
            { label: "Save as SVG", act: () => save("svg") },
            { label: "Save as PNG", act: () => save("png") },
          ]}
        >
          <button
            type="button"
            className="icon-button"
            aria-label="Save the chart"
            title="Save the chart"
            disabled={!hasMarks}
          >
            <Download size={15} />
          </button>
        </Menu>
      </header>
      {failure && <FailureMessage failure={failure} />}
      {!value && !failure && <p className="plotted">Drawing…</p>}
      <Suspense>{value && <Plotted drawing={value} />}</Suspense>
      {value && value.notes.length > 0 && <figcaption className="help">{value.notes.join(" ")}</figcaption>}
    </figure>
  );
}

export function ChartsOf({ node }: { node: FlowNode }) {
  const row = useRef<HTMLDivElement>(null);
  const count = chartsOf(node).length;
  const before = useRef(count);
  useEffect(() => {
    // A chart that is added would otherwise be out of sight.
    if (count > before.current) row.current?.scrollTo({ left: row.current.scrollWidth });
    before.current = count;
  }, [count]);
  return (
    <div ref={row} className="charts">
      {count === 0 && <p className="plotted">No charts yet. Choose Add chart in the settings.</p>}
      {[...chartsOf(node).keys()].map((number) => (
        <Chart key={number} node={node} number={number} />
      ))}
    </div>
  );
}

export function Dashboard() {
  const flow = useFlow((state) => state.flow);
  const pinned = flow.nodes.flatMap((node) =>
    chartsOf(node).flatMap((chart, number) => (chart.pinned ? [{ node, number }] : [])),
  );
  return (
    <main className="screen wide">
      <header>
        <h2>Dashboard</h2>
        <span className="help">The pinned charts of {nameOf(flow)}</span>
      </header>
      {pinned.length === 0 && (
        <Empty icon={LayoutDashboard} title="No charts are pinned">
          <p>Add an Explore step to the flow, and pin its charts to see them side by side here.</p>
        </Empty>
      )}
      <div className="dashboard">
        {pinned.map(({ node, number }) => (
          <Chart key={`${node.id} ${number}`} node={node} number={number} isEditable />
        ))}
      </div>
    </main>
  );
}
