// What a driven page does besides loading: its dialogs, errors, failed writes, downloads and new tabs.
import type { PageChangesJson, PageDialogJson } from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import { listen, send } from "./debugger.ts";
import type { Loading } from "./loading/loading.ts";
import type { TabRequest } from "./loading/traffic.ts";
import { endpointOf, isUnanswered } from "./loading/writes.ts";

const MAX_SOCKET_SENDS = 500;
const MAX_NOTES = 5;
export const MAX_VISITED = 500;

type Notes = Pick<
  PageChangesJson,
  "navigation" | "answered" | "downloads" | "earlierDownloads" | "errors" | "writes" | "fileChooser"
>;

export class Monitor {
  /** A confirm or prompt that blocks the page. */
  dialog: PageDialogJson | undefined;
  /** The URL of the frame that raised it. */
  dialogUrl = "";
  /** The pages, frames and files that have loaded since the notes were last drained. Any of them may have written one. */
  readonly visited = new Set<string>();
  /** When the page last asked for a new tab. */
  askedForTabAt = 0;
  /** If another page opened this tab, when it asked for it. */
  askedForAt = 0;
  /** When the page last raised a dialog or a file chooser, asked for a tab or began a download. */
  activeAt = 0;
  /** When the page last sent on any WebSocket, oldest first. */
  socketSends: number[] = [];
  onDialog: (() => void) | undefined;
  readonly #tabId: number;
  readonly #loading: Loading;
  readonly #stops: (() => void)[];
  #since = 0;
  #notes: Notes = {};
  /** When each download in the notes was asked for, by its name. */
  readonly #downloads = new Map<string, number>();
  /** When links asked for files, by address. */
  readonly #linkedFiles = new Map<string, { at: number; hasCome: boolean }>();
  /** Requests that have already turned into a download. */
  readonly #claimed = new WeakSet<Readonly<TabRequest>>();
  /** Writes to report. One that has no answer stays, and is reported again when it has. */
  #writes: { request: Readonly<TabRequest>; isTold: boolean }[] = [];

  constructor(tabId: number, loading: Loading) {
    this.#tabId = tabId;
    this.#loading = loading;
    this.#stops = [...this.#followDestinations(), ...this.#followPage()];
  }

  /** Call after each attach: what happened while the debugger was away is unknown. */
  start(): void {
    this.#since = Date.now();
    this.dialog = undefined;
  }

  dispose(): void {
    for (const stop of this.#stops) stop();
  }

  /** Returns what has happened since the last call. What was asked for before stepBeganAt is marked as earlier. */
  drain(stepBeganAt = 0): Notes {
    const notes: Notes = { ...this.#notes, navigation: this.#loading.navigation.takeArrival() };
    notes.earlierDownloads = notes.downloads?.filter((name) => (this.#downloads.get(name) ?? 0) < stepBeganAt);
    notes.writes = this.#takeWrites(stepBeganAt);
    this.#notes = {};
    this.#downloads.clear();
    for (const [url, { hasCome }] of this.#linkedFiles) if (hasCome) this.#linkedFiles.delete(url);
    this.visited.clear();
    return notes;
  }

  get hasDownload(): boolean {
    return this.#downloads.size > 0;
  }

  /** Whether a download has begun that was asked for at or after a time. */
  hasDownloadSince(time: number): boolean {
    return this.#downloads.values().some((askedAt) => askedAt >= time);
  }

  /** Whether a file was asked for at or after a time. Chrome ends such a navigation before it tells of the download. */
  expectsDownloadSince(time: number): boolean {
    const { navigation, traffic } = this.#loading;
    const isDropped = ({ kind, status, error, startedAt }: Readonly<TabRequest>): boolean => {
      if (status < 200 || status > 203) return false;
      if (kind === "page") return !navigation.isLoading && navigation.committedAt < startedAt;
      return kind === "frame" && error === "net::ERR_ABORTED" && navigation.committedAt < time;
    };
    return traffic.since(time).some(isDropped) || this.#linkedFiles.values().some(({ at }) => at >= time);
  }

  /** Notes that a link with `download` was followed, which makes no request that the debugger sees. */
  expectDownload(url: string, at: number): void {
    if (!this.#linkedFiles.get(url)?.hasCome) this.#linkedFiles.set(url, { at, hasCome: this.hasDownloadSince(at) });
  }

  noteDownloads(names: string[], askedAt: number): void {
    this.#noteActivity();
    for (const name of names) {
      this.#downloads.set(name, askedAt);
      this.#note("downloads", name);
    }
  }

  noteTabRequest(): void {
    this.askedForTabAt = Date.now();
    this.#noteActivity();
  }

  noteWrites(requests: Readonly<TabRequest>[]): void {
    const added = requests.slice(0, MAX_NOTES).map((request) => ({ request, isTold: false }));
    this.#writes = [...this.#writes.slice(-MAX_NOTES), ...added];
  }

  #takeWrites(stepBeganAt: number): Notes["writes"] {
    const due = this.#writes.filter(({ request, isTold }) => !isTold || !isUnanswered(request));
    this.#writes = this.#writes.filter(({ request }) => isUnanswered(request));
    for (const write of this.#writes) write.isTold = true;
    if (due.length === 0) return undefined;
    return due.map(({ request }) => {
      const { method, status, error, startedAt } = request;
      return { method, url: endpointOf(request), status, error: status ? "" : error, earlier: startedAt < stepBeganAt };
    });
  }

  /** When the file at this address was asked for. With no record of that, it was just now. */
  #claimRequestFor(url: string): number {
    const linked = this.#linkedFiles.get(url);
    if (linked && !linked.hasCome) {
      linked.hasCome = true;
      return linked.at;
    }
    const request = this.#loading.traffic
      .since(0)
      .findLast((sent) => sent.url === url && (sent.kind === "page" || sent.kind === "frame"));
    if (!request || this.#claimed.has(request)) return Date.now();
    this.#claimed.add(request);
    return request.startedAt;
  }

  #noteSocketSend(): void {
    this.socketSends = [...this.socketSends.slice(-MAX_SOCKET_SENDS), Date.now()];
  }

  #noteActivity(): void {
    this.activeAt = Date.now();
  }

  noteError(message: string): void {
    this.#note("errors", message);
  }

  #note<K extends "answered" | "downloads" | "errors">(kind: K, item: NonNullable<Notes[K]>[number]): void {
    const items: unknown[] = this.#notes[kind] ?? [];
    if (items.length < MAX_NOTES && !items.includes(item)) Object.assign(this.#notes, { [kind]: [...items, item] });
    this.#loading.notify();
  }

  #noteVisit(url: string): void {
    if (this.visited.size < MAX_VISITED) this.visited.add(url);
  }

  #followDestinations(): (() => void)[] {
    const id = this.#tabId;
    return [
      listen(id, "Page.frameRequestedNavigation", ({ disposition }) => {
        if (disposition === "newTab" || disposition === "newWindow") this.noteTabRequest();
      }),
      listen(id, "Page.windowOpen", () => this.noteTabRequest()),
      listen(id, "Network.webSocketFrameSent", () => this.#noteSocketSend()),
      listen(id, "Page.frameNavigated", ({ frame }) => this.#noteVisit(frame.url)),
      listen(id, "Page.downloadWillBegin", ({ suggestedFilename, url }) => {
        this.#noteVisit(url);
        this.noteDownloads([suggestedFilename], this.#claimRequestFor(url));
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
        this.#noteActivity();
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
        this.#noteActivity();
      }),
      listen(id, "Page.javascriptDialogClosed", () => {
        this.dialog = undefined;
        this.#loading.notify();
      }),
    ];
  }
}
