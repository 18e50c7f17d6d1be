// What the debugger says of a tab. Its events come in order with the answers to our input,
// so once a click is answered we know whether it began a navigation or a request.
import type { PageChangesJson, PageDialogJson } from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import { listen, send } from "./debugger.ts";
import { abortable, within } from "./wait.ts";

/** "asked": the page wants to navigate, which may yet come to nothing. */
export type Loading = "idle" | "asked" | "requested" | "committed" | "parsed";

const MAX_NOTES = 5;
/** Chrome never reports the end of a response whose body the page does not read. */
const UNREAD_MS = 1000;
export const MAX_VISITED = 500;

type Notes = Pick<PageChangesJson, "navigation" | "answered" | "downloads" | "errors" | "fileChooser">;

export class Monitor {
  loading: Loading = "idle";
  /** A confirm or prompt that blocks the page. */
  dialog: PageDialogJson | undefined;
  /** The URL of the frame that raised it. */
  dialogUrl = "";
  /** The pages, frames and files that have loaded since the notes were last drained. Any of them may have written one. */
  readonly visited = new Set<string>();
  /** When the page sent a form whose answer has not come, or 0. */
  unansweredPostAt = 0;
  /** The addresses whose latest page was the answer to a POST. */
  readonly posted = new Set<string>();
  /** When the latest navigation began. */
  startedAt = 0;
  /** When the page last asked for a new tab. */
  askedForTabAt = 0;
  /** When a script last sent a request. */
  askedForDataAt = 0;
  /** When a request last began or ended. */
  trafficAt = 0;
  /** When the latest answered request for data began, and how many have been answered. */
  lastData = { startedAt: 0, count: 0 };
  onDialog: (() => void) | undefined;
  readonly #tabId: number;
  readonly #requests = new Map<string, { startedAt: number; isData: boolean; heardAt?: number }>();
  readonly #stops: (() => void)[];
  #mainFrame = "";
  #since = 0;
  #response = { requestId: "", status: 0, error: "" };
  #notes: Notes = {};
  #changed = Promise.withResolvers<void>();

  constructor(tabId: number, onNewDocument: () => void) {
    this.#tabId = tabId;
    this.#stops = [...this.#followNavigation(onNewDocument), ...this.#followRequests(), ...this.#followPage()];
  }

  /** Call after each attach: what happened while the debugger was away is unknown. */
  async start(): Promise<void> {
    const tab = { tabId: this.#tabId };
    this.#since = Date.now();
    this.#requests.clear();
    this.loading = "idle";
    this.dialog = undefined;
    const [{ frameTree }] = await Promise.all([send(tab, "Page.getFrameTree"), send(tab, "Network.enable", {})]);
    this.#mainFrame = frameTree.frame.id;
  }

  dispose(): void {
    for (const stop of this.#stops) stop();
    this.#requests.clear();
    this.interrupt();
  }

  /** Notes that no more events will come, for now or for good. */
  interrupt(): void {
    this.#set("idle");
  }

  /** Returns what has happened since the last call. */
  drain(): Notes {
    const notes = this.#notes;
    this.#notes = {};
    this.visited.clear();
    if (notes.navigation && !notes.navigation.sameDocument) notes.navigation.unfinished = this.loading === "committed";
    return notes;
  }

  get navigation(): Notes["navigation"] {
    return this.#notes.navigation;
  }

  get hasDownload(): boolean {
    return this.#notes.downloads !== undefined;
  }

  noteDownloads(names: string[]): void {
    for (const name of names) this.#note("downloads", name);
  }

  noteError(message: string): void {
    this.#note("errors", message);
  }

  /** For a navigation that we are about to start. */
  expectNavigation(): void {
    this.#set("asked");
    this.#notes.navigation = undefined;
  }

  /** Counts the requests in flight that began at or after a time. With dataOnly, images and the like do not count. */
  requestsSince(time: number, dataOnly: boolean): number {
    const now = Date.now();
    return [...this.#requests.values()].filter(
      ({ startedAt, isData, heardAt = now }) => startedAt >= time && (isData || !dataOnly) && now - heardAt < UNREAD_MS,
    ).length;
  }

  /** Waits for a condition on this tab, and says whether it came true within ms. */
  async until(condition: () => boolean, ms: number, signal: AbortSignal): Promise<boolean> {
    const end = Date.now() + ms;
    while (!condition()) {
      if (Date.now() >= end) return false;
      await abortable(within(end - Date.now(), this.#changed.promise), signal);
    }
    return true;
  }

  notify(): void {
    this.#changed.resolve();
    this.#changed = Promise.withResolvers();
  }

  #set(loading: Loading): void {
    if (loading === "asked" || loading === "requested") this.startedAt = Date.now();
    this.loading = loading;
    this.notify();
  }

  #note<K extends "answered" | "downloads" | "errors">(kind: K, item: NonNullable<Notes[K]>[number]): void {
    const items: unknown[] = this.#notes[kind] ?? [];
    if (items.length < MAX_NOTES && !items.includes(item)) Object.assign(this.#notes, { [kind]: [...items, item] });
    this.notify();
  }

  #followNavigation(onNewDocument: () => void): (() => void)[] {
    const id = this.#tabId;
    return [
      listen(id, "Page.frameRequestedNavigation", ({ frameId, disposition }) => {
        if (disposition === "newTab" || disposition === "newWindow") this.askedForTabAt = Date.now();
        else if (frameId === this.#mainFrame && disposition === "currentTab") this.#set("asked");
      }),
      listen(id, "Page.windowOpen", () => {
        this.askedForTabAt = Date.now();
      }),
      listen(id, "Page.frameStartedLoading", ({ frameId }) => {
        if (frameId === this.#mainFrame) this.#set("requested");
      }),
      listen(id, "Page.frameNavigated", ({ frame, type }, { sessionId }) => {
        if (this.visited.size < MAX_VISITED) this.visited.add(frame.url);
        if (frame.parentId || sessionId) return;
        this.#mainFrame = frame.id;
        const { requestId, status, error } = this.#response;
        const failure = frame.unreachableUrl ? error || "net::ERR_FAILED" : "";
        this.#notes.navigation = { status: requestId === frame.loaderId ? status : 0, error: failure };
        this.#requests.clear();
        this.unansweredPostAt = 0;
        onNewDocument();
        this.#set(type === "BackForwardCacheRestore" ? "idle" : "committed");
      }),
      listen(id, "Page.navigatedWithinDocument", ({ frameId }) => {
        if (frameId !== this.#mainFrame) return;
        this.#notes.navigation ??= { sameDocument: true };
        if (this.loading === "asked") this.#set("idle");
      }),
      listen(
        id,
        "Page.domContentEventFired",
        (_, { sessionId }) => !sessionId && this.loading === "committed" && this.#set("parsed"),
      ),
      listen(
        id,
        "Page.loadEventFired",
        (_, { sessionId }) => !sessionId && this.loading === "parsed" && this.#set("idle"),
      ),
      listen(id, "Page.frameStoppedLoading", ({ frameId }) => frameId === this.#mainFrame && this.#set("idle")),
      listen(id, "Page.downloadWillBegin", ({ suggestedFilename, url }) => {
        if (this.visited.size < MAX_VISITED) this.visited.add(url);
        this.#note("downloads", suggestedFilename);
      }),
    ];
  }

  #followRequests(): (() => void)[] {
    const id = this.#tabId;
    const end = ({ requestId }: { requestId: string }): void => {
      const request = this.#requests.get(requestId);
      if (request?.isData) this.lastData = { startedAt: request.startedAt, count: this.lastData.count + 1 };
      if (this.#requests.delete(requestId)) this.trafficAt = Date.now();
      this.notify();
    };
    const hear = ({ requestId }: { requestId: string }): void => {
      const request = this.#requests.get(requestId);
      if (request?.isData) request.heardAt = Date.now();
    };
    return [
      listen(id, "Network.responseReceived", hear),
      listen(id, "Network.dataReceived", hear),
      listen(id, "Network.requestWillBeSent", ({ requestId, request, type = "Other", frameId }, { sessionId }) => {
        if (type === "Document" && frameId === this.#mainFrame) {
          this.#response = { requestId, status: 0, error: "" };
          this.unansweredPostAt = request.method === "POST" ? Date.now() : 0;
          this.posted[request.method === "POST" ? "add" : "delete"](request.url);
        }
        if (/^(XHR|Fetch)$/.test(type)) this.askedForDataAt = Date.now();
        // A frame's document may end in another process, where we would not hear of it, and streams never end.
        if (sessionId || /^(Document|EventSource|WebSocket|Ping|Media)$/.test(type)) return;
        this.trafficAt = Date.now();
        this.#requests.set(requestId, { startedAt: this.trafficAt, isData: /^(XHR|Fetch|Script)$/.test(type) });
      }),
      listen(id, "Network.responseReceived", ({ requestId, response }) => {
        if (requestId !== this.#response.requestId) return;
        this.#response.status = response.status;
        this.unansweredPostAt = 0;
      }),
      listen(id, "Network.loadingFinished", end),
      listen(id, "Network.loadingFailed", (event) => {
        if (event.requestId === this.#response.requestId) this.#response.error = event.errorText;
        end(event);
      }),
    ];
  }

  #followPage(): (() => void)[] {
    const id = this.#tabId;
    return [
      listen(id, "Runtime.exceptionThrown", ({ timestamp, exceptionDetails: { exception, text } }) => {
        // Each attach replays the errors of the past.
        if (timestamp < this.#since) return;
        const [headline = ""] = String(exception?.description ?? exception?.value ?? text).split("\n");
        this.#note("errors", headline.slice(0, 200));
      }),
      listen(id, "Page.javascriptDialogOpening", ({ type, message, defaultPrompt, url }, { sessionId }) => {
        if (sessionId) return;
        const dialog = { type, message: message.slice(0, 1000), defaultPrompt };
        if (type === "alert" || type === "beforeunload") {
          this.#note("answered", dialog);
          send({ tabId: id }, "Page.handleJavaScriptDialog", { accept: true }).catch(() => undefined);
          return;
        }
        this.dialog = dialog;
        this.dialogUrl = url;
        this.onDialog?.();
      }),
      listen(id, "Page.fileChooserOpened", () => {
        this.#notes.fileChooser = true;
      }),
      listen(id, "Page.javascriptDialogClosed", () => {
        this.dialog = undefined;
        this.notify();
      }),
    ];
  }
}
