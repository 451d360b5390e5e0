import { lazy, Suspense } from "react";
import { type Screen, useOfferedScreens, useScreen } from "../flow/screen";
import { OpenLesson } from "../help/entries";
import { Dialogs } from "../ui/Dialog";
import { lazyPart } from "../ui/lazyPart";
import { Toasts } from "../ui/toasts";
import { FilesScreen } from "./Files";
import { FlowScreen } from "./FlowScreen";
import { Panel } from "./Panel";
import { TopBar } from "./TopBar";
import { useWindowInput } from "./useWindowInput";

const SCREENS: Record<Screen, React.ComponentType> = {
  Flow: FlowScreen,
  Dashboard: lazyPart(async () => (await import("../charts/Dashboard")).Dashboard),
  Catalog: lazy(() => import("../catalog/CatalogScreen")),
  Files: FilesScreen,
  Runs: lazyPart(async () => (await import("./RunsScreen")).RunsScreen),
};

export function App() {
  const screen = useScreen((state) => state.screen);
  const Shown = SCREENS[useOfferedScreens().includes(screen) ? screen : "Flow"];
  const isApp = useScreen((state) => state.isApp);
  const hovering = useWindowInput();
  return (
    <div className="app">
      {!isApp && (
        <Panel name="The toolbar" className="top-bar">
          <TopBar />
        </Panel>
      )}
      <Panel name="The lesson">
        <OpenLesson />
      </Panel>
      <div className="app-body">
        <Panel key={screen} name="This screen" className="screen">
          <Suspense>
            <Shown />
          </Suspense>
        </Panel>
      </div>
      {hovering && <div className="drop-veil">Drop to read</div>}
      <Dialogs />
      <Toasts />
    </div>
  );
}
