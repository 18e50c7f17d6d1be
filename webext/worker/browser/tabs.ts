// Opens and closes tabs without the user noticing.

import { unfenceTab } from "../gate/fence.ts";
import { closeTarget, detach } from "./debugger.ts";
import { watchUser } from "./user-work.ts";

/** No read lasts this long, and a tab id that old may belong to an earlier run of the browser. */
const SWEEP_AGE_MS = 5 * 60_000;
const KEY_PREFIX = "readTab:";

const claimed = new Set<number>();

/** Opens an inactive, muted tab in the user's current window. */
export async function openTab(url: string): Promise<number> {
  const window = await chrome.windows.getLastFocused({ windowTypes: ["normal"] }).catch(() => undefined);
  const tab =
    window && !window.incognito
      ? await chrome.tabs.create({ url, active: false, windowId: window.id })
      : (await chrome.windows.create({ url, focused: false, state: "minimized" }))?.tabs?.[0];
  if (tab?.id === undefined) throw new Error("the browser did not open a tab");
  chrome.tabs.update(tab.id, { muted: true, autoDiscardable: false }).catch(() => undefined);
  return tab.id;
}

/** Closes a tab that may already be gone. */
export async function closeTab(tabId: number): Promise<void> {
  if (!(await closeTarget(tabId))) await chrome.tabs.remove(tabId).catch(() => undefined);
}

/** Makes a tab that we opened an ordinary one, for the user to keep. */
export async function leaveTab(tabId: number): Promise<void> {
  unfenceTab(tabId);
  await detach(tabId);
  await chrome.tabs.update(tabId, { muted: false, autoDiscardable: true }).catch(() => undefined);
}

/** Whether the user has typed or navigated in a tab that withTab is using. */
export function isClaimed(tabId: number): boolean {
  return claimed.has(tabId);
}

/** Runs work on a tab that is closed afterwards, even if the extension is reloaded meanwhile, unless the user works in it. */
export async function withTab<T>(url: string, work: (tabId: number) => Promise<T>): Promise<T> {
  const tabId = await openTab(url);
  const key = KEY_PREFIX + tabId;
  // Session storage would not outlive a reload of the extension, but the tab does.
  void chrome.storage.local.set({ [key]: Date.now() });
  const stopWatching = watchUser(tabId, "when shown", () => {
    claimed.add(tabId);
    void chrome.storage.local.remove(key);
  });
  try {
    return await work(tabId);
  } finally {
    stopWatching();
    await (claimed.delete(tabId) ? leaveTab(tabId) : closeTab(tabId));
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
