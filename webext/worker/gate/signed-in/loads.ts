// The documents that agents' tabs have loaded, and the data that their scripts have asked for.
import { type Credentials, credentialsOf, UNKNOWN } from "./credentials.ts";
import { headersOf } from "./repeat.ts";

const MAX_LOADS = 200;
const MAX_DATA = 40;
const MAX_IN_FLIGHT = 500;
const REQUESTS: chrome.webRequest.RequestFilter = {
  urls: ["http://*/*", "https://*/*"],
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
}

export interface Load {
  tabId: number;
  frameId: number;
  /** Unset until it is committed, which a download never is. */
  documentId?: string;
  /** Where it came from, and where its scripts have since said that it is. */
  urls: Set<string>;
  document: Exchange;
  /** By method and address. */
  data: Map<string, Exchange>;
}

type Sent = chrome.webRequest.OnSendHeadersDetails;
type Received = chrome.webRequest.OnHeadersReceivedDetails;

const tabs = new Map<number, { loads: Load[]; isBlocked: () => boolean }>();
/** The latest page of each unwatched tab, since a new tab can have its answer before we know the tab. */
const unwatched = new Map<number, Exchange>();
const inFlight = new Map<string, Sent>();

/** Without the fragment, and without a password, which fetch() refuses. */
function plainAddress(url: string): string {
  return url.replace(/#.*/s, "").replace(/^(\w+:\/\/)[^/?]*@/, "$1");
}

export function loadsAt(url: string): Load[] {
  const address = plainAddress(url);
  return [...tabs.values()].flatMap(({ loads }) => loads.filter(({ urls }) => urls.has(address)));
}

export function loadsIn(tabId: number): Load[] {
  return tabs.get(tabId)?.loads ?? [];
}

/** Whether a dialog keeps the tab's pages from answering. */
export function isBlocked(tabId: number): boolean {
  return tabs.get(tabId)?.isBlocked() ?? false;
}

/** Watches a tab until it closes. */
export async function watchLoads(tabId: number, isBlocked = (): boolean => false): Promise<void> {
  const known = tabs.get(tabId);
  if (known) return void Object.assign(known, { isBlocked });
  tabs.set(tabId, { loads: [], isBlocked });
  const shown = unwatched.get(tabId);
  if (shown) add(tabId, 0, shown);
  const frames = await chrome.webNavigation.getAllFrames({ tabId }).catch(() => undefined);
  for (const frame of frames ?? []) noteDocument({ ...frame, tabId });
}

export function forgetLoads(tabId: number): void {
  unwatched.delete(tabId);
  tabs.delete(tabId);
}

/** A site's service worker asks on behalf of its pages, and from no tab. */
function askersOf({ tabId, frameId, initiator }: Received): Load[] {
  if (tabId !== chrome.tabs.TAB_ID_NONE) return [latestIn(tabId, frameId) ?? []].flat();
  const latest = [...tabs.keys()].flatMap((id) => latestIn(id, 0) ?? []);
  return latest.filter(({ document }) => document.url.startsWith(`${initiator}/`));
}

function latestIn(tabId: number, frameId: number): Load | undefined {
  return loadsIn(tabId).findLast((load) => load.frameId === frameId && load.documentId);
}

function matters({ type, tabId, initiator }: Sent | Received): boolean {
  if (type === "main_frame" || tabs.has(tabId)) return true;
  return tabs.size > 0 && tabId === chrome.tabs.TAB_ID_NONE && initiator !== location.origin;
}

function noteSent(event: Sent): void {
  if (!matters(event)) return;
  inFlight.set(event.requestId, event);
  const [oldest] = inFlight.keys();
  if (oldest && inFlight.size > MAX_IN_FLIGHT) inFlight.delete(oldest);
}

function noteReceived(event: Received): void {
  if (!matters(event)) return;
  const { requestId, tabId, frameId, method, statusCode: status } = event;
  const sent = inFlight.get(requestId);
  // A request for a password is followed by a second answer.
  if (status !== 401) inFlight.delete(requestId);
  if (status >= 300 && status < 400 && status !== 304) return;
  const url = plainAddress(event.url);
  const accept = sent?.requestHeaders?.find(({ name }) => /^accept$/i.test(name))?.value ?? "*/*";
  const credentials = sent ? credentialsOf(sent) : UNKNOWN;
  const exchange = { url, method, accept, credentials, status, headers: headersOf(event.responseHeaders) };
  if (event.type === "main_frame" && !tabs.has(tabId)) unwatched.set(tabId, exchange);
  else if (event.type !== "xmlhttprequest") add(tabId, frameId, exchange);
  else if (status < 400 && method !== "OPTIONS") for (const load of askersOf(event)) addData(load, exchange);
}

function addData({ data }: Load, exchange: Exchange): void {
  if (!/json|html|xml|text\/(plain|csv|markdown|x-)|^$/i.test(exchange.headers.get("content-type") ?? "")) return;
  const key = `${exchange.method} ${exchange.url}`;
  if (data.get(key)?.credentials.ambient !== exchange.credentials.ambient) data.set(key, exchange);
  const [oldest] = data.keys();
  if (oldest && data.size > MAX_DATA) data.delete(oldest);
}

function add(tabId: number, frameId: number, document: Exchange): Load | undefined {
  const tab = tabs.get(tabId);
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
function noteDocument(event: { tabId: number; frameId: number; documentId: string; url: string }): void {
  const { tabId, frameId, documentId } = event;
  const url = plainAddress(event.url);
  if (!/^http/.test(url)) return;
  const loads = loadsIn(tabId);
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
    add(tabId, frameId, unseen);
  if (!load) return;
  load.documentId = documentId;
  load.urls.add(url);
  loads.push(...loads.splice(loads.indexOf(load), 1));
}

chrome.webRequest.onSendHeaders.addListener(noteSent, REQUESTS, ["requestHeaders", "extraHeaders"]);
chrome.webRequest.onHeadersReceived.addListener((event) => void noteReceived(event), REQUESTS, ["responseHeaders"]);
chrome.webNavigation.onCommitted.addListener(noteDocument);
chrome.webNavigation.onHistoryStateUpdated.addListener(noteDocument);
chrome.webNavigation.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId }) => {
  if (tabs.has(sourceTabId)) void watchLoads(tabId);
});
chrome.tabs.onRemoved.addListener(forgetLoads);
