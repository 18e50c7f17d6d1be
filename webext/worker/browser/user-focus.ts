// Tracks the user's tab and window, to give the focus back when a popup takes it.
import { sleep } from "./wait.ts";

/** A window manager takes a moment to hand over the focus. */
const HANDOVER_MS = 1000;
const LOOK_MS = 25;

/** WINDOW_ID_NONE while the user is in another application. It asks, because Linux sends focus events out of order. */
export async function focusedWindow(): Promise<number> {
  const window = await chrome.windows.getLastFocused().catch(() => undefined);
  return window?.focused && window.id !== undefined ? window.id : chrome.windows.WINDOW_ID_NONE;
}

/** Clicking in a window's active tab raises that window, so this gives the focus back. */
export async function undoRaise(tabId: number, former: Promise<number>): Promise<void> {
  const tab = await chrome.tabs.get(tabId).catch(() => undefined);
  if (tab?.active) await restoreWindowFocus(await former, tab.windowId);
}

export async function restoreWindowFocus(former: number, taker: number): Promise<void> {
  if (former === taker) return;
  for (const end = Date.now() + HANDOVER_MS; (await focusedWindow()) !== taker; await sleep(LOOK_MS)) {
    if (Date.now() > end) return;
  }
  // No API focuses another application, but unfocusing our window returns the focus to it.
  const [windowId, state] = former === chrome.windows.WINDOW_ID_NONE ? [taker, false] : [former, true];
  await chrome.windows.update(windowId, { focused: state }).catch(() => undefined);
}

export class ActiveTabs {
  /** The last two tabs that were active in each window, the latest first. */
  readonly #recent = new Map<number, number[]>();

  start(): void {
    const recent = this.#recent;
    chrome.tabs.onActivated.addListener(({ windowId, tabId }) => {
      recent.set(windowId, [tabId, ...(recent.get(windowId) ?? [])].slice(0, 2));
    });
    chrome.windows.onRemoved.addListener((windowId) => recent.delete(windowId));
    void chrome.tabs.query({ active: true }).then((tabs) => {
      for (const { windowId, id = -1 } of tabs) recent.set(windowId, [...(recent.get(windowId) ?? []), id]);
    });
  }

  /** If a new tab came up in front, brings back the one that the user was in. */
  async restore({ id, active, windowId }: chrome.tabs.Tab): Promise<void> {
    const former = this.#recent.get(windowId)?.find((other) => other !== id);
    if (active && former !== undefined) await chrome.tabs.update(former, { active: true }).catch(() => undefined);
  }
}

export const activeTabs = new ActiveTabs();
