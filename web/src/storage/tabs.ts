/** Tells the other tabs and embeds of this storage to read it again. No edit depends on the news arriving. */
import { database } from "./database";

export interface TabMessage {
  /** Their ids. */
  flows?: string[] | "all";
  files?: boolean;
  catalog?: boolean;
  backup?: boolean;
  /** For the user to read. */
  message?: string;
}

let channel: BroadcastChannel | undefined;

function otherTabs(): BroadcastChannel | undefined {
  const name = database()?.name;
  if (name) channel ??= new BroadcastChannel(`${name} news`);
  return channel;
}

export const notifyOtherTabs = (news: TabMessage): void => otherTabs()?.postMessage(news);

export function onTabMessage(listener: (news: TabMessage) => void): void {
  otherTabs()?.addEventListener("message", ({ data }) => listener(data));
}
