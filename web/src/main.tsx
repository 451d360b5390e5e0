import "@fontsource-variable/inter/wght.css";
import "@xyflow/react/dist/style.css";
import "./ui/base.css";
import "./ui/overlays.css";
import "./app/app.css";
import "./app/screens.css";
import "./canvas/canvas.css";
import "./drawers/drawers.css";
import "./grid/grid.css";
import "./charts/charts.css";
import { root, startApp } from "./app/start";
import { serveHost } from "./embed/frame";
import { engine } from "./engine/engine";
import { failureOf } from "./engine/errors";

void engine.start();
if (window.parent === window) {
  startApp(null).catch((error) => {
    root.textContent = failureOf(error).message;
  });
} else {
  root.textContent = "Lite Flows is waiting for the page around it to connect.";
  serveHost();
}
