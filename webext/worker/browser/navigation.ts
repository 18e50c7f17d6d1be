// Follows a tab's main frame without the debugger: webRequest has the status, webNavigation the progress.

import { blockedByFence } from "../../policy/places.ts";
import { sharedHeaders } from "./headers.ts";
import { abortable, within } from "./wait.ts";

/** In order. A navigation that fails, or that ends without a page, goes from "requested" to "failed". */
export type Stage = "requested" | "committed" | "parsed" | "loaded" | "failed" | "closed";

const watched = new Map<number, Navigation>();

/** The latest navigation of one tab, kept current until dispose(). */
export class Navigation {
  stage: Stage = "requested";
  /** The URL being requested, and after the commit the document's. */
  url: string;
  /** Zero until the response has come. */
  status = 0;
  headers: Record<string, string> = {};
  /** Chrome's name for the failure, such as "net::ERR_ABORTED". */
  error = "";
  /** The committed document, which stays when a later navigation fails without replacing it. */
  documentId: string | undefined;
  readonly #tabId: number;
  #changed = Promise.withResolvers<void>();

  constructor(tabId: number, url: string) {
    this.#tabId = tabId;
    this.url = url;
    watched.set(tabId, this);
  }

  dispose(): void {
    if (watched.get(this.#tabId) === this) watched.delete(this.#tabId);
  }

  /** Waits for a condition on this navigation, and says whether it came true within ms. */
  async until(condition: () => boolean, ms: number, signal: AbortSignal): Promise<boolean> {
    const end = Date.now() + ms;
    while (!condition()) {
      if (Date.now() >= end) return false;
      await abortable(within(Math.min(end - Date.now(), 60_000), this.#changed.promise), signal);
    }
    return true;
  }

  update(change: Partial<Pick<Navigation, "stage" | "url" | "status" | "headers" | "error" | "documentId">>): void {
    Object.assign(this, change);
    this.#changed.resolve();
    this.#changed = Promise.withResolvers();
  }
}

function mainFrame({ tabId, frameId, url }: { tabId: number; frameId: number; url: string }): Navigation | undefined {
  return frameId === 0 && url !== "about:blank" ? watched.get(tabId) : undefined;
}

const pages: chrome.webRequest.RequestFilter = { urls: ["http://*/*", "https://*/*"], types: ["main_frame"] };

chrome.webRequest.onSendHeaders.addListener((event) => {
  mainFrame(event)?.update({ stage: "requested", url: event.url, status: 0, headers: {}, error: "" });
}, pages);
chrome.webRequest.onResponseStarted.addListener(
  (event) => {
    const { url, statusCode: status, responseHeaders } = event;
    mainFrame(event)?.update({ url, status, headers: sharedHeaders(responseHeaders) });
  },
  pages,
  ["responseHeaders"],
);
chrome.webRequest.onAuthRequired.addListener(
  (event) => {
    // The browser now waits for a password that only the user can type.
    const { url, statusCode: status, responseHeaders } = event;
    const error = "net::ERR_INVALID_AUTH_CREDENTIALS";
    mainFrame(event)?.update({ stage: "failed", url, status, headers: sharedHeaders(responseHeaders), error });
    return undefined;
  },
  pages,
  ["responseHeaders"],
);
chrome.webNavigation.onCommitted.addListener((event) => {
  mainFrame(event)?.update({ stage: "committed", url: event.url, documentId: event.documentId, error: "" });
});
chrome.webNavigation.onDOMContentLoaded.addListener((event) => {
  const navigation = mainFrame(event);
  if (navigation?.stage === "committed") navigation.update({ stage: "parsed" });
});
chrome.webNavigation.onCompleted.addListener((event) => {
  const navigation = mainFrame(event);
  if (navigation?.stage === "committed" || navigation?.stage === "parsed") navigation.update({ stage: "loaded" });
});
chrome.webNavigation.onErrorOccurred.addListener((event) => {
  const navigation = mainFrame(event);
  // A document that stops loading, or that a script replaces, is reported as aborted too.
  if (event.error === "net::ERR_ABORTED" && event.documentId === navigation?.documentId) {
    if (navigation.stage !== "requested") navigation.update({ stage: "loaded" });
  } else if (blockedByFence(event.url, event.error)) {
    // Nothing was sent, so no other event has told of this address.
    navigation?.update({ stage: "failed", url: event.url, status: 0, headers: {}, error: event.error });
  } else navigation?.update({ stage: "failed", error: event.error });
});
for (const event of [chrome.webNavigation.onHistoryStateUpdated, chrome.webNavigation.onReferenceFragmentUpdated]) {
  event.addListener((details) => mainFrame(details)?.update({ url: details.url }));
}
chrome.tabs.onRemoved.addListener((tabId) => watched.get(tabId)?.update({ stage: "closed" }));
