// chrome.webRequest and chrome.webNavigation.
import { brokeOff } from "../net-error.ts";
import { WEB_URLS } from "../request-filters.ts";
import { ABORTED, chromeError } from "./errors.ts";
import { AdaptedEvent } from "./events.ts";
import { browser, overlay } from "./native.ts";
import { ownTabs } from "./own-tabs.ts";
import { passwords } from "./passwords.ts";
import { headersOfQuietPage, isPage } from "./quiet.ts";
import { standIns } from "./stand-in.ts";

type Header = chrome.webRequest.HttpHeader;

export interface RequestEvent {
  requestId: string;
  tabId: number;
  frameId: number;
  type: string;
  url: string;
  originUrl?: string;
  initiator?: string;
  statusCode?: number;
  error?: string;
  isProxy?: boolean;
  requestHeaders?: Header[];
  responseHeaders?: Header[];
}

interface FrameEvent {
  tabId: number;
  frameId: number;
  url: string;
  documentId?: string;
  error?: string;
}

/** Firefox waits for a promise that a blocking listener returns. */
interface BlockingEvent {
  addListener(listener: (event: RequestEvent) => unknown, filter: object, extras: string[]): void;
}

const PAGES = { urls: WEB_URLS, types: ["main_frame"] } satisfies chrome.webRequest.RequestFilter;
const REQUEST_EVENTS = [
  "onBeforeRequest",
  "onSendHeaders",
  "onHeadersReceived",
  "onAuthRequired",
  "onBeforeRedirect",
  "onCompleted",
  "onErrorOccurred",
] as const;
const DOCUMENT_EVENTS = [
  "onCommitted",
  "onDOMContentLoaded",
  "onCompleted",
  "onHistoryStateUpdated",
  "onReferenceFragmentUpdated",
] as const;

/** The latest request for a page in one of our tabs. */
interface PageRequest {
  id: string;
  documentId?: string;
  /** Its head has been told already, since Firefox may tell it too late. */
  isAnswered?: boolean;
  /** Once it has failed with no document, what Firefox says of the tab is about its own error page. */
  hasFailed?: boolean;
}

function hasHeader(headers: Header[], wanted: string): boolean {
  return headers.some(({ name }) => name.toLowerCase() === wanted);
}

export class Requests {
  readonly #pages = new Map<number, PageRequest>();
  readonly #responseStarted = new AdaptedEvent<RequestEvent>(browser.webRequest.onResponseStarted, (event) => {
    const page = this.#pages.get(event.tabId);
    return page?.id === event.requestId && page.isAnswered ? undefined : this.#adaptRequest(event);
  });
  readonly #navigationFailed = new AdaptedEvent<FrameEvent>(browser.webNavigation.onErrorOccurred, (event) =>
    this.#adaptFailure(event),
  );

  constructor() {
    const { webRequest, webNavigation, tabs } = browser;
    const inOwnTab =
      <E extends FrameEvent>(work: (event: E) => unknown) =>
      (event: E): void =>
        ownTabs.inTurn(() => event.frameId === 0 && ownTabs.has(event.tabId) && work(event));
    const begin = ({ tabId, requestId }: RequestEvent): unknown => this.#pages.set(tabId, { id: requestId });
    const commit = ({ tabId, documentId, url }: FrameEvent): void => {
      const page = this.#pages.get(tabId);
      if (page && !page.hasFailed && url.startsWith("http")) page.documentId = documentId;
    };
    (webRequest.onBeforeRequest as BlockingEvent).addListener(inOwnTab(begin), PAGES, []);
    webRequest.onErrorOccurred.addListener(
      inOwnTab((event) => this.#failPage(event, chromeError(event.error))),
      PAGES,
    );
    webNavigation.onCommitted.addListener(inOwnTab(commit));
    (webRequest.onHeadersReceived as BlockingEvent).addListener(
      (event) => ownTabs.answer(() => (ownTabs.has(event.tabId) ? this.#receivePage(event) : {})),
      PAGES,
      ["blocking", "responseHeaders"],
    );
    (webRequest.onAuthRequired as BlockingEvent).addListener(
      (event) => ownTabs.answer(() => this.#askForPassword(event)),
      { urls: WEB_URLS },
      ["blocking"],
    );
    tabs.onRemoved.addListener((tabId) => this.#pages.delete(tabId));
  }

  webRequest(): typeof chrome.webRequest {
    const events = Object.fromEntries(REQUEST_EVENTS.map((name) => [name, this.#requestEvent(name)]));
    return overlay(browser.webRequest, { ...events, onResponseStarted: this.#responseStarted });
  }

  webNavigation(): typeof chrome.webNavigation {
    const adapt = (event: FrameEvent): FrameEvent | undefined => {
      const isErrorPage = event.frameId === 0 && ownTabs.has(event.tabId) && this.#pages.get(event.tabId)?.hasFailed;
      return isErrorPage ? undefined : this.#inPlaceOfStandIn(event);
    };
    const events = DOCUMENT_EVENTS.map((name) => [name, new AdaptedEvent(browser.webNavigation[name], adapt)]);
    return overlay(browser.webNavigation, { ...Object.fromEntries(events), onErrorOccurred: this.#navigationFailed });
  }

  #inPlaceOfStandIn(event: FrameEvent): FrameEvent | undefined {
    const standIn = standIns.at(event);
    if (!standIn) return event;
    if (standIn.isServed) return { ...event, url: standIn.url };
    // The site's service worker answered, out of our sight.
    this.#navigationFailed.emit({ ...event, url: standIn.url, error: "net::ERR_FAILED" });
    return undefined;
  }

  #requestEvent(name: (typeof REQUEST_EVENTS)[number]): AdaptedEvent<RequestEvent> {
    const adapt = (event: RequestEvent): RequestEvent => this.#adaptRequest(event);
    // The signed-in check must know of an answer before the page can draw it.
    return new AdaptedEvent(browser.webRequest[name], adapt, name === "onHeadersReceived");
  }

  #adaptRequest(event: RequestEvent): RequestEvent {
    const { originUrl, error, requestHeaders } = event;
    return {
      ...standIns.disguise(event),
      initiator: originUrl && URL.parse(originUrl)?.origin,
      error: error && chromeError(error),
      requestHeaders: requestHeaders && passwords.hide(event, requestHeaders),
    };
  }

  #askForPassword(event: RequestEvent): object {
    const { requestId, tabId, type, url, originUrl, isProxy } = event;
    if (isProxy) return {};
    passwords.noteChallenge(url);
    if (tabId === browser.tabs.TAB_ID_NONE && originUrl?.startsWith(`${location.origin}/`)) {
      passwords.refuseFetch(event);
      this.#responseStarted.emit(this.#adaptRequest(event));
    } else if (!ownTabs.has(tabId)) return {};
    // The read has its reason from this event, and would take the error that follows for the fence's.
    else if (type === "main_frame") this.#pages.set(tabId, { id: requestId, hasFailed: true });
    return { cancel: true };
  }

  /** What is no page ends here as a download does in Chrome, with its head told. The host then fetches it. */
  #receivePage(received: RequestEvent): object {
    const event = standIns.serve(received);
    const { statusCode = 0, responseHeaders = [] } = event;
    const isRedirect = statusCode >= 300 && statusCode < 400 && hasHeader(responseHeaders, "location");
    // Firefox may have the password already.
    const mayRetry = statusCode === 407 || (statusCode === 401 && hasHeader(responseHeaders, "www-authenticate"));
    if (isRedirect || (mayRetry && !isPage(responseHeaders))) return {};
    const page = this.#pages.get(event.tabId);
    if (page) page.isAnswered = statusCode !== 304;
    if (statusCode !== 304) this.#responseStarted.emit(this.#adaptRequest(event));
    const hasBody = statusCode !== 204 && statusCode !== 205;
    if (hasBody && isPage(responseHeaders)) return { responseHeaders: headersOfQuietPage(responseHeaders) };
    this.#failPage(event, ABORTED);
    return { cancel: true };
  }

  /** webNavigation's own report has the address from before any redirect. */
  #failPage(event: RequestEvent, error: string): void {
    const { tabId, requestId } = event;
    const known = this.#pages.get(tabId);
    // A request that the fence stops is never announced.
    if (known?.id === requestId ? known.hasFailed : error === ABORTED) return;
    const page = known?.id === requestId ? known : { id: requestId };
    page.hasFailed = page.documentId === undefined;
    this.#pages.set(tabId, page);
    const { url } = standIns.disguise(event);
    this.#navigationFailed.emit({ tabId, frameId: 0, url, error, documentId: page.documentId ?? "none" });
  }

  #adaptFailure(event: FrameEvent): FrameEvent | undefined {
    const error = chromeError(event.error ?? "");
    if (event.frameId !== 0 || !ownTabs.has(event.tabId)) return { ...event, error };
    const page = this.#pages.get(event.tabId);
    const isOfShownPage = page?.documentId !== undefined && page.documentId === event.documentId;
    // A tab that moves to another process gives up its load in the first.
    if (error === ABORTED || brokeOff(error)) return isOfShownPage ? { ...event, error } : undefined;
    // Only an address that is refused before any request is not told by webRequest.
    return /UNSAFE_|UNKNOWN_URL_SCHEME|DISCONNECTED/.test(error) && !page?.hasFailed ? { ...event, error } : undefined;
  }
}
