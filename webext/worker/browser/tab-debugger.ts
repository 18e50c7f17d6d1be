// The debugger's view of one tab, whose frames from other sites run in processes of their own.
import type { ProtocolMapping } from "devtools-protocol/types/protocol-mapping.js";

export type ProtocolEvents = ProtocolMapping.Events;
/** The page's process or, with a sessionId, that of one of its frames. */
export type Process = chrome.debugger.DebuggerSession;

type Listener<P> = (params: P, process: Process) => unknown;

export class TabDebugger {
  readonly tabId: number;
  readonly #listeners = new Map<string, Listener<never>[]>();
  readonly #frameSessions = new Set<string>();

  constructor(tabId: number) {
    this.tabId = tabId;
    chrome.debugger.onEvent.addListener(this.#dispatch);
    this.on("Target.attachedToTarget", ({ sessionId }) => this.#frameSessions.add(sessionId));
    this.on("Target.detachedFromTarget", ({ sessionId }) => this.#frameSessions.delete(sessionId));
  }

  /** Listens until dispose(). */
  on<E extends keyof ProtocolEvents>(event: E, listener: Listener<ProtocolEvents[E][0]>): void {
    this.#listeners.set(event, [...(this.#listeners.get(event) ?? []), listener]);
  }

  /** Runs for the page, and for each frame that has its own process. */
  async inEachProcess(setUp: (process: Process) => Promise<unknown>): Promise<void> {
    const { tabId } = this;
    // Frames are not awaited: a stuck one must not hold up the page, and one from an earlier attach is gone.
    for (const sessionId of this.#frameSessions)
      setUp({ tabId, sessionId }).catch(() => this.#frameSessions.delete(sessionId));
    await setUp({ tabId });
  }

  dispose(): void {
    chrome.debugger.onEvent.removeListener(this.#dispatch);
  }

  readonly #dispatch = (source: Process, method: string, params?: object): void => {
    if (source.tabId !== this.tabId) return;
    for (const listener of this.#listeners.get(method) ?? []) listener(params as never, source);
  };
}
