/** One chart with its buttons, and the row of those that an Explore step has. */

import { Download, Pencil, Pin, PinOff, Table2 } from "lucide-react";
import { lazy, Suspense, useEffect, useRef } from "react";
import { useAnswer } from "../engine/useAnswer";
import { chartsOf } from "../flow/dashboard";
import { setSetting } from "../flow/document";
import { useInspection } from "../flow/inspection";
import { useReadonly } from "../flow/limits";
import { goTo } from "../flow/screen";
import { edit, select, useFlow } from "../flow/store";
import type { Drawing, FlowNode, Parameter } from "../generated/types";
import { FailureMessage } from "../notices/Notices";
import { Boundary } from "../ui/Boundary";
import { IconButton } from "../ui/IconButton";
import { Menu } from "../ui/Menu";
import { figureOf, isEmpty } from "./labels";
import { Numbers, showNumbers } from "./Numbers";
import { savePicture } from "./saveImage";

const Plotted = lazy(() => import("./Plotted"));

function Drawn({ drawing }: { drawing: Drawing }) {
  if (isEmpty(drawing)) return <p className="no-chart">There are no rows to draw.</p>;
  if (drawing.kind === "table") return <Numbers drawing={drawing} />;
  if (drawing.kind !== "figure") return <Plotted drawing={drawing} />;
  const figure = figureOf(drawing);
  return (
    <p
      className="single-figure"
      title={drawing.marks[0]?.value ?? undefined}
      style={{ "--letters": figure.length } as object}
    >
      {figure}
    </p>
  );
}

interface Props {
  node: FlowNode;
  number: number;
  /** In an app, the chart can only be looked at. */
  place: "step" | "dashboard" | "app";
  /** They stand in for the flow's own. */
  parameters?: Parameter[];
}

export function Chart({ node, number, place, parameters }: Props) {
  const figure = useRef<HTMLElement>(null);
  const generation = useInspection((state) => state.generation);
  const formats = useFlow(({ flow }) => JSON.stringify(flow.nodes.flatMap((each) => each.formats ?? [])));
  const { value, failure, isCurrent } = useAnswer("chart", [generation, formats, parameters], () => ({
    flow: { ...useFlow.getState().flow, ...(parameters && { parameters }) },
    node: node.id,
    chart: number,
  }));
  const { kind = "bar", pinned, title: given } = chartsOf(node)[number] ?? {};
  const title = value?.title ?? (given || "Chart");
  const hasMarks = value !== undefined && !isEmpty(value);
  const readonly = useReadonly(node.id);
  const pin = () => edit((flow) => setSetting(flow, node.id, ["charts", number, "pinned"], !pinned));
  const save = (format: "svg" | "png") =>
    value && savePicture(figure.current?.querySelector(".plotted > svg") as SVGSVGElement, value, format);
  return (
    <figure ref={figure} className="chart" data-kind={kind} aria-label={title} aria-busy={!isCurrent}>
      <header>
        <h2>{title}</h2>
        <div>
          {place === "dashboard" && (
            <IconButton icon={Pencil} label="Edit the chart" onClick={() => [goTo("Flow"), select(node.id)]} />
          )}
          {place !== "app" && (
            <IconButton
              icon={pinned ? PinOff : Pin}
              label={pinned ? "Unpin from the dashboard" : "Pin to the dashboard"}
              disabled={readonly}
              onClick={pin}
            />
          )}
          <IconButton
            icon={Table2}
            label="Show the numbers"
            disabled={!hasMarks}
            onClick={() => value && showNumbers(value)}
          />
          {kind !== "figure" && kind !== "table" && (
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
          )}
        </div>
      </header>
      {failure && <FailureMessage failure={failure} />}
      {!value && !failure && <p className="no-chart">Drawing…</p>}
      <Boundary name="This chart" resetKey={value}>
        <Suspense>{value && <Drawn drawing={value} />}</Suspense>
      </Boundary>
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
      {count === 0 && <p className="no-chart">No charts yet. Choose Add chart in the settings.</p>}
      {[...chartsOf(node).keys()].map((number) => (
        <Chart key={number} node={node} number={number} place="step" />
      ))}
    </div>
  );
}
