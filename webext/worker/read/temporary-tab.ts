// The life of a tab that is opened for one read.

import { closeTab, leaveTab, openTab } from "../browser/tabs.ts";
import { userWork } from "../browser/user-work.ts";
import { fence } from "../gate/fence.ts";

/** No read lasts this long, and a tab id that old may belong to an earlier run of the browser. */
const SWEEP_AGE_MS = 5 * 60_000;

const KEY_PREFIX = "readTab:";

export interface TemporaryTab {
  id: number;
  /** The user has typed or navigated in it, so it is left to them. */
  claimed: boolean;
}

/** Runs work on a tab that is closed afterwards, even if the extension is reloaded meanwhile, unless the user works in it. */
export async function withTab<T>(url: string, work: (tab: TemporaryTab) => Promise<T>): Promise<T> {
  const tabId = await openTab(url);
  const tab = { id: tabId, claimed: false };
  const key = KEY_PREFIX + tabId;
  // Session storage would not outlive a reload of the extension, but the tab does.
  void chrome.storage.local.set({ [key]: Date.now() });
  const stopWatching = userWork.watch(tabId, "when shown", () => {
    tab.claimed = true;
    void chrome.storage.local.remove(key);
  });
  try {
    return await work(tab);
  } finally {
    stopWatching();
    if (tab.claimed) fence.removeTab(tabId);
    await (tab.claimed ? leaveTab(tabId) : closeTab(tabId));
    void chrome.storage.local.remove(key);
  }
}

/** Closes the tabs of reads that an earlier worker did not finish. */
export async function sweepTabs(): Promise<void> {
  for (const [key, openedAt] of Object.entries(await chrome.storage.local.get(null))) {
    if (!key.startsWith(KEY_PREFIX)) continue;
    const tabId = Number(key.slice(KEY_PREFIX.length));
    const tab = await chrome.tabs.get(tabId).catch(() => undefined);
    const stillOurs = tab?.mutedInfo?.extensionId === chrome.runtime.id && !tab.active;
    if (stillOurs && Date.now() - Number(openedAt) < SWEEP_AGE_MS) await closeTab(tabId);
    await chrome.storage.local.remove(key);
  }
}
