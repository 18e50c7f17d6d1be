// Typed access to chrome.debugger. Chrome shows the user a bar for as long as it is attached.

import type { ProtocolMapping } from "devtools-protocol/types/protocol-mapping.js";
import { ownCommands } from "./own-commands.ts";

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;

const STALL_MS = 500;

export async function send<M extends keyof Commands>(
  target: chrome.debugger.DebuggerSession,
  method: M,
  ...[params]: Commands[M]["paramsType"]
): Promise<Commands[M]["returnType"]> {
  const result = await ownCommands.time(target.tabId, method, () =>
    chrome.debugger.sendCommand(target, method, params as Record<string, unknown> | undefined),
  );
  return result as Commands[M]["returnType"];
}

/** Listens to one event of one tab, and returns the function that stops listening. */
export function listen<E extends keyof Events>(
  tabId: number,
  event: E,
  listener: (params: Events[E][0], source: chrome.debugger.DebuggerSession) => void,
): () => void {
  const filter = (source: chrome.debugger.DebuggerSession, method: string, params?: object): void => {
    if (source.tabId === tabId && method === event) listener(params as Events[E][0], source);
  };
  chrome.debugger.onEvent.addListener(filter);
  return () => chrome.debugger.onEvent.removeListener(filter);
}

async function attach(tabId: number): Promise<void> {
  await chrome.debugger.attach({ tabId }, "1.3");
  await Promise.all([
    // A dialog that opens before Page.enable can never be answered.
    send({ tabId }, "Page.enable"),
    send({ tabId }, "Emulation.setFocusEmulationEnabled", { enabled: true }),
    startScreencast(tabId),
  ]);
}

/** Focus emulation alone gives one or two frames a second. A screencast, however tiny, restores the full rate. */
function startScreencast(tabId: number): Promise<void> {
  const tiny = { format: "jpeg", quality: 1, maxWidth: 16, maxHeight: 16, everyNthFrame: 1000 } as const;
  return send({ tabId }, "Page.startScreencast", tiny);
}

/** Makes a background tab draw a frame although nothing in it has changed. */
async function redraw(tabId: number): Promise<void> {
  await Promise.all([send({ tabId }, "Page.stopScreencast"), startScreencast(tabId)]);
}

/** In a background tab with nothing to repaint, a capture can wait for ever, so we force new frames. */
export function whileRedrawing<T>(tabId: number, capture: Promise<T>): Promise<T> {
  const redrawing = setInterval(() => redraw(tabId).catch(() => undefined), STALL_MS);
  return capture.finally(() => clearInterval(redrawing));
}

/** The tabs that the debugger is attached to. */
export class AwakeTabs {
  readonly #awake = new Map<number, Promise<void>>();

  start(): void {
    chrome.debugger.onDetach.addListener(({ tabId }) => {
      if (tabId !== undefined) this.#awake.delete(tabId);
    });
  }

  /** Makes a background tab run as if it were in front: timers, animation frames, observers and real input. */
  wake(tabId: number): Promise<void> {
    let waking = this.#awake.get(tabId);
    if (!waking) {
      waking = attach(tabId);
      this.#awake.set(tabId, waking);
      waking.catch(() => this.detach(tabId));
    }
    return waking;
  }

  async detach(tabId: number): Promise<void> {
    this.#awake.delete(tabId);
    await chrome.debugger.detach({ tabId }).catch(() => undefined);
  }

  /** Closes an awake tab, and says whether it did. tabs.remove would raise the tab to show a leave-page prompt. */
  async close(tabId: number): Promise<boolean> {
    if (!this.#awake.has(tabId)) return false;
    const target = (await chrome.debugger.getTargets()).find((target) => target.tabId === tabId);
    if (!target) return false;
    const closed = send({ tabId }, "Target.closeTarget", { targetId: target.id });
    return closed.then(
      () => true,
      () => false,
    );
  }
}

export const awakeTabs = new AwakeTabs();
