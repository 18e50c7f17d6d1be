// Downloads in driven tabs. Chrome does not say which tab began one, so each is matched by address and time to a tab's request.

import { isTaken } from "../../state/ledger.ts";
import { discardDownload } from "../browser/downloads.ts";
import { permitsSession } from "../gate/gate.ts";
import { isCausedByAgent } from "./popups.ts";
import type { Session } from "./session.ts";
import { listenInDrivenTabs, sessions } from "./sessions.ts";
import type { DrivenTab } from "./tab.ts";

/** The longest gap between the debugger's event for a download and the downloads API's. */
const PAIRING_MS = 5000;
/** How long a new tab's request may take to turn out to be a download. */
const NEW_TAB_MS = 60_000;
/** Chrome shortens a data: URL. */
const COMPARED_LENGTH = 500;
const MAX_UNCOLLECTED = 50;

function comparable(url: string): string {
  return url.replace(/#.*/s, "").slice(0, COMPARED_LENGTH);
}

/**
 * Any agent can read the Downloads folder, so a file from a page that the session may not read is discarded, unless the
 * user downloaded it. Returns that page's address if it was.
 */
async function screenDownload(
  session: Session,
  tab: DrivenTab,
  { id, finalUrl }: chrome.downloads.DownloadItem,
): Promise<string | undefined> {
  const shown = await chrome.tabs.get(tab.chromeId).catch(() => undefined);
  const mayBeUsers = (shown?.active || tab.record.adopted) && !isCausedByAgent(tab);
  if (mayBeUsers || (await isTaken(tab.chromeId))) return undefined;
  // A blob: or data: file has at most an origin, so the tab's page is checked too.
  const pages = /^http/.test(finalUrl) ? [finalUrl] : [finalUrl.replace(/^blob:/, ""), shown?.url ?? ""];
  for (const url of pages.filter((page) => /^http/.test(page))) {
    if (await permitsSession(session.name, { right: "read", url })) continue;
    await discardDownload(id);
    return url;
  }
  return undefined;
}

export class DownloadMatcher {
  #expected: { session: Session; tab: DrivenTab; url: string; from: number; until: number; newTab?: number }[] = [];
  #unowned: { item: chrome.downloads.DownloadItem; at: number }[] = [];

  start(): void {
    chrome.downloads.onCreated.addListener((item) => {
      this.#unowned.push({ item, at: Date.now() });
      this.#pair();
    });
    listenInDrivenTabs("Page.downloadWillBegin", (tab, { url }) => this.#expect(tab.chromeId, url, PAIRING_MS));
    // A link to a file that opens in a new tab downloads there, where no debugger is attached.
    chrome.webNavigation.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId, url }) =>
      this.#expect(sourceTabId, url, NEW_TAB_MS, tabId),
    );
    chrome.webNavigation.onCommitted.addListener(({ tabId }) => {
      this.#expected = this.#expected.filter(({ newTab }) => newTab !== tabId);
    });
  }

  #expect(tabId: number, url: string, ms: number, newTab?: number): void {
    const owner = sessions.ownerOf(tabId);
    if (!owner) return;
    this.#expected.push({
      ...owner,
      url: comparable(url),
      from: owner.tab.stepBeganAt,
      until: Date.now() + ms,
      newTab,
    });
    this.#pair();
  }

  #pair(): void {
    const now = Date.now();
    this.#expected = this.#expected.filter(({ until }) => until > now);
    this.#unowned = this.#unowned.filter(({ item, at }) => {
      if (now - at > PAIRING_MS) return false;
      const urls = [item.url, item.finalUrl].map(comparable);
      // A download of the same address from before the step may be the user's.
      const index = this.#expected.findIndex(({ url, from }) => at >= from && urls.includes(url));
      const [owner] = index < 0 ? [] : this.#expected.splice(index, 1);
      if (!owner) return true;
      const forbiddenBy = screenDownload(owner.session, owner.tab, item);
      owner.session.downloads = [...owner.session.downloads, { id: item.id, at, forbiddenBy }].slice(-MAX_UNCOLLECTED);
      return false;
    });
  }
}

export const downloadMatcher = new DownloadMatcher();
