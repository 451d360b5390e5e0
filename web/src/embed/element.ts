/** `<lite-flows>`: an embed that lives as long as its element is in the page. */
import type { Backends, Consent, Data, EmbedOptions, LiteError, LiteEvents } from "./public";
import { type GivenFlow, Session } from "./session";

const SETTINGS = ["readonly", "palette", "locked", "original", "theme", "accent"];
/** Changing one of these options recreates the frame. */
const FRAME_OPTIONS = ["src", "storage", "headless", "trusted"];
const OPTIONS = [...SETTINGS, ...FRAME_OPTIONS, "flow", "backends"];
const CALLS = ["setInput", "addFile", "loadFlow", "getFlow", "run", "stop"] as const;
const EVENTS: Array<keyof LiteEvents> = ["ready", "change", "progress", "output"];

function fromAttribute(name: string, text: string | null): unknown {
  if (text === null) return undefined;
  if (name === "palette" || name === "locked") return text.split(/[\s,]+/).filter(Boolean);
  if (name === "trusted") return text !== "false"; // a template may write that, and must not give consent by it
  return name === "readonly" || name === "headless" || text;
}

export function defineElement(): void {
  // A constructed sheet passes a content security policy that forbids inline styles.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(":host(:not([hidden])){display:block}");

  class LiteFlows extends HTMLElement {
    static observedAttributes = OPTIONS;
    readonly #root = Object.assign(this.attachShadow({ mode: "open" }), { adoptedStyleSheets: [sheet] });
    #options: Record<string, unknown> = {};
    #optionsObject: EmbedOptions = {};
    /** The flow as the host last gave it, without the edits since. */
    #givenFlow: unknown;
    /**
     * The flow that the host's consent covers. If the host passes back the flow of a `change` event, that is not
     * consent to code that the user added.
     */
    #consented: GivenFlow = {};
    #inputs: Record<string, Data> = {};
    #session = this.#newSession();
    #isAttached = false;

    static {
      for (const name of OPTIONS) {
        Object.defineProperty(LiteFlows.prototype, name, {
          get(this: LiteFlows) {
            return this.#options[name];
          },
          set(this: LiteFlows, value) {
            this.#set(name, value);
          },
        });
      }
      for (const name of CALLS) {
        Object.defineProperty(LiteFlows.prototype, name, {
          async value(this: LiteFlows, first: never, second: never, third: never) {
            const result = await this.#session[name](first, second, third);
            if (name !== "loadFlow") return result;
            this.#options.flow = this.#givenFlow = first;
            this.#consented = { flow: first, trusted: (second as Consent | undefined)?.trusted };
            return result;
          },
        });
      }
    }

    get ready(): Promise<void> {
      return this.#session.ready;
    }

    get options(): EmbedOptions {
      return this.#optionsObject;
    }

    set options(given: EmbedOptions | undefined) {
      const [before, now] = [this.#optionsObject, given ?? {}] as [Record<string, unknown>, Record<string, unknown>];
      this.#optionsObject = now;
      for (const name in { ...before, ...now }) if (now[name] !== before[name]) this.#set(name, now[name]);
    }

    get inputs(): Record<string, Data> {
      return this.#inputs;
    }

    set inputs(given: Record<string, Data> | undefined) {
      const before = this.#inputs;
      this.#inputs = { ...given };
      this.#sendInputs(before);
    }

    attributeChangedCallback(name: string, before: string | null, now: string | null): void {
      if (now !== before) this.#set(name, fromAttribute(name, now));
    }

    connectedCallback(): void {
      // A property that was set before this element was defined hides its setter.
      for (const name of [...OPTIONS, "options", "inputs"] as Array<keyof this>) {
        if (!Object.hasOwn(this, name)) continue;
        const value = this[name];
        delete this[name];
        this[name] = value;
      }
      if (this.#session.hasEnded) this.#session = this.#newSession();
      const session = this.#session;
      // Attach in a microtask, so that properties set right after the element is added apply from the start.
      queueMicrotask(() => {
        if (session.hasEnded) return;
        this.#isAttached = true;
        session.attach(this.#root, this.#options, this.#consented);
      });
      this.#sendInputs({});
    }

    disconnectedCallback(): void {
      this.#isAttached = false;
      this.#session.destroy();
    }

    #newSession(): Session {
      const session = new Session();
      session.on("change", (flow) => {
        this.#options.flow &&= flow;
      });
      for (const name of EVENTS) session.on(name, (detail) => this.#emit(name, detail));
      this.#reportErrors(session.ready);
      return session;
    }

    #set(name: string, value: unknown): void {
      if (name === "flow") this.#givenFlow = value;
      if (value === this.#options[name]) return;
      if (name === "flow") this.#consented = { flow: value as GivenFlow["flow"] };
      if (name === "storage") this.#options.flow = this.#givenFlow; // one tenant's edits are not for the next
      this.#options[name] = value;
      if (!this.#isAttached) return;
      if (name === "flow" && value) this.#reportErrors(this.#session.loadFlow(value));
      if (SETTINGS.includes(name)) this.#reportErrors(this.#session.configure({ [name]: value }));
      if (FRAME_OPTIONS.includes(name) || (name === "backends" && !this.#session.updateBackends(value as Backends))) {
        this.disconnectedCallback();
        this.connectedCallback();
      }
    }

    #sendInputs(before: Record<string, Data>): void {
      for (const [name, data] of this.isConnected ? Object.entries(this.#inputs) : []) {
        if (data !== before[name]) this.#reportErrors(this.#session.setInput(name, data));
      }
    }

    #emit(name: string, detail: unknown): void {
      this.dispatchEvent(new CustomEvent(name, { detail }));
    }

    /** A property setter has no promise to reject, so its errors are dispatched as `error` events. */
    #reportErrors(work: Promise<unknown>): void {
      work.catch((error: LiteError) => error.code === "destroyed" || this.#emit("error", error));
    }
  }

  customElements.define("lite-flows", LiteFlows);
}
