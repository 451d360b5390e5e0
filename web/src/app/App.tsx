import { ReactFlowProvider } from "@xyflow/react";
import { lazy, Suspense } from "react";
import { Canvas } from "../canvas/Canvas";
import { Palette } from "../canvas/Palette";
import { TableList } from "../catalog/TableList";
import { Dashboard } from "../charts/Charts";
import { Drawer } from "../drawers/Drawer";
import { useReadonly } from "../flow/limits";
import { type Screen, useOfferedScreens, useScreen } from "../flow/screen";
import { useFlow, useSelectedNode } from "../flow/store";
import { Preview } from "../grid/Preview";
import { Boundary } from "../ui/Boundary";
import { Dialogs } from "../ui/Dialog";
import { Toasts } from "../ui/toasts";
import { FileList, FilesScreen } from "./Files";
import { Panel } from "./Panel";
import { RunReport } from "./RunReport";
import { RunsScreen } from "./RunsScreen";
import { TopBar } from "./TopBar";
import { useWindowInput } from "./useWindowInput";
import { Welcome } from "./Welcome";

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

function FlowScreen() {
  const node = useSelectedNode();
  const id = useFlow((state) => state.id);
  const isEmpty = useFlow(({ flow }) => flow.nodes.length === 0 && !flow.notes?.length);
  const readonly = useReadonly();
  return (
    <>
      {!readonly && <Side />}
      <main className="flow-screen">
        <div className="canvas">
          <Panel name="The canvas">
            <ReactFlowProvider key={id}>
              <Canvas />
            </ReactFlowProvider>
            {isEmpty && <Welcome />}
          </Panel>
          <Panel name="The last run">
            <RunReport />
          </Panel>
        </div>
        {!isEmpty && (
          <Boundary name="The preview" resetKey={node}>
            <Preview node={node} />
          </Boundary>
        )}
      </main>
      {node && (
        <Panel key={`${id} ${node.id} ${readonly}`} name="This step" className="failed-drawer">
          <Drawer node={node} />
        </Panel>
      )}
    </>
  );
}

const SCREENS: Record<Screen, React.ComponentType> = {
  Flow: FlowScreen,
  Dashboard,
  Catalog: lazy(() => import("../catalog/CatalogScreen")),
  Files: FilesScreen,
  Runs: RunsScreen,
};

export function App() {
  const screen = useScreen((state) => state.screen);
  const Shown = SCREENS[useOfferedScreens().includes(screen) ? screen : "Flow"];
  const hovering = useWindowInput();
  return (
    <div className="app">
      <Panel name="The toolbar" className="top-bar">
        <TopBar />
      </Panel>
      <Panel key={screen} name="This screen" className="screen">
        <Suspense>
          <Shown />
        </Suspense>
      </Panel>
      {hovering && <div className="drop-veil">Drop to read</div>}
      <Dialogs />
      <Toasts />
    </div>
  );
}
