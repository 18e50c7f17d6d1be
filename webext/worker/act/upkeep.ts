// Keeps sessions in step with what pages and the user do to their tabs.
import { Fault } from "../../../bridge/wire/fault.ts";
import { allSessions, ownerOf } from "./session.ts";

/** A tab that opens this soon after a step is the step's doing, and not the user's. */
const POPUP_WINDOW_MS = 5000;
const STOP_MS = 5 * 60_000;
/** An agent that was killed never ends its session. */
const ABANDONED_MS = 24 * 3600_000;

export function stoppedByUser(): Fault {
  return new Fault(
    "denied",
    "The user pressed Cancel on Chrome's debugging bar, which stops this session's steps for five minutes. Do not retry: ask them how to go on.",
  );
}

export function tendSessions(): void {
  chrome.webNavigation.onCreatedNavigationTarget.addListener(claimPopup);
  chrome.tabs.onRemoved.addListener(noteClosed);
  chrome.debugger.onDetach.addListener(noteDetached);
  chrome.alarms.onAlarm.addListener(endAbandoned);
}

async function claimPopup({
  sourceTabId,
  tabId,
}: chrome.webNavigation.WebNavigationSourceCallbackDetails): Promise<void> {
  const source = ownerOf(sourceTabId);
  if (!source || ownerOf(tabId) || !(source.tab.running || Date.now() - source.tab.usedAt < POPUP_WINDOW_MS)) return;
  source.session.news.opened.push(source.session.add(tabId));
  source.tab.monitor.notify();
  const popup = await chrome.tabs.update(tabId, { muted: true, autoDiscardable: false }).catch(() => undefined);
  if (!popup?.active) return;
  // A script opened it in front, out of the reach of our click's modifier. The user gets their tab back.
  const others = await chrome.tabs.query({ windowId: popup.windowId, active: false });
  const [previous] = others
    .sort((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0))
    .filter(({ id }) => !ownerOf(id));
  if (previous?.id !== undefined) await chrome.tabs.update(previous.id, { active: true });
}

function noteClosed(tabId: number): void {
  const { session, tab } = ownerOf(tabId) ?? {};
  if (!session || !tab) return;
  session.news.closed.push(tab.record.id);
  session.drop(tab);
  tab.running?.abort(new Fault("tab_gone", `Tab ${tab.record.id} was closed while the step ran. Open the page again.`));
}

function noteDetached({ tabId }: chrome.debugger.Debuggee, reason: string): void {
  const { session, tab } = ownerOf(tabId) ?? {};
  if (!session || !tab) return;
  tab.detached();
  if (reason !== "canceled_by_user") return;
  session.stoppedUntil = Date.now() + STOP_MS;
  tab.running?.abort(stoppedByUser());
  void tab.unmute();
}

async function endAbandoned(): Promise<void> {
  for (const session of await allSessions()) if (Date.now() - session.usedAt > ABANDONED_MS) await session.end();
}
