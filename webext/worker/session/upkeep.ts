// Keeps sessions in step with what pages and the user do to their tabs.

import { Fault } from "../../../bridge/wire/fault.ts";
import { listenInDrivenTabs, sessions } from "./sessions.ts";
import type { DrivenTab } from "./tab.ts";

const STOP_MS = 5 * 60_000;
/** A session this long unused is ended for it, since an agent that was killed never ends its own. */
const ABANDONED_MS = 24 * 3600_000;

export function stoppedByUser(): Fault {
  return new Fault(
    "denied",
    "The user pressed Cancel on Chrome's debugging bar, which stops this session's steps for five minutes. Do not retry: ask them how to go on.",
  );
}

export function listenForTabChanges(): void {
  chrome.tabs.onRemoved.addListener(noteClosed);
  chrome.debugger.onDetach.addListener(noteDetached);
  listenInDrivenTabs("Inspector.targetCrashed", (tab, _, { sessionId }) => sessionId || noteCrashed(tab));
  for (const event of [chrome.webNavigation.onCommitted, chrome.webNavigation.onHistoryStateUpdated]) {
    event.addListener(({ tabId, url }) => void sessions.ownerOf(tabId)?.tab.inspectors.listedPaths.note(url));
  }
  chrome.alarms.onAlarm.addListener(endAbandoned);
}

function noteClosed(tabId: number): void {
  const { session, tab } = sessions.ownerOf(tabId) ?? {};
  if (!session || !tab) return;
  session.news.closed.push(tab.record.id);
  session.drop(tab);
  tab.running?.abort(new Fault("tab_gone", `Tab ${tab.record.id} was closed while the step ran. Open the page again.`));
}

/** No command is answered in a crashed tab, so it leaves its session like one that was closed. */
function noteCrashed(tab: DrivenTab): void {
  const session = sessions.ownerOf(tab.chromeId)?.session;
  tab.crashed = true;
  session?.drop(tab);
  tab.running?.abort(new Fault("tab_gone", `Tab ${tab.record.id} crashed while the step ran. Open the page again.`));
  void session?.release(tab);
}

function noteDetached({ tabId }: chrome.debugger.Debuggee, reason: string): void {
  const { session, tab } = sessions.ownerOf(tabId) ?? {};
  if (!session || !tab) return;
  tab.detached();
  if (reason !== "canceled_by_user") return;
  tab.cancelled = true;
  session.stoppedUntil = Date.now() + STOP_MS;
  tab.running?.abort(stoppedByUser());
  void tab.unmute();
}

async function endAbandoned(): Promise<void> {
  for (const session of await sessions.all()) if (Date.now() - session.usedAt > ABANDONED_MS) await session.end();
}
