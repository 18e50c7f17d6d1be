// The loopback fence around driven tabs.

import { hostOf, isLoopback } from "../../policy/sites.ts";
import { WEB_URLS } from "../browser/request-filters.ts";
import { fence } from "../gate/fence.ts";
import { loopback } from "../gate/loopback.ts";
import type { Session } from "./session.ts";
import { sessions } from "./sessions.ts";
import type { DrivenTab } from "./tab.ts";

const LOOPBACK_URLS = ["localhost", "*.localhost", "127.0.0.1", "[::1]", "0.0.0.0"].map((host) => `*://${host}/*`);

export function fenceDrivenTab({ tab, session }: { tab: DrivenTab; session: Session }): Promise<void> {
  return tab.gone ? Promise.resolve() : fence.addTab(tab.chromeId, session.name);
}

/** Opens the fence to the places that a session's local apps lead to, and lifts it from a tab that the user turns to. */
export function listenForFencedTabs(): void {
  const noteLink = (tabId: number, from: string | undefined, to: string): void => {
    const session = fence.sessionOf(tabId) ?? sessions.ownerOf(tabId)?.session.name;
    if (session !== undefined) loopback.noteLink(session, from, to);
  };
  const redirectedToLoopback = new Set<string>();
  chrome.webRequest.onBeforeRedirect.addListener(
    ({ tabId, requestId, url, redirectUrl }) => {
      if (!URL.canParse(redirectUrl) || !isLoopback(hostOf(new URL(redirectUrl)))) return;
      redirectedToLoopback.add(requestId);
      noteLink(tabId, url, redirectUrl);
    },
    { urls: WEB_URLS },
  );
  chrome.webRequest.onBeforeRequest.addListener(
    ({ tabId, requestId, initiator, url }) => {
      // After a redirect the initiator is still the first page, which did not choose this address.
      if (!redirectedToLoopback.delete(requestId)) noteLink(tabId, initiator, url);
      return undefined;
    },
    { urls: LOOPBACK_URLS },
  );
  // What the user types in the address bar must load, and a rule cannot tell that from the agent's navigation.
  chrome.tabs.onActivated.addListener(({ tabId }) => sessions.ownerOf(tabId) && fence.removeTab(tabId));
}
