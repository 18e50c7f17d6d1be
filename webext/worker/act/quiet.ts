// Keeps a page from raising its tab. These functions run in the page's own world, as text.

export const RELEASE_EVENT = "tabwire-release";

/**
 * Chrome brings a tab to the front to show a leave-page prompt, before we could answer it.
 * So the page's handlers run as ever, but their plea to stay has no effect until the tab is released.
 */
function muteLeavePrompts(releaseEvent: string): void {
  const prototype = BeforeUnloadEvent.prototype;
  const returnValue = Object.getOwnPropertyDescriptor(prototype, "returnValue");
  if (!returnValue || Object.hasOwn(prototype, "preventDefault")) return;
  Object.defineProperties(prototype, {
    preventDefault: { configurable: true, writable: true, value: () => undefined },
    returnValue: { configurable: true, get: () => "", set: () => undefined },
  });
  let original: typeof onbeforeunload = null;
  const muted = (event: BeforeUnloadEvent): void => void original?.call(window, event);
  const muteHandler = (): void => {
    if (!onbeforeunload || onbeforeunload === muted) return;
    original = onbeforeunload;
    window.onbeforeunload = muted;
  };
  const released = new AbortController();
  const { signal } = released;
  // Listeners run in the order in which they were added, so a handler that is already there is muted now.
  muteHandler();
  addEventListener("beforeunload", muteHandler, { capture: true, signal });
  const release = (): void => {
    released.abort();
    Reflect.deleteProperty(prototype, "preventDefault");
    Object.defineProperty(prototype, "returnValue", returnValue);
    if (onbeforeunload === muted) window.onbeforeunload = original;
  };
  addEventListener(releaseEvent, release, { signal });
}

export const QUIET_SCRIPT = `(${muteLeavePrompts})(${JSON.stringify(RELEASE_EVENT)})`;
