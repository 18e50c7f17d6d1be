// Where the user is, so that a popup can be made to give their place back.
import { sleep } from "./wait.ts";

const { WINDOW_ID_NONE } = chrome.windows;
/** A window manager takes a moment to hand over the focus. */
const HANDOVER_MS = 1000;
const LOOK_MS = 25;

/** The last two tabs that were active in each window, the latest first. */
const activeTabs = new Map<number, number[]>();

chrome.tabs.onActivated.addListener(({ windowId, tabId }) => {
  activeTabs.set(windowId, [tabId, ...(activeTabs.get(windowId) ?? [])].slice(0, 2));
});
chrome.windows.onRemoved.addListener((windowId) => activeTabs.delete(windowId));
void chrome.tabs.query({ active: true }).then((tabs) => {
  for (const { windowId, id = -1 } of tabs) activeTabs.set(windowId, [...(activeTabs.get(windowId) ?? []), id]);
});

/** WINDOW_ID_NONE while the user is in another application. It asks, because Linux sends focus events out of order. */
export async function focusedWindow(): Promise<number> {
  const window = await chrome.windows.getLastFocused().catch(() => undefined);
  return window?.focused && window.id !== undefined ? window.id : WINDOW_ID_NONE;
}

export async function restoreActiveTab({ id, active, windowId }: chrome.tabs.Tab): Promise<void> {
  const former = activeTabs.get(windowId)?.find((other) => other !== id);
  if (active && former !== undefined) await chrome.tabs.update(former, { active: true }).catch(() => undefined);
}

/** A press in the tab that a window shows raises that window. */
export async function undoRaise(tabId: number, former: Promise<number>): Promise<void> {
  const tab = await chrome.tabs.get(tabId).catch(() => undefined);
  if (tab?.active) await restoreWindowFocus(await former, tab.windowId);
}

export async function restoreWindowFocus(former: number, taker: number): Promise<void> {
  if (former === taker) return;
  for (const end = Date.now() + HANDOVER_MS; (await focusedWindow()) !== taker; await sleep(LOOK_MS)) {
    if (Date.now() > end) return;
  }
  // No API raises another application, but a window that is lowered gives way to the one before it.
  const [windowId, state] = former === WINDOW_ID_NONE ? [taker, false] : [former, true];
  await chrome.windows.update(windowId, { focused: state }).catch(() => undefined);
}
