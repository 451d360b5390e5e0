/** Tells the other tabs and embeds of this storage to read it again. No edit depends on the news arriving. */
import { database } from "./database";

export interface News {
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

export const tellOtherTabs = (news: News): void => otherTabs()?.postMessage(news);

export function onNews(listener: (news: News) => void): void {
  otherTabs()?.addEventListener("message", ({ data }) => listener(data));
}
