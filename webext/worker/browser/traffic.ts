// Counts the requests that a tab's scripts are waiting for.

/** A request older than this is a long poll or a stream, and no reason to wait. */
const TIMEOUT_MS = 4000;

/** Listens to one tab until dispose(), so that the user's own browsing costs nothing. */
export class Traffic {
  /** The URLs that were answered with 429 Too Many Requests. */
  readonly rateLimited = new Set<string>();
  readonly #startedAt = new Map<string, number>();
  #lastEvent = 0;

  constructor(tabId: number) {
    const filter: chrome.webRequest.RequestFilter = {
      urls: ["http://*/*", "https://*/*"],
      tabId,
      types: ["xmlhttprequest", "script", "sub_frame"],
    };
    chrome.webRequest.onBeforeRequest.addListener(this.#start, filter);
    chrome.webRequest.onCompleted.addListener(this.#end, filter);
    chrome.webRequest.onErrorOccurred.addListener(this.#end, filter);
  }

  /** Whether nothing has been in flight for the last ms. */
  quietFor(ms: number): boolean {
    const now = Date.now();
    return now - this.#lastEvent >= ms && [...this.#startedAt.values()].every((start) => now - start > TIMEOUT_MS);
  }

  dispose(): void {
    chrome.webRequest.onBeforeRequest.removeListener(this.#start);
    chrome.webRequest.onCompleted.removeListener(this.#end);
    chrome.webRequest.onErrorOccurred.removeListener(this.#end);
  }

  readonly #start = ({ requestId }: { requestId: string }): undefined => {
    this.#startedAt.set(requestId, Date.now());
  };

  readonly #end = ({ requestId, url, statusCode }: { requestId: string; url: string; statusCode?: number }): void => {
    if (statusCode === 429) this.rateLimited.add(url);
    this.#startedAt.delete(requestId);
    this.#lastEvent = Date.now();
  };
}
