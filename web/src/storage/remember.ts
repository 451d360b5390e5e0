/** Keeps small state of the page in localStorage, beside the database. Backups do not hold it. */
import type { StoreApi } from "zustand";
import { database } from "./database";

/** Storage that is blocked, full or damaged costs only this state, so its errors are not shown. */
export function remember<State>(store: StoreApi<State>, name: string, { followsOtherTabs = false } = {}): void {
  const databaseName = database()?.name;
  if (!databaseName) return;
  const key = `${databaseName} ${name}`;
  function load() {
    try {
      store.setState({ ...JSON.parse(localStorage.getItem(key) ?? "{}") });
    } catch {}
  }
  load();
  if (followsOtherTabs) addEventListener("storage", (event) => (event as StorageEvent).key === key && load());
  store.subscribe((state) => {
    try {
      localStorage.setItem(key, JSON.stringify(state));
    } catch {}
  });
}
