// What a driven page does besides loading: its dialogs, errors, downloads and new tabs.
import type { PageChangesJson, PageDialogJson } from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import { listen, send } from "./debugger.ts";
import type { Loading } from "./loading/loading.ts";

const MAX_NOTES = 5;
export const MAX_VISITED = 500;

type Notes = Pick<PageChangesJson, "navigation" | "answered" | "downloads" | "errors" | "fileChooser">;

export class Monitor {
  /** A confirm or prompt that blocks the page. */
  dialog: PageDialogJson | undefined;
  /** The URL of the frame that raised it. */
  dialogUrl = "";
  /** The pages, frames and files that have loaded since the notes were last drained. Any of them may have written one. */
  readonly visited = new Set<string>();
  /** When the page last asked for a new tab. */
  askedForTabAt = 0;
  onDialog: (() => void) | undefined;
  readonly #tabId: number;
  readonly #loading: Loading;
  readonly #stops: (() => void)[];
  #since = 0;
  #notes: Notes = {};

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

  /** Returns what has happened since the last call. */
  drain(): Notes {
    const notes = { ...this.#notes, navigation: this.#loading.navigation.takeArrival() };
    this.#notes = {};
    this.visited.clear();
    return notes;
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
        if (disposition === "newTab" || disposition === "newWindow") this.askedForTabAt = Date.now();
      }),
      listen(id, "Page.windowOpen", () => {
        this.askedForTabAt = Date.now();
      }),
      listen(id, "Page.frameNavigated", ({ frame }) => this.#noteVisit(frame.url)),
      listen(id, "Page.downloadWillBegin", ({ suggestedFilename, url }) => {
        this.#noteVisit(url);
        this.#note("downloads", suggestedFilename);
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
        this.#loading.notify();
      }),
    ];
  }
}
