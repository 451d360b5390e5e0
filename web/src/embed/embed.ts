/** embed.js: Lite Flows inside another page. */
import { defineElement } from "./element";
import type * as Api from "./public";
import { Session } from "./session";

export const embed: typeof Api.embed = async (element, options = {}) => {
  const session = new Session();
  session.attach(element, options);
  await session.ready;
  return session;
};

// A server that renders the host's pages has no elements.
if (globalThis.customElements && !customElements.get("lite-flows")) defineElement();
