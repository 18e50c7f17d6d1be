// The documents that agents' tabs have loaded, and the data that their scripts have asked for.

import { setBounded } from "../../../policy/bounded.ts";
import type { Answer } from "../../../policy/signed-in/compare.ts";
import { WEB_URLS } from "../../browser/request-filters.ts";
import { type Credentials, credentialsOf, UNKNOWN } from "./credentials.ts";
import { headersOf } from "./repeat.ts";

const MAX_LOADS = 200;
const MAX_DATA = 40;
const MAX_IN_FLIGHT = 500;
const REQUESTS: chrome.webRequest.RequestFilter = {
  urls: WEB_URLS,
  types: ["main_frame", "sub_frame", "xmlhttprequest"],
};

/** A request, and the head of its answer. */
export interface Exchange {
  url: string;
  method: string;
  accept: string;
  credentials: Credentials;
  status: number;
  headers: Headers;
  /** What verdict.ts has worked out about it, kept so that no request is repeated twice. */
  answers?: Promise<Answers>;
  verdict?: Promise<boolean>;
  personalWords?: Set<string>;
}

/** What the user and a stranger get from the same address. */
export interface Answers {
  user: Answer | undefined;
  stranger: Answer | undefined;
}

export interface Load {
  tabId: number;
  frameId: number;
  /** Unset until it is committed, which a download never is. */
  documentId?: string;
  /** The URL that it loaded from, and those that its scripts have since set with the history API. */
  urls: Set<string>;
  document: Exchange;
  /** By method and address. */
  data: Map<string, Exchange>;
  /** Once set it stays, even after the page has gone, because what the page logged is still there. */
  isSignedIn?: true;
}

type Sent = chrome.webRequest.OnSendHeadersDetails;
type Received = chrome.webRequest.OnHeadersReceivedDetails;

/** Without the fragment, and without a password, which fetch() refuses. */
function plainAddress(url: string): string {
  return url.replace(/#.*/s, "").replace(/^(\w+:\/\/)[^/?]*@/, "$1");
}

function addData({ data }: Load, exchange: Exchange): void {
  if (!/json|html|xml|text\/(plain|csv|markdown|x-)|^$/i.test(exchange.headers.get("content-type") ?? "")) return;
  const key = `${exchange.method} ${exchange.url}`;
  if (data.get(key)?.credentials.ambient !== exchange.credentials.ambient) setBounded(data, key, exchange, MAX_DATA);
}

export class PageLoads {
  readonly #tabs = new Map<number, { loads: Load[]; isBlocked: () => boolean }>();
  /** The latest page of each unwatched tab, since a new tab can have its answer before we know the tab. */
  readonly #unwatched = new Map<number, Exchange>();
  readonly #inFlight = new Map<string, Sent>();

  start(): void {
    const { webRequest, webNavigation } = chrome;
    webRequest.onSendHeaders.addListener((event) => this.#noteSent(event), REQUESTS, [
      "requestHeaders",
      "extraHeaders",
    ]);
    webRequest.onHeadersReceived.addListener((event) => void this.#noteReceived(event), REQUESTS, ["responseHeaders"]);
    webNavigation.onCommitted.addListener((event) => this.#noteDocument(event));
    webNavigation.onHistoryStateUpdated.addListener((event) => this.#noteDocument(event));
    webNavigation.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId }) => {
      if (this.#tabs.has(sourceTabId)) void this.watch(tabId);
    });
    chrome.tabs.onRemoved.addListener((tabId) => this.forget(tabId));
  }

  /** Watches a tab until it closes. */
  async watch(tabId: number, isBlocked = (): boolean => false): Promise<void> {
    const known = this.#tabs.get(tabId);
    if (known) return void Object.assign(known, { isBlocked });
    this.#tabs.set(tabId, { loads: [], isBlocked });
    const shown = this.#unwatched.get(tabId);
    if (shown) this.#add(tabId, 0, shown);
    const frames = await chrome.webNavigation.getAllFrames({ tabId }).catch(() => undefined);
    for (const frame of frames ?? []) this.#noteDocument({ ...frame, tabId });
  }

  forget(tabId: number): void {
    this.#unwatched.delete(tabId);
    this.#tabs.delete(tabId);
  }

  at(url: string): Load[] {
    const address = plainAddress(url);
    return [...this.#tabs.values()].flatMap(({ loads }) => loads.filter(({ urls }) => urls.has(address)));
  }

  inTab(tabId: number): Load[] {
    return this.#tabs.get(tabId)?.loads ?? [];
  }

  /** Whether a dialog keeps the tab's pages from answering. */
  hasDialog(tabId: number): boolean {
    return this.#tabs.get(tabId)?.isBlocked() ?? false;
  }

  /**
   * The loads that a request belongs to. A site's service worker has no tab, so its requests count for all of the
   * site's pages.
   */
  #requestersOf({ tabId, frameId, initiator }: Received): Load[] {
    if (tabId !== chrome.tabs.TAB_ID_NONE) return [this.#latestIn(tabId, frameId) ?? []].flat();
    const latest = [...this.#tabs.keys()].flatMap((id) => this.#latestIn(id, 0) ?? []);
    return latest.filter(({ document }) => document.url.startsWith(`${initiator}/`));
  }

  #latestIn(tabId: number, frameId: number): Load | undefined {
    return this.inTab(tabId).findLast((load) => load.frameId === frameId && load.documentId);
  }

  #matters({ type, tabId, initiator }: Sent | Received): boolean {
    if (type === "main_frame" || this.#tabs.has(tabId)) return true;
    return this.#tabs.size > 0 && tabId === chrome.tabs.TAB_ID_NONE && initiator !== location.origin;
  }

  #noteSent(event: Sent): void {
    if (!this.#matters(event)) return;
    setBounded(this.#inFlight, event.requestId, event, MAX_IN_FLIGHT);
  }

  #noteReceived(event: Received): void {
    if (!this.#matters(event)) return;
    const { requestId, tabId, frameId, method, statusCode: status } = event;
    const sent = this.#inFlight.get(requestId);
    // A request for a password is followed by a second answer.
    if (status !== 401) this.#inFlight.delete(requestId);
    if (status >= 300 && status < 400 && status !== 304) return;
    const url = plainAddress(event.url);
    const accept = sent?.requestHeaders?.find(({ name }) => /^accept$/i.test(name))?.value ?? "*/*";
    const credentials = sent ? credentialsOf(sent) : UNKNOWN;
    const exchange = { url, method, accept, credentials, status, headers: headersOf(event.responseHeaders) };
    if (event.type === "main_frame" && !this.#tabs.has(tabId)) this.#unwatched.set(tabId, exchange);
    else if (event.type !== "xmlhttprequest") this.#add(tabId, frameId, exchange);
    else if (status < 400 && method !== "OPTIONS")
      for (const load of this.#requestersOf(event)) addData(load, exchange);
  }

  #add(tabId: number, frameId: number, document: Exchange): Load | undefined {
    const tab = this.#tabs.get(tabId);
    if (!tab) return undefined;
    const load: Load = { tabId, frameId, urls: new Set([document.url]), document, data: new Map() };
    // The main frame's loads outlast those of the frames, of which one page can have hundreds.
    if (tab.loads.push(load) > MAX_LOADS)
      tab.loads.splice(
        Math.max(
          0,
          tab.loads.findIndex((old) => old.frameId !== 0),
        ),
        1,
      );
    return load;
  }

  /** A document can come with no request: from a cache, or from the site's service worker. */
  #noteDocument(event: { tabId: number; frameId: number; documentId: string; url: string }): void {
    const { tabId, frameId, documentId } = event;
    const url = plainAddress(event.url);
    if (!/^http/.test(url)) return;
    const loads = this.inTab(tabId);
    const unseen = {
      url,
      method: "GET",
      accept: "text/html,*/*",
      credentials: UNKNOWN,
      status: 200,
      headers: new Headers(),
    };
    const load =
      loads.find((each) => each.documentId === documentId) ??
      loads.findLast((each) => each.frameId === frameId && !each.documentId && each.document.url === url) ??
      this.#add(tabId, frameId, unseen);
    if (!load) return;
    load.documentId = documentId;
    load.urls.add(url);
    loads.push(...loads.splice(loads.indexOf(load), 1));
  }
}

export const pageLoads = new PageLoads();
