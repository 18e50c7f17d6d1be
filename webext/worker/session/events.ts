// For what is kept about every driven tab from its first attach, before any step has asked for it.
import type { ProtocolMapping } from "devtools-protocol/types/protocol-mapping.js";
import { ownerOf } from "./session.ts";
import { type DrivenTab, onWake } from "./tab.ts";

type Events = ProtocolMapping.Events;
export type Process = chrome.debugger.DebuggerSession;
type Listener<P> = (tab: DrivenTab, params: P, source: Process) => unknown;

const listeners = new Map<string, Listener<never>[]>();

chrome.debugger.onEvent.addListener((source, method, params) => {
  const interested = listeners.get(method);
  const tab = interested && ownerOf(source.tabId)?.tab;
  if (tab) for (const listener of interested) listener(tab, params as never, source);
});

export function onTabEvent<E extends keyof Events>(event: E, listener: Listener<Events[E][0]>): void {
  listeners.set(event, [...(listeners.get(event) ?? []), listener]);
}

/** Returns a function that gives each tab its own value, for as long as the tab lasts. */
export function perTab<T>(make: () => T): (tab: DrivenTab) => T {
  const values = new WeakMap<DrivenTab, T>();
  return (tab) => {
    const value = values.get(tab) ?? make();
    values.set(tab, value);
    return value;
  };
}

const framesOf = perTab(() => new Set<string>());

onTabEvent("Target.attachedToTarget", (tab, { sessionId }) => framesOf(tab).add(sessionId));
onTabEvent("Target.detachedFromTarget", (tab, { sessionId }) => framesOf(tab).delete(sessionId));

type SetUp = (tab: DrivenTab, process: Process) => Promise<unknown>;

/** Runs now for the page, and for each frame that has a process of its own. */
export async function inEachProcess(tab: DrivenTab, setUp: SetUp): Promise<void> {
  const tabId = tab.chromeId;
  const frames = framesOf(tab);
  // A frame that is stuck must not hold up the page, and one from an earlier attach is gone.
  for (const sessionId of frames) setUp(tab, { tabId, sessionId }).catch(() => frames.delete(sessionId));
  await setUp(tab, { tabId });
}

/** Runs for the page after each attach, and for each frame that gets a process of its own. */
export function onEachProcess(setUp: SetUp): void {
  onWake(async (tab) => void (await setUp(tab, { tabId: tab.chromeId })));
  onTabEvent("Target.attachedToTarget", (tab, { sessionId }) =>
    setUp(tab, { tabId: tab.chromeId, sessionId }).catch(() => undefined),
  );
}
