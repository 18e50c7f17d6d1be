// Keeps a Loading current without the debugger: webRequest has the requests, and webNavigation the progress.

import { blockedByFence } from "../../../policy/places.ts";
import { sharedHeaders } from "../headers.ts";
import { WEB_URLS } from "../request-filters.ts";
import type { Loading } from "./loading.ts";
import type { Answer, Navigation } from "./navigation.ts";
import type { RequestKind, Traffic } from "./traffic.ts";

/** Reading waits for no other requests, and each event costs a message to the worker. */
const KINDS = { xmlhttprequest: "data", script: "script", sub_frame: "frame" } satisfies Record<string, RequestKind>;

type RequestType = keyof typeof KINDS;
type FrameEvent = { tabId: number; frameId: number; url: string };
type RequestEvent = { requestId: string; type: string; method: string; url: string };
type ResponseEvent = { url: string; statusCode: number; responseHeaders?: chrome.webRequest.HttpHeader[] };

interface ChromeEvent<Listener, Options extends unknown[]> {
  addListener(listener: Listener, ...options: Options): void;
  removeListener(listener: Listener): void;
}

function answerOf({ url, statusCode, responseHeaders }: ResponseEvent): Answer {
  return { url, status: statusCode, headers: sharedHeaders(responseHeaders) };
}

/**
 * Follows one new tab until dispose(), so that the user's own browsing costs nothing. Make it before the tab:
 * Chrome can have a page's answer before it hears of a listener that was added later.
 */
export class WebEvents {
  readonly #stops: (() => void)[] = [];
  #tab: { id: number; navigation: Navigation } | undefined;

  constructor() {
    this.#followPageRequest();
    this.#followDocument();
  }

  /** Names the tab, which is on its way to a URL. */
  follow(tabId: number, url: string, { navigation, traffic }: Loading): void {
    this.#tab = { id: tabId, navigation };
    navigation.request(url, "GET");
    navigation.start();
    this.#followTraffic(tabId, traffic);
  }

  dispose(): void {
    for (const stop of this.#stops.splice(0)) stop();
  }

  #on<L, O extends unknown[]>(event: ChromeEvent<L, O>, listener: NoInfer<L>, ...options: NoInfer<O>): void {
    event.addListener(listener, ...options);
    this.#stops.push(() => event.removeListener(listener));
  }

  #navigationOf({ tabId, frameId, url }: FrameEvent): Navigation | undefined {
    return tabId === this.#tab?.id && frameId === 0 && url !== "about:blank" ? this.#tab.navigation : undefined;
  }

  #followPageRequest(): void {
    const pages: chrome.webRequest.RequestFilter = { urls: WEB_URLS, types: ["main_frame"] };
    const send = (event: FrameEvent & RequestEvent): void => {
      const navigation = this.#navigationOf(event);
      navigation?.request(event.url, event.method);
      navigation?.start();
    };
    const answer = (event: FrameEvent & ResponseEvent): void => this.#navigationOf(event)?.answer(answerOf(event));
    // The browser now waits for a password that only the user can type.
    const askForPassword = (event: FrameEvent & ResponseEvent): undefined => {
      answer(event);
      this.#navigationOf(event)?.fail("net::ERR_INVALID_AUTH_CREDENTIALS");
    };
    this.#on(chrome.webRequest.onSendHeaders, send, pages);
    this.#on(chrome.webRequest.onResponseStarted, answer, pages, ["responseHeaders"]);
    this.#on(chrome.webRequest.onAuthRequired, askForPassword, pages, ["responseHeaders"]);
  }

  #followDocument(): void {
    const { webNavigation } = chrome;
    const move = (event: FrameEvent): void => this.#navigationOf(event)?.moveWithinDocument(event.url);
    this.#on(webNavigation.onCommitted, (event) => this.#navigationOf(event)?.commit(event));
    this.#on(webNavigation.onDOMContentLoaded, (event) => this.#navigationOf(event)?.parse());
    this.#on(webNavigation.onCompleted, (event) => this.#navigationOf(event)?.finish());
    this.#on(webNavigation.onHistoryStateUpdated, move);
    this.#on(webNavigation.onReferenceFragmentUpdated, move);
    this.#on(webNavigation.onErrorOccurred, (event) => {
      const navigation = this.#navigationOf(event);
      if (!navigation) return;
      // A document that stops loading, or that a script replaces, is reported as aborted too.
      if (event.error === "net::ERR_ABORTED" && event.documentId === navigation.documentId) {
        if (navigation.stage !== "requested") navigation.stop();
        return;
      }
      // The fence let nothing out, so no other event has told of this address.
      if (blockedByFence(event.url, event.error)) navigation.request(event.url, "GET");
      navigation.fail(event.error);
    });
    this.#on(chrome.tabs.onRemoved, (tabId) => {
      if (tabId === this.#tab?.id) this.#tab.navigation.close();
    });
  }

  #followTraffic(tabId: number, traffic: Traffic): void {
    const filter = { urls: WEB_URLS, tabId, types: Object.keys(KINDS) as RequestType[] };
    const begin = ({ requestId, type, method, url }: RequestEvent): undefined => {
      traffic.begin(requestId, { kind: KINDS[type as RequestType], method, url });
    };
    const end = (event: RequestEvent & { statusCode?: number; error?: string }): void => {
      // It began before Chrome had heard of these listeners.
      if (!traffic.isOpen(event.requestId)) begin(event);
      traffic.answer(event.requestId, event.statusCode ?? 0);
      traffic.end(event.requestId, event.error);
    };
    this.#on(chrome.webRequest.onBeforeRequest, begin, filter);
    this.#on(chrome.webRequest.onCompleted, end, filter);
    this.#on(chrome.webRequest.onErrorOccurred, end, filter);
  }
}
