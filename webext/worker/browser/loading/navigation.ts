// The latest navigation of a tab's main frame.
import type { PageChangesJson } from "../../../../bridge/wire/gen/tabwire/v1/act_pb.ts";

/**
 * The first five come in order. "asked" means that a navigation is wanted, and may yet come to nothing.
 * "idle" means that nothing is loading, whether the page finished or was stopped.
 */
export type Stage = "asked" | "requested" | "committed" | "parsed" | "idle" | "failed" | "closed";

/** How the tab came to a new page, or to a new address in the same page. */
export type Arrival = NonNullable<PageChangesJson["navigation"]>;

/** The head of a response. */
export interface Answer {
  url: string;
  status: number;
  headers: Record<string, string>;
}

export class Navigation {
  stage: Stage = "idle";
  startedAt = 0;
  committedAt = 0;
  /** When the address last changed within the document. */
  movedAt = 0;
  /** The URL being requested, and after the commit the document's. */
  url = "";
  /** Zero until the response has come. */
  status = 0;
  headers: Record<string, string> = {};
  /** Chrome's name for the failure, such as "net::ERR_ABORTED". */
  error = "";
  /** The committed document, which stays when a later navigation fails without replacing it. */
  documentId: string | undefined;
  /** The latest arrival that nobody has taken yet. */
  arrival: Arrival | undefined;
  /** When the page sent a form whose answer has not come, or 0. */
  unansweredPostAt = 0;
  readonly #posted = new Set<string>();
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  get isLoading(): boolean {
    return !["idle", "failed", "closed"].includes(this.stage);
  }

  /** Whether the latest page at this address was the answer to a POST. */
  wasPosted(url: string): boolean {
    return this.#posted.has(url);
  }

  takeArrival(): Arrival | undefined {
    const { arrival } = this;
    this.arrival = undefined;
    return arrival && !arrival.sameDocument ? { ...arrival, unfinished: this.stage === "committed" } : arrival;
  }

  /** We are about to navigate, so the next arrival is ours. */
  expect(): void {
    this.arrival = undefined;
    this.ask();
  }

  ask(): void {
    this.startedAt = Date.now();
    this.#enter("asked");
  }

  start(): void {
    this.startedAt = Date.now();
    this.#enter("requested");
  }

  /** The request goes out. Each HTTP redirect is a new one. */
  request(url: string, method: string): void {
    this.url = url;
    this.status = 0;
    this.headers = {};
    this.error = "";
    this.unansweredPostAt = method === "POST" ? Date.now() : 0;
    if (method === "POST") this.#posted.add(url);
    else this.#posted.delete(url);
    this.#onChange();
  }

  answer({ url, status, headers }: Answer): void {
    this.url = url;
    this.status = status;
    this.headers = headers;
    this.unansweredPostAt = 0;
    this.#onChange();
  }

  /** A new document replaces the old one. With an error, it is Chrome's own error page. */
  commit(document: { url: string; documentId?: string; status?: number; error?: string }): void {
    const { url, documentId, status = this.status, error = "" } = document;
    this.url = url;
    this.documentId = documentId;
    this.status = status;
    this.error = error;
    this.arrival = { status, error };
    this.committedAt = Date.now();
    this.unansweredPostAt = 0;
    this.#enter("committed");
  }

  /** DOMContentLoaded. That of the old document can come after the next one was requested. */
  parse(): void {
    if (this.stage === "committed") this.#enter("parsed");
  }

  /** The committed document has finished. Again, this says nothing of a newer request. */
  finish(): void {
    if (this.stage === "committed" || this.stage === "parsed") this.#enter("idle");
  }

  /** Nothing is loading any more, or we will hear no more of it. */
  stop(): void {
    this.#enter("idle");
  }

  /** The navigation ended with no document that we can use. */
  fail(error: string): void {
    this.error = error;
    this.#enter("failed");
  }

  /** The address changed by a fragment or through the History API. */
  moveWithinDocument(url: string): void {
    this.url = url;
    this.movedAt = Date.now();
    this.arrival ??= { sameDocument: true };
    this.#enter(this.stage === "asked" ? "idle" : this.stage);
  }

  close(): void {
    this.#enter("closed");
  }

  #enter(stage: Stage): void {
    this.stage = stage;
    this.#onChange();
  }
}
