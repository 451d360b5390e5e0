import "@fontsource-variable/inter/wght.css";
import "@xyflow/react/dist/style.css";
import "./ui/base.css";
import "./ui/overlays.css";
import "./ui/layout.css";
import "./ui/pane.css";
import "./app/app.css";
import "./app/topBar.css";
import "./app/flowScreen.css";
import "./app/screens.css";
import "./app/folders.css";
import "./catalog/screens.css";
import "./backup/backup.css";
import "./canvas/canvas.css";
import "./canvas/cards.css";
import "./drawers/drawers.css";
import "./grid/grid.css";
import "./charts/charts.css";
import "./offline/offline.css";
import { root, startApp } from "./app/start";
import { IS_SINGLE_FILE } from "./base/appFiles";
import { failureOf } from "./base/errors";
import { serveHost } from "./embed/frame";
import { engine } from "./engine/engine";
import { keepOffline } from "./offline/site/keepOffline";

function start(isEmbedded: boolean): void {
  void engine.start();
  if (IS_SINGLE_FILE) document.documentElement.dataset.offline = "ready";
  else void keepOffline(isEmbedded);
  if (isEmbedded) {
    root.textContent = "Lite Flows is waiting for the page around it to connect.";
    serveHost();
  } else {
    startApp(null).catch((error) => {
      root.textContent = failureOf(error).message;
    });
  }
}

// In an unsupported browser, browserCheck.ts has already shown what is missing.
if (document.documentElement.dataset.engine !== "unsupported") start(window.parent !== window);
