// The page's own script contexts, one for each frame, in whichever process the frame runs.
import { listen, send } from "./debugger.ts";
import { keepInBackground } from "./quiet.ts";

export interface ScriptContext {
  session: chrome.debugger.DebuggerSession;
  /** Undefined for the main frame. */
  contextId: number | undefined;
}

export class Contexts {
  readonly #tabId: number;
  readonly #contexts = new Map<string, ScriptContext & { origin: string }>();
  readonly #stops: (() => void)[];

  constructor(tabId: number) {
    this.#tabId = tabId;
    const forget = (sessionId: string | undefined): void => {
      for (const [key, { session }] of this.#contexts) if (session.sessionId === sessionId) this.#contexts.delete(key);
    };
    this.#stops = [
      listen(tabId, "Runtime.executionContextCreated", ({ context }, { sessionId }) => {
        if (!context.auxData?.isDefault) return;
        this.#contexts.set(context.uniqueId, {
          session: { tabId, sessionId },
          contextId: context.id,
          origin: context.origin,
        });
      }),
      listen(tabId, "Runtime.executionContextDestroyed", (event) =>
        this.#contexts.delete(event.executionContextUniqueId),
      ),
      listen(tabId, "Runtime.executionContextsCleared", (_, { sessionId }) => forget(sessionId)),
      listen(tabId, "Target.detachedFromTarget", ({ sessionId }) => forget(sessionId)),
      listen(tabId, "Target.attachedToTarget", ({ sessionId }) => follow({ tabId, sessionId }).catch(() => undefined)),
    ];
  }

  /** Call after each attach. */
  start(): Promise<void> {
    this.#contexts.clear();
    return follow({ tabId: this.#tabId });
  }

  originOf(sessionId: string | undefined, id: number): string | undefined {
    const all = [...this.#contexts.values()];
    return all.find(({ session, contextId }) => session.sessionId === sessionId && contextId === id)?.origin;
  }

  /**
   * Finds the context whose window cancels this probe event. Chrome offers no other link from a frame id to a context.
   */
  async answering(eventName: string): Promise<ScriptContext | undefined> {
    const expression = `!dispatchEvent(new Event(${JSON.stringify(eventName)}, { cancelable: true }))`;
    const probes = [...this.#contexts.values()].map(async (context) => {
      const { result } = await send(context.session, "Runtime.evaluate", {
        expression,
        contextId: context.contextId,
        silent: true,
      });
      return result.value === true ? context : Promise.reject();
    });
    return Promise.any(probes).catch(() => undefined);
  }

  dispose(): void {
    for (const stop of this.#stops) stop();
  }
}

async function follow(session: chrome.debugger.DebuggerSession): Promise<void> {
  const frames = { autoAttach: true, flatten: true, waitForDebuggerOnStart: false, filter: [{ type: "iframe" }] };
  await Promise.all([
    send(session, "Runtime.enable"),
    send(session, "Target.setAutoAttach", frames),
    keepInBackground(session),
  ]);
}
