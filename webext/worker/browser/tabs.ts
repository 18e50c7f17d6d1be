// Opens and closes tabs without the user noticing.
import { awakeTabs } from "./debugger.ts";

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
  if (!(await awakeTabs.close(tabId))) await chrome.tabs.remove(tabId).catch(() => undefined);
}

/** Turns a tab that we opened into an ordinary one, for the user to keep. */
export async function leaveTab(tabId: number): Promise<void> {
  await awakeTabs.detach(tabId);
  await chrome.tabs.update(tabId, { muted: false, autoDiscardable: true }).catch(() => undefined);
}
