// Keeps a Loading current from the debugger. Its events come in order with the answers to our input,
// so once a click is answered we know whether it began a navigation or a request.
import type { Protocol } from "devtools-protocol";
import { listen, send } from "../debugger.ts";
import type { Loading } from "./loading.ts";
import type { RequestKind, TabRequest } from "./traffic.ts";

/** Any other type is an asset. */
const KINDS: Partial<Record<Protocol.Network.ResourceType, RequestKind>> = {
  Document: "frame",
  XHR: "data",
  Fetch: "data",
  Script: "script",
  EventSource: "stream",
  WebSocket: "stream",
  Ping: "stream",
  Media: "stream",
};

/** Follows one tab until dispose(). */
export class DebuggerEvents {
  readonly #tabId: number;
  readonly #loading: Loading;
  readonly #stops: (() => void)[];
  #mainFrame = "";
  /** The main frame's latest request for a document. */
  #page: { id: string; request: Readonly<TabRequest> } | undefined;

  constructor(tabId: number, loading: Loading, onNewDocument: () => void) {
    this.#tabId = tabId;
    this.#loading = loading;
    this.#stops = [...this.#followNavigation(onNewDocument), ...this.#followTraffic()];
  }

  /** Call after each attach: what happened while the debugger was away is unknown. */
  async start(): Promise<void> {
    const tab = { tabId: this.#tabId };
    this.#loading.traffic.abandon();
    this.#loading.navigation.stop();
    const [{ frameTree }] = await Promise.all([send(tab, "Page.getFrameTree"), send(tab, "Network.enable", {})]);
    this.#mainFrame = frameTree.frame.id;
  }

  dispose(): void {
    for (const stop of this.#stops) stop();
    this.#loading.traffic.abandon();
    this.#loading.navigation.close();
  }

  #followNavigation(onNewDocument: () => void): (() => void)[] {
    const id = this.#tabId;
    const { navigation, traffic } = this.#loading;
    return [
      listen(id, "Page.frameRequestedNavigation", ({ frameId, disposition }) => {
        if (frameId === this.#mainFrame && disposition === "currentTab") navigation.ask();
      }),
      listen(id, "Page.frameStartedLoading", ({ frameId }) => frameId === this.#mainFrame && navigation.start()),
      listen(id, "Page.frameNavigated", ({ frame, type }, { sessionId }) => {
        if (frame.parentId || sessionId) return;
        this.#mainFrame = frame.id;
        traffic.abandon();
        onNewDocument();
        navigation.commit({
          url: frame.unreachableUrl ?? frame.url,
          // A document can come with no request, as from the Back button's cache.
          status: this.#page?.id === frame.loaderId ? this.#page.request.status : 0,
          error: frame.unreachableUrl ? this.#page?.request.error || "net::ERR_FAILED" : "",
        });
        if (type === "BackForwardCacheRestore") navigation.finish();
      }),
      listen(id, "Page.navigatedWithinDocument", ({ frameId, url }) => {
        if (frameId === this.#mainFrame) navigation.moveWithinDocument(url);
      }),
      listen(id, "Page.domContentEventFired", (_, { sessionId }) => !sessionId && navigation.parse()),
      listen(id, "Page.loadEventFired", (_, { sessionId }) => !sessionId && navigation.finish()),
      listen(id, "Page.frameStoppedLoading", ({ frameId }) => frameId === this.#mainFrame && navigation.stop()),
    ];
  }

  #followTraffic(): (() => void)[] {
    const id = this.#tabId;
    const { navigation, traffic } = this.#loading;
    return [
      listen(id, "Network.requestWillBeSent", (event, { sessionId }) => this.#begin(event, sessionId)),
      listen(id, "Network.responseReceived", ({ requestId, response: { url, status } }) => {
        traffic.answer(requestId, status);
        traffic.receive(requestId);
        if (requestId === this.#page?.id) navigation.answer({ url, status, headers: {} });
      }),
      listen(id, "Network.dataReceived", ({ requestId }) => traffic.receive(requestId)),
      listen(id, "Network.loadingFinished", ({ requestId }) => traffic.end(requestId)),
      listen(id, "Network.loadingFailed", ({ requestId, errorText }) => traffic.end(requestId, errorText)),
    ];
  }

  #begin(event: Protocol.Network.RequestWillBeSentEvent, sessionId: string | undefined): void {
    const { navigation, traffic } = this.#loading;
    const { requestId, type = "Other", frameId, redirectResponse } = event;
    const { method, url } = event.request;
    const kind = type === "Document" && frameId === this.#mainFrame ? "page" : (KINDS[type] ?? "asset");
    // A frame's document may end in another process, where we would not hear of it.
    const awaited = !sessionId && type !== "Document" && kind !== "stream";
    if (redirectResponse) traffic.answer(requestId, redirectResponse.status);
    // A data: URL can be megabytes long.
    const request = traffic.begin(requestId, { kind, method, url: url.startsWith("data:") ? "data:" : url }, awaited);
    if (kind !== "page") return;
    this.#page = { id: requestId, request };
    navigation.request(url, method);
  }
}
