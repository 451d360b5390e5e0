/**
 * Notifies the other tabs and embeds that share this storage to reload it. No edit is lost if a message does not
 * arrive.
 */
import { database } from "./database";

export interface TabMessage {
  /** The ids of the flows that changed. */
  flows?: string[] | "all";
  files?: boolean;
  catalog?: boolean;
  backup?: boolean;
  folders?: boolean;
  schedules?: boolean;
  /** A message to show to the user. */
  message?: string;
}

let channel: BroadcastChannel | undefined;

function otherTabs(): BroadcastChannel | undefined {
  const name = database()?.name;
  if (name) channel ??= new BroadcastChannel(`${name} news`);
  return channel;
}

export const notifyOtherTabs = (tabMessage: TabMessage): void => otherTabs()?.postMessage(tabMessage);

export function onTabMessage(listener: (tabMessage: TabMessage) => void): void {
  otherTabs()?.addEventListener("message", ({ data }) => listener(data));
}
