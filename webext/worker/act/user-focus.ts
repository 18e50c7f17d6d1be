// Which window the user is in, so that a popup can be made to give it back.
import { within } from "../wait.ts";

const { WINDOW_ID_NONE } = chrome.windows;
/** A window manager takes a moment to hand over the focus. */
const HANDOVER_MS = 300;

let focused: number = WINDOW_ID_NONE;
let changed = Promise.withResolvers<void>();

chrome.windows.onFocusChanged.addListener((windowId) => {
  focused = windowId;
  if (windowId === WINDOW_ID_NONE) return;
  changed.resolve();
  changed = Promise.withResolvers();
});
chrome.windows.getLastFocused().then(
  (window) => {
    if (window.focused && window.id !== undefined) focused = window.id;
  },
  () => undefined,
);

/** WINDOW_ID_NONE while the user is in another application. */
export function focusedWindow(): number {
  return focused;
}

export async function restoreWindowFocus(former: number, taker: number): Promise<void> {
  if (former === taker) return;
  if (focused !== taker) await within(HANDOVER_MS, changed.promise);
  if (focused !== taker) return;
  // No API raises another application, but a window that is lowered gives way to the one before it.
  const [windowId, state] = former === WINDOW_ID_NONE ? [taker, false] : [former, true];
  await chrome.windows.update(windowId, { focused: state }).catch(() => undefined);
}
