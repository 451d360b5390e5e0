/** Opens the storage, and shows the designer. */

import { createRoot } from "react-dom/client";
import { config } from "../base/config";
import { startAutomaticRuns } from "../flow/automaticRuns";
import { autosave, followOtherTabs } from "../flow/autosave";
import { concealOpenedFlows } from "../flow/concealOnOpen";
import { watchFlow } from "../flow/inspection";
import { useLimits } from "../flow/limits";
import { openLinks } from "../flow/link";
import { restoreLibrary } from "../flow/manageFlows";
import { upgradeStoredFlows } from "../flow/migration";
import { loadRuns } from "../flow/runHistory";
import { startHelp } from "../help/entries";
import { openDemo } from "../offline/demo/open";
import { refreshCatalog } from "../storage/catalog";
import { openDatabase, type Tenant } from "../storage/database";
import { loadFiles } from "../storage/files";
import { watchFolders } from "../storage/folderScan";
import { openParseCache } from "../storage/parseCache";
import { loadTrust } from "../storage/trust";
import { showError, showMessage } from "../ui/toasts";
import { App } from "./App";
import { rememberPanes } from "./panes";

export const root = document.getElementById("root") as HTMLElement;

export async function startApp(tenant: Tenant | null, headless = false): Promise<void> {
  await openDatabase(tenant, () => showMessage("Another tab has updated Lite Flows. Reload this one to go on saving."));
  // An embedded page has only what its host grants.
  if (!tenant && (await config).connectors) await (await import("./localBackend")).connectLocalBackend();
  // This comes first because it may migrate other stored data.
  if (!useLimits.getState().hostKeepsFlow) await restoreLibrary();
  if (!tenant) await watchFolders();
  await Promise.all([loadFiles(), loadTrust(), loadRuns(), refreshCatalog(), followOtherTabs()]);
  await openParseCache();
  await openDemo().catch(showError);
  autosave();
  concealOpenedFlows();
  const upgrading = upgradeStoredFlows().catch(showError);
  if (!tenant) void upgrading.then(() => Promise.all([openLinks(), startAutomaticRuns()]));
  if (headless) return;
  watchFlow();
  rememberPanes();
  startHelp();
  addEventListener("focus", () => refreshCatalog().catch(showError));
  createRoot(root).render(<App />);
}
