/** The pinned charts, with the flow's parameters as their controls. */
import { LayoutDashboard, Workflow } from "lucide-react";
import { useId, useState } from "react";
import { ParameterValue } from "../drawers/ParameterValue";
import { controlsOf, pinnedCharts } from "../flow/dashboard";
import { nameOf } from "../flow/library";
import { useReadonly } from "../flow/limits";
import { goTo, useScreen } from "../flow/screen";
import { edit, useFlow } from "../flow/store";
import type { Parameter } from "../generated/types";
import { Empty } from "../ui/Empty";
import { Chart } from "./Charts";

function Control({ parameter, onChange }: { parameter: Parameter; onChange(value: string | null): void }) {
  const id = useId();
  const label = parameter.name.replaceAll("_", " ").trim() || parameter.name;
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <ParameterValue id={id} label={label} parameter={parameter} onChange={onChange} isRequired />
      {parameter.description && <p className="help">{parameter.description}</p>}
    </div>
  );
}

/** Trying a value changes only this view. The flow, and so what a run writes, keeps its own until it is told to. */
function useTriedParameters(own: Parameter[] | undefined) {
  const [tried, setTried] = useState<{ own: typeof own; parameters: Parameter[] }>();
  const parameters = tried?.own === own ? tried?.parameters : undefined;
  const isChanged = parameters?.some((each, index) => String(each.default) !== String(own?.[index]?.default));
  function change(name: string, value: string | null) {
    const changed = (parameters ?? own ?? []).map((each) => (each.name === name ? { ...each, default: value } : each));
    setTried({ own, parameters: changed });
  }
  return { parameters: isChanged ? parameters : undefined, change, reset: () => setTried(undefined) };
}

function OpensHere() {
  const opensHere = useFlow(({ flow }) => flow.opens_on === "dashboard");
  return (
    <label className="check">
      <input
        type="checkbox"
        checked={opensHere}
        onChange={({ target }) => edit((flow) => ({ ...flow, opens_on: target.checked ? "dashboard" : undefined }))}
      />
      Open demos and embeds here
    </label>
  );
}

export function Dashboard() {
  const flow = useFlow((state) => state.flow);
  const [isApp, readonly] = [useScreen((state) => state.isApp), useReadonly()];
  const { parameters, change, reset } = useTriedParameters(flow.parameters);
  const [pinned, controls] = [pinnedCharts(flow), controlsOf({ ...flow, parameters: parameters ?? flow.parameters })];
  const mayEdit = !isApp && !readonly;
  const charts = (areFigures: boolean) =>
    pinned
      .filter(({ kind }) => (kind === "figure") === areFigures)
      .map(({ node, number }) => (
        <Chart
          key={`${node.id} ${number}`}
          node={node}
          number={number}
          place={isApp ? "app" : "dashboard"}
          parameters={parameters}
        />
      ));
  return (
    <main className="screen wide dashboard">
      <header>
        {/* Without the toolbar, this is the heading of the whole page. */}
        <h2 aria-level={isApp ? 1 : undefined}>{isApp ? flow.name || "Dashboard" : "Dashboard"}</h2>
        <span className="help spacer">{!isApp && `The pinned charts of ${nameOf(flow)}`}</span>
        {mayEdit && (pinned.length > 0 || flow.opens_on) && <OpensHere />}
        {isApp && (
          <button type="button" className="quiet" onClick={() => goTo("Flow")}>
            <Workflow size={14} /> Show the flow
          </button>
        )}
      </header>
      {pinned.length === 0 && (
        <Empty icon={LayoutDashboard} title="No charts are pinned">
          <p>Add an Explore step to the flow, and pin its charts to see them side by side here.</p>
        </Empty>
      )}
      {controls.length > 0 && (
        <fieldset className="dashboard-controls" aria-label="Controls">
          {controls.map((parameter) => (
            <Control key={parameter.name} parameter={parameter} onChange={(value) => change(parameter.name, value)} />
          ))}
          <div className="row">
            <button type="button" disabled={!parameters} onClick={reset}>
              Reset
            </button>
            {mayEdit && (
              <button
                type="button"
                disabled={!parameters}
                title="Previews and runs will use these values too"
                onClick={() => edit((current) => ({ ...current, parameters }))}
              >
                Keep in the flow
              </button>
            )}
          </div>
        </fieldset>
      )}
      <div className="dashboard-figures">{charts(true)}</div>
      <div className="dashboard-charts">{charts(false)}</div>
    </main>
  );
}
