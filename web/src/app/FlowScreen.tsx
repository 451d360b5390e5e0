/**
 * The steps, the selected step's settings, and its table. A narrow window has one column: tabs choose what is above the
 * table. Each part keeps its place in the tree, so that turning a phone loses nothing that is half done.
 */
import { ReactFlowProvider } from "@xyflow/react";
import { List, Maximize2, Minimize2, SlidersHorizontal, Table2, Workflow } from "lucide-react";
import { useEffect, useState } from "react";
import { Canvas } from "../canvas/Canvas";
import { Palette } from "../canvas/Palette";
import { TableList } from "../catalog/TableList";
import { Drawer } from "../drawers/Drawer";
import { stepLabel } from "../flow/labels";
import { useReadonly } from "../flow/limits";
import { inReadingOrder } from "../flow/order";
import { useOfferedScreens } from "../flow/screen";
import { select, useFlow, useSelectedNode } from "../flow/store";
import { Preview } from "../grid/Preview";
import { Boundary } from "../ui/Boundary";
import { IconButton } from "../ui/IconButton";
import { useIsNarrow, useIsWide } from "../ui/media";
import { Pane, type PaneState } from "../ui/Pane";
import { Tabs } from "../ui/Tabs";
import { FileList } from "./Files";
import { Panel } from "./Panel";
import { changePane, type PaneName, usePanes } from "./panes";
import { RunReport } from "./RunReport";
import { StepList } from "./StepList";
import { Welcome } from "./Welcome";

const TAB_ICONS = { Steps: List, Diagram: Workflow, Settings: SlidersHorizontal, Table: Table2 };
type Tab = keyof typeof TAB_ICONS;

function Side() {
  const offered = useOfferedScreens();
  return (
    <div className="side">
      <Panel name="The palette">
        <Palette />
      </Panel>
      <div className="side-data">
        <Panel name="The files">{offered.includes("Files") && <FileList />}</Panel>
        <Panel name="The tables">{offered.includes("Catalog") && <TableList />}</Panel>
      </div>
    </div>
  );
}

/** Says whose table this is, when no step is in view. */
function StepChoice({ selected }: { selected: string | undefined }) {
  const flow = useFlow((state) => state.flow);
  return (
    <label className="step-choice row">
      Step
      <select value={selected ?? ""} onChange={({ target }) => select(target.value)}>
        <option value="" hidden />
        {inReadingOrder(flow).map(({ id }) => (
          <option key={id} value={id}>
            {stepLabel(flow, id)}
          </option>
        ))}
      </select>
    </label>
  );
}

function selectLastStep(): void {
  const { flow, selection } = useFlow.getState();
  const last = inReadingOrder(flow).at(-1);
  if (last && selection.length !== 1) select(last.id);
}

/** The tab of a narrow window. Closing the settings leads back to the tab that was open before them. */
function useTab() {
  const [[tab, before], setTabs] = useState<[Tab, Tab]>(["Steps", "Steps"]);
  const isNarrow = useIsNarrow();
  const added = useFlow((state) => state.added);
  // A new step needs its settings, unless it was made in the table.
  useEffect(() => {
    if (added && isNarrow)
      setTabs(([now, last]) => (now === "Table" || now === "Settings" ? [now, last] : ["Settings", now]));
  }, [added, isNarrow]);
  return { tab, before, setTab: (next: Tab) => next === tab || setTabs([next, tab]) };
}

export function FlowScreen() {
  const node = useSelectedNode();
  const id = useFlow((state) => state.id);
  const isEmpty = useFlow(({ flow }) => flow.nodes.length === 0 && !flow.notes?.length);
  const [readonly, panes] = [useReadonly(), usePanes()];
  const [isNarrow, isWide] = [useIsNarrow(), useIsWide()];
  const { tab: chosenTab, before, setTab } = useTab();
  const tab = chosenTab === "Settings" && !node ? before : chosenTab;

  const isTableFull = !isEmpty && (isNarrow ? tab === "Table" : Boolean(panes.isTableFull));
  const hasList = !isEmpty && (isNarrow ? tab === "Steps" : isTableFull);
  const hasCanvas = isEmpty || (isNarrow ? tab === "Diagram" : !isTableFull);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each flow that is opened starts at its result
  useEffect(() => {
    if (!hasCanvas) selectLastStep();
  }, [hasCanvas, id]);

  const pane = (name: PaneName, isFixed = false) => ({
    ...panes[name],
    name,
    onChange: isFixed ? null : (change: PaneState) => changePane(name, change),
  });
  function showSettings(isShown: boolean) {
    if (isNarrow) setTab(isShown ? "Settings" : before);
    else changePane("settings", { isFolded: !isShown });
  }
  return (
    <main className="flow-screen" data-narrow={isNarrow} data-table-full={isTableFull}>
      {hasCanvas && !isNarrow && !readonly && (
        <Pane isFolded={!isWide} {...pane("palette")} className="palette-pane" side="left" limits={[10, 30]}>
          <Side />
        </Pane>
      )}
      {hasList && (
        <Pane {...pane("steps", isNarrow)} className="steps-pane" side="left" limits={[10, 40]}>
          <Panel name="The steps">
            <StepList onSettings={() => showSettings(true)} />
          </Panel>
        </Pane>
      )}
      {hasCanvas && (
        <div className="canvas">
          <Panel name="The canvas">
            <ReactFlowProvider key={id}>
              <Canvas />
            </ReactFlowProvider>
            {isEmpty && <Welcome />}
          </Panel>
        </div>
      )}
      {isTableFull && (isNarrow || panes.steps?.isFolded) && <StepChoice selected={node?.id} />}
      <Panel name="The last run" className="run-report">
        <RunReport foldsOn={isNarrow ? `${tab} ${node?.id}` : undefined} onGoTo={() => showSettings(true)} />
      </Panel>
      {!isEmpty && (
        <Pane {...pane("table", isTableFull)} className="table-pane" side="bottom" limits={[12, 80]}>
          <div className="preview">
            <Boundary name="The preview" resetKey={node}>
              <Preview node={node} />
            </Boundary>
            {!isNarrow && (
              <IconButton
                icon={isTableFull ? Minimize2 : Maximize2}
                label={isTableFull ? "Show the diagram" : "Fill the window with the table"}
                onClick={() => usePanes.setState({ isTableFull: !isTableFull })}
              />
            )}
          </div>
        </Pane>
      )}
      {node && (!isNarrow || tab === "Settings") && (
        <Pane {...pane("settings", isNarrow)} className="settings-pane" side="right" limits={[15, 60]}>
          <Panel key={`${id} ${node.id} ${readonly}`} name="This step" className="failed-drawer">
            {/* Without the diagram, the table is what the user came for, so its step stays selected. */}
            <Drawer node={node} onClose={() => (hasCanvas ? select() : showSettings(false))} />
          </Panel>
        </Pane>
      )}
      {isNarrow && !isEmpty && (
        <Tabs
          label="Part of the flow"
          names={Object.keys(TAB_ICONS) as Tab[]}
          current={tab}
          icons={TAB_ICONS}
          onChange={(next) => [next === "Diagram" || selectLastStep(), setTab(next)]}
        />
      )}
    </main>
  );
}
