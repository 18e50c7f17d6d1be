// Tabs that a driven page opens. They join its session, behind whatever the user is doing.

import { Fault } from "../../../bridge/wire/fault.ts";
import { send } from "../browser/debugger.ts";
import { OPEN_TAB_BINDING } from "../browser/quiet.ts";
import { activeTabs, restoreWindowFocus } from "../browser/user-focus.ts";
import { userWork } from "../browser/user-work.ts";
import { within } from "../browser/wait.ts";
import { loopback } from "../gate/loopback.ts";
import { fenceDrivenTab } from "./fence.ts";
import type { Session } from "./session.ts";
import { listenInDrivenTabs, sessions } from "./sessions.ts";
import type { DrivenTab } from "./tab.ts";

/** A tab that opens this soon after a step is taken to be caused by the step, and not by the user. */
const STEP_ECHO_MS = 5000;
const COMMIT_MS = 2000;
const LOAD_MS = 30_000;

export function listenForPopups(): void {
  chrome.webNavigation.onCreatedNavigationTarget.addListener(addPopup);
  listenInDrivenTabs("Runtime.bindingCalled", (tab, { name, payload, executionContextId }, { sessionId }) => {
    if (name !== OPEN_TAB_BINDING) return;
    const origin = tab.contexts.originOf(sessionId, executionContextId);
    openDivertedTab(tab, payload, origin).catch((error) => {
      tab.monitor.askedForTabAt = 0;
      tab.monitor.noteError(`No new tab opened. ${Fault.from(error).message}`);
    });
  });
}

/** Whether what happens in the tab now follows from a step, rather than from something that the user did. */
export function isCausedByAgent(tab: DrivenTab): boolean {
  if (userWork.actedLast(tab.chromeId)) return false;
  return tab.operated && (tab.running !== undefined || Date.now() - tab.usedAt < STEP_ECHO_MS);
}

function announce(session: Session, source: DrivenTab, popup: DrivenTab, askedAt: number): void {
  popup.monitor.askedForAt = askedAt;
  session.news.opened.push(popup);
  source.loading.notify();
}

/** Opens the tab that quiet.ts kept the page from opening. */
async function openDivertedTab(source: DrivenTab, payload: string, origin: string | undefined): Promise<void> {
  const { url, refer } = JSON.parse(payload) as { url: string; refer: boolean };
  const session = sessions.ownerOf(source.chromeId)?.session;
  if (!session || !/^https?:\/\//.test(url)) return;
  const isAgents = isCausedByAgent(source);
  if (isAgents) source.monitor.noteTabRequest();
  const askedAt = Date.now();
  const from = await chrome.tabs.get(source.chromeId);
  if (from.active && !(isAgents && source.running))
    return void (await chrome.tabs.create({ url, openerTabId: from.id }));
  if (!isAgents) return;

  const popup = await session.openBehind();
  popup.stepBeganAt = source.stepBeganAt;
  loopback.noteLink(session.name, origin, url);
  await fenceDrivenTab({ session, tab: popup });
  await popup.wake();
  popup.rest();
  const referral = refer ? { referrer: from.url, referrerPolicy: "strictOriginWhenCrossOrigin" as const } : {};
  const navigating = send({ tabId: popup.chromeId }, "Page.navigate", { url, ...referral });
  const started = await within(COMMIT_MS, navigating).catch(() => undefined);
  if (!started?.isDownload) {
    announce(session, source, popup, askedAt);
    return forgetBlankPage(popup).catch(() => undefined);
  }
  await popup.loading.until(() => popup.monitor.hasDownload, LOAD_MS, popup.closed);
  for (const page of popup.monitor.visited) source.monitor.visited.add(page);
  source.monitor.noteDownloads(popup.monitor.drain().downloads ?? [], askedAt);
  await session.release(popup);
}

/** Clears about:blank from a popup's history, since a page may close its own tab only if it has no other entry. */
async function forgetBlankPage({ chromeId, loading, closed }: DrivenTab): Promise<void> {
  const { navigation } = loading;
  await loading.until(() => navigation.stage === "parsed" || !navigation.isLoading, LOAD_MS, closed);
  await send({ tabId: chromeId }, "Page.resetNavigationHistory");
}

/** Adds a tab that Chrome opened for the page to the session. It opened in front, so the user's tab is brought back. */
async function addPopup({
  sourceTabId,
  sourceFrameId,
  tabId,
  url,
}: chrome.webNavigation.WebNavigationSourceCallbackDetails): Promise<void> {
  const { session, tab: source } = sessions.ownerOf(sourceTabId) ?? {};
  if (!session || !source || sessions.ownerOf(tabId) || !isCausedByAgent(source)) return;
  const askedAt = Date.now();
  const opened = await chrome.tabs.update(tabId, { muted: true, autoDiscardable: false }).catch(() => undefined);
  if (!opened) return;
  const popup = session.add(tabId);
  await activeTabs.restore(opened);
  await restoreWindowFocus(await source.focusedWindow, opened.windowId);
  const opener = await chrome.webNavigation.getFrame({ tabId: sourceTabId, frameId: sourceFrameId });
  loopback.noteLink(session.name, opener?.url, url);
  await fenceDrivenTab({ session, tab: popup });
  announce(session, source, popup, askedAt);
}
