import { ReactFlowProvider } from "@xyflow/react";
import { FilePlus2 } from "lucide-react";
import { Canvas } from "../canvas/Canvas";
import { Palette } from "../canvas/Palette";
import { TableList } from "../catalog/TableList";
import { Drawer } from "../drawers/Drawer";
import { readFiles } from "../flow/addFiles";
import { createNode, useFlow, useSelectedNode } from "../flow/store";
import { Preview } from "../grid/Preview";
import { Toasts } from "../ui/toasts";
import { pickArrivals } from "../ui/transfer";
import { FileList } from "./FileList";
import { RunReport } from "./RunReport";
import { TopBar } from "./TopBar";
import { useWindowInput } from "./useWindowInput";

function Welcome() {
  return (
    <div className="welcome">
      <FilePlus2 size={32} strokeWidth={1.4} />
      <h2>Drop a file or folder anywhere</h2>
      <p>CSV, Excel, Parquet, JSON, XML and more. It never leaves your browser.</p>
      <div className="choices">
        <button type="button" className="primary" onClick={async () => readFiles(await pickArrivals("many"))}>
          Choose a file
        </button>
        <button type="button" onClick={() => createNode("manual_input")}>
          Type a table
        </button>
      </div>
    </div>
  );
}

export function App() {
  const node = useSelectedNode();
  const isEmpty = useFlow((state) => state.flow.nodes.length === 0);
  const hovering = useWindowInput();
  return (
    <div className="app">
      <TopBar />
      <div className="side">
        <Palette />
        <FileList />
        <TableList />
      </div>
      <main>
        <div className="canvas">
          <ReactFlowProvider>
            <Canvas />
          </ReactFlowProvider>
          {isEmpty && <Welcome />}
          <RunReport />
        </div>
        {node ? (
          <Preview key={node.id} node={node} />
        ) : (
          !isEmpty && (
            <p className="preview hint">Select a step to see its table. A click in the palette adds the next step.</p>
          )
        )}
      </main>
      {node && <Drawer key={node.id} node={node} />}
      {hovering && <div className="drop-veil">Drop to read</div>}
      <Toasts />
    </div>
  );
}
