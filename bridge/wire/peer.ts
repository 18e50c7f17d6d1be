// The TypeScript end of a link, for the extension and for Pi. Pi loads this file as it is, so it imports only types.
import { Fault, type FaultCode } from "./fault.ts";
import type { FrameJson, HelloJson, RequestJson, ResponseJson } from "./gen/tabwire/v1/envelope_pb.ts";

export const PROTOCOL = 1;

/** Quoted and encoded, a chunk stays far below the 64 MiB that Chrome and the host accept. */
const CHUNK_CHARS = 4 << 20;

export interface Exchange {
  /** Aborts with a Fault on cancel, at the deadline, or when the link ends. */
  signal: AbortSignal;
  report(message: string): void;
}

export type Handler = (request: RequestJson, exchange: Exchange) => Promise<ResponseJson>;

interface PendingCall {
  resolve(response: ResponseJson): void;
  reject(fault: Fault): void;
  report?: (message: string) => void;
}

/** Sends and serves any number of requests at once, over a transport that carries one JSON text per frame. */
export class Peer {
  /** The other side's hello. Rejects when the link ends first. */
  readonly hello: Promise<HelloJson>;
  readonly #write: (text: string) => void;
  readonly #handler: Handler;
  readonly #calls = new Map<number, PendingCall>();
  readonly #serving = new Map<number, AbortController>();
  #greeted: { resolve(hello: HelloJson): void; reject(fault: Fault): void } | undefined;
  #chunks: string[] = [];
  #lastId = 0;
  #closed: Fault | undefined;

  constructor(write: (text: string) => void, hello: HelloJson, handler: Handler) {
    this.#write = write;
    this.#handler = handler;
    this.hello = new Promise((resolve, reject) => {
      this.#greeted = { resolve, reject };
    });
    this.hello.catch(() => undefined);
    this.#send({ hello: { protocol: PROTOCOL, ...hello } });
  }

  /** Rejects with a Fault. Aborting the signal cancels the work on the other side. */
  call(request: RequestJson, { signal, report }: Partial<Exchange> = {}): Promise<ResponseJson> {
    const id = ++this.#lastId;
    const cancelled = new Fault("cancelled", "the request was cancelled");
    const cancel = (): void => {
      this.#send({ id, cancel: {} });
      this.#calls.get(id)?.reject(cancelled);
    };
    return new Promise<ResponseJson>((resolve, reject) => {
      if (this.#closed || signal?.aborted) return reject(this.#closed ?? cancelled);
      this.#calls.set(id, { resolve, reject, report });
      signal?.addEventListener("abort", cancel);
      this.#send({ id, request });
    }).finally(() => {
      this.#calls.delete(id);
      signal?.removeEventListener("abort", cancel);
    });
  }

  /** Takes one frame from the transport. */
  receive(frame: FrameJson): void {
    const id = frame.id ?? 0;
    if (frame.chunk) this.#join(frame.chunk.text ?? "", frame.chunk.last ?? false);
    else if (frame.hello) this.#greeted?.resolve(frame.hello);
    else if (frame.request) void this.#answer(id, frame.request);
    else if (frame.cancel) this.#serving.get(id)?.abort(new Fault("cancelled", "the request was cancelled"));
    else if (frame.progress) this.#calls.get(id)?.report?.(frame.progress.message ?? "");
    else if (frame.response?.fault) {
      const { code, message = "" } = frame.response.fault;
      this.#calls.get(id)?.reject(new Fault(code as FaultCode, message));
    } else if (frame.response) this.#calls.get(id)?.resolve(frame.response);
  }

  /** Fails the calls that wait and aborts the requests being served. */
  close(reason: Fault): void {
    this.#closed ??= reason;
    this.#greeted?.reject(reason);
    for (const call of this.#calls.values()) call.reject(reason);
    for (const controller of this.#serving.values()) controller.abort(reason);
  }

  #join(text: string, last: boolean): void {
    this.#chunks.push(text);
    if (!last) return;
    const whole = this.#chunks.join("");
    this.#chunks = [];
    this.receive(JSON.parse(whole));
  }

  async #answer(id: number, request: RequestJson): Promise<void> {
    const controller = new AbortController();
    const { timeoutMs = 0 } = request;
    const expire = (): void => controller.abort(new Fault("timeout", `no answer in ${Math.round(timeoutMs / 1000)} s`));
    const timer = timeoutMs > 0 ? setTimeout(expire, timeoutMs) : undefined;
    const report = (message: string): void => this.#send({ id, progress: { message } });
    this.#serving.set(id, controller);
    try {
      this.#send({ id, response: await this.#handler(request, { signal: controller.signal, report }) });
    } catch (error) {
      const { code, message, request } = Fault.from(error);
      this.#send({ id, response: { fault: { code, message, request } } });
    } finally {
      clearTimeout(timer);
      this.#serving.delete(id);
    }
  }

  #send(frame: FrameJson): void {
    if (this.#closed) return;
    // protojson rejects a lone surrogate, and pages are full of them.
    const text = JSON.stringify(frame, (_, value) => (typeof value === "string" ? value.toWellFormed() : value));
    if (text.length <= CHUNK_CHARS) {
      this.#write(text);
      return;
    }
    for (let start = 0; start < text.length; ) {
      let end = start + CHUNK_CHARS;
      if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end--;
      this.#write(JSON.stringify({ chunk: { text: text.slice(start, end), last: end >= text.length } }));
      start = end;
    }
  }
}
