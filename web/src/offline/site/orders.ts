/** What a page may tell the service worker. "complete" is answered on its port, with null or what went wrong. */
export type Order = "take over" | "complete";
