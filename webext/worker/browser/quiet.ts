// Keeps a page from raising its tab. The first two functions run in the page's own world, as text.
import { send } from "./debugger.ts";

export const RELEASE_EVENT = "tabwire-release";
export const OPEN_TAB_BINDING = "tabwireOpenTab";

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
  let original: typeof window.onbeforeunload = null;
  const muted = (event: BeforeUnloadEvent): void => void original?.call(window, event);
  const muteHandler = (): void => {
    if (!onbeforeunload || onbeforeunload === muted) return;
    original = window.onbeforeunload;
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

/**
 * Chrome raises its window for any tab that a page opens, even one that opens behind. So where the page keeps no hold
 * on the new tab, the worker opens it instead: a link or GET form with target=_blank, and window.open with noopener.
 */
function divertNewTabs(releaseEvent: string, bindingName: string): void {
  const binding: ((payload: string) => void) | undefined = Reflect.get(window, bindingName);
  if (!binding) return;
  Reflect.deleteProperty(window, bindingName);
  const released = new AbortController();
  const { signal } = released;
  const divert = (url: string, hints: string): boolean => {
    // Without a gesture it is left to Chrome's popup blocker.
    if (!/^https?:/.test(url) || !navigator.userActivation.isActive) return false;
    const refer =
      window === top && !/noreferrer|no-referrer/i.test(hints) && !document.querySelector("meta[name=referrer]");
    binding(JSON.stringify({ url, refer }));
    return true;
  };
  const isBlank = (target: string | null | undefined): boolean =>
    (target || document.querySelector("base[target]")?.getAttribute("target"))?.toLowerCase() === "_blank";

  const followLink = (event: MouseEvent): boolean => {
    const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
    if (!link || event.button > 1 || link.hasAttribute("download") || link.relList.contains("opener")) return false;
    const byGesture = event.button === 1 || event.ctrlKey || event.metaKey || event.shiftKey;
    return (byGesture || isBlank(link.target)) && divert(link.href, `${link.rel} ${link.referrerPolicy}`);
  };
  const submitForm = ({ target: form, submitter }: SubmitEvent): boolean => {
    if (!(form instanceof HTMLFormElement)) return false;
    const setting = (name: string): string | null => submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name);
    const isPlainGet = /^(get)?$/i.test(setting("method") ?? "") && document.characterSet === "UTF-8";
    if (!isPlainGet || !isBlank(setting("target"))) return false;
    const url = new URL(setting("action") || location.href, document.baseURI);
    const fields = [...new FormData(form, submitter)].map(([name, value]) => [
      name,
      value instanceof File ? value.name : value,
    ]);
    url.search = String(new URLSearchParams(fields));
    return divert(url.href, form.getAttribute("rel") ?? "");
  };

  /** Acts after the page's own listeners, wherever the event stops, unless one of them cancelled it. */
  const inPlaceOfDefault = <E extends Event>(type: string, act: (event: E) => boolean): void => {
    const follow = (event: Event): void => {
      const last = (seen: Event): void => {
        const isEnd = seen === event && (seen.cancelBubble || seen.currentTarget === window);
        if (isEnd && !seen.defaultPrevented && act(seen as E)) seen.preventDefault();
      };
      const over = AbortSignal.timeout(1000);
      for (const node of event.composedPath()) node.addEventListener(type, last, { signal: over });
    };
    addEventListener(type, follow, { capture: true, signal });
  };
  inPlaceOfDefault("click", followLink);
  inPlaceOfDefault("auxclick", followLink);
  inPlaceOfDefault("submit", submitForm);

  const nativeOpen = window.open;
  window.open = new Proxy(nativeOpen, {
    apply(open, self, [url, target, features]): unknown {
      const isLoose = url && /noopener|noreferrer/i.test(String(features)) && isBlank(target || "_blank");
      const href = !signal.aborted && isLoose ? URL.parse(url, document.baseURI)?.href : undefined;
      return href && divert(href, String(features)) ? null : Reflect.apply(open, self, [url, target, features]);
    },
  });
  addEventListener(releaseEvent, () => released.abort(), { signal });
}

/** Has each document of a debugger session run both, starting with those that are there. */
export async function keepInBackground(session: chrome.debugger.DebuggerSession): Promise<void> {
  const source = `dispatchEvent(new Event("${RELEASE_EVENT}"));
    (${muteLeavePrompts})("${RELEASE_EVENT}");
    (${divertNewTabs})("${RELEASE_EVENT}", "${OPEN_TAB_BINDING}")`;
  await Promise.all([
    // Without it, the script runs in no later document of a frame in another process.
    session.sessionId && send(session, "Page.enable"),
    send(session, "Runtime.addBinding", { name: OPEN_TAB_BINDING }),
    send(session, "Page.addScriptToEvaluateOnNewDocument", { source, runImmediately: true }),
  ]);
}
