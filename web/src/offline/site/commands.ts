/**
 * The commands that a page sends to the service worker. "complete" is answered on its port, with null or an error
 * message.
 */
export type WorkerCommand = "take over" | "complete";
