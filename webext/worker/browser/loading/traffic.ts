// The requests that a tab has made, and how they ended.
import { type Calm, TIMEOUT } from "../../../policy/settling.ts";

export const MAX_REQUESTS = 1000;

/** "data" is fetch or XMLHttpRequest. "stream" is any request that need never end. */
export type RequestKind = "page" | "frame" | "data" | "script" | "asset" | "stream";

export interface TabRequest {
  readonly kind: RequestKind;
  readonly method: string;
  readonly url: string;
  readonly startedAt: number;
  /** Zero until the response has come. */
  status: number;
  /** Chrome's name for the failure, such as "net::ERR_CONNECTION_RESET". */
  error: string;
  ended: boolean;
  /** Zero until it has ended. */
  endedAt: number;
}

interface OpenRequest {
  request: TabRequest;
  awaited: boolean;
  /** When a part of the response last came. */
  receivedAt?: number;
}

/** Whether a request can bring text into the page. */
export function isContent({ kind }: TabRequest): boolean {
  return kind === "data" || kind === "script" || kind === "frame";
}

function isRoutine({ method, status, error, ended }: TabRequest): boolean {
  return ended && method === "GET" && status < 400 && error === "";
}

export class Traffic {
  /** When an awaited request last began or ended. */
  activeAt = 0;
  readonly #requests: TabRequest[] = [];
  readonly #open = new Map<string, OpenRequest>();
  readonly #onEnd: () => void;

  constructor(onEnd: () => void) {
    this.#onEnd = onEnd;
  }

  /** The requests that began at or after a time, such as the start of a step, oldest first. */
  since(time: number): readonly Readonly<TabRequest>[] {
    return this.#requests.filter(({ startedAt }) => startedAt >= time);
  }

  askedForDataSince(time: number): boolean {
    return this.since(time).some(({ kind }) => kind === "data");
  }

  /** Whether an awaited request that began at or after a time is still in flight. */
  isBusy(since: number, which: Calm["requests"]): boolean {
    const now = Date.now();
    return this.#open.values().some(({ request, awaited, receivedAt = now }) => {
      if (!awaited || request.startedAt < since) return false;
      return isContent(request) ? now - receivedAt < TIMEOUT.unreadResponse : which === "all";
    });
  }

  isOpen(id: string): boolean {
    return this.#open.has(id);
  }

  /** A request whose end we may never hear of is not awaited: it is recorded, and holds nothing up. */
  begin(id: string, sent: Pick<TabRequest, "kind" | "method" | "url">, awaited = true): Readonly<TabRequest> {
    // A redirect keeps its id. Each hop is a request of its own, so a POST is not lost behind the GET that follows.
    this.end(id);
    const request = { ...sent, startedAt: Date.now(), status: 0, error: "", ended: false, endedAt: 0 };
    this.#open.set(id, { request, awaited });
    if (awaited) this.activeAt = request.startedAt;
    if (this.#requests.push(request) > MAX_REQUESTS) this.#forgetOne();
    return request;
  }

  answer(id: string, status: number): void {
    const open = this.#open.get(id);
    if (open) open.request.status = status;
  }

  /** A part of the response has come. Only a source that reports every part may call this. */
  receive(id: string): void {
    const open = this.#open.get(id);
    if (open) open.receivedAt = Date.now();
  }

  end(id: string, error = ""): void {
    const open = this.#open.get(id);
    if (!open) return;
    this.#open.delete(id);
    open.request.ended = true;
    open.request.endedAt = Date.now();
    open.request.error = error;
    if (open.awaited) this.activeAt = Date.now();
    this.#onEnd();
  }

  /** Stops waiting for the requests in flight, whose ends may never be reported. */
  abandon(): void {
    for (const open of this.#open.values()) open.awaited = false;
  }

  /** Writes and failures are kept longest, so that a page of many images does not push them out. */
  #forgetOne(): void {
    const [forgotten] = this.#requests.splice(Math.max(0, this.#requests.findIndex(isRoutine)), 1);
    if (forgotten?.ended) return;
    for (const [id, { request }] of this.#open) if (request === forgotten) this.#open.delete(id);
  }
}
