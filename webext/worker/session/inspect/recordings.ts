// The recordings in progress in one tab.
import type { TabDebugger } from "../../browser/tab-debugger.ts";
import type { Logged } from "./network-log.ts";
import { bodyOf, type NetworkLog } from "./network-log.ts";

export const MAX_HAR_REQUESTS = 5000;
const MAX_HAR_BODIES = 24 << 20;
const TEXTUAL = /^text\/|json|xml|javascript|urlencoded/;

/** Fetches each body as its response ends, because Chrome forgets them at the next navigation. */
export class HarRecorder {
  readonly requests: Logged[] = [];
  readonly bodies = new Map<Logged, ReturnType<typeof bodyOf>>();
  missed = 0;
  interrupted = false;
  readonly #content: string;
  #room = MAX_HAR_BODIES;

  constructor(content: string) {
    this.#content = content;
  }

  began(request: Logged): void {
    if (this.requests.length < MAX_HAR_REQUESTS) this.requests.push(request);
    else this.missed++;
  }

  finished(request: Logged): void {
    const wanted =
      this.#content === "all" || (this.#content === "text" && TEXTUAL.test(request.exchange.mimeType ?? ""));
    if (wanted && this.requests.includes(request)) this.bodies.set(request, this.#keep(request));
  }

  async #keep(request: Logged): ReturnType<typeof bodyOf> {
    const body = await bodyOf(request);
    const length = body.responseBody?.length ?? 0;
    if (length > this.#room) return { bodyProblem: `the recording's bodies are over ${MAX_HAR_BODIES >> 20} MB` };
    this.#room -= length;
    return body;
  }
}

export class Recordings {
  /** A trace or a CPU profile, with the addresses that the tab has loaded since it began. */
  tracing: { kind: string; lost: boolean; pages: Set<string> } | undefined;
  readonly #network: NetworkLog;
  #har: HarRecorder | undefined;

  constructor(tab: TabDebugger, network: NetworkLog) {
    this.#network = network;
    tab.on("Network.requestWillBeSent", ({ request, documentURL }) => {
      for (const url of [request.url, documentURL])
        if (/^http/.test(url)) this.tracing?.pages.add(url.replace(/[?#].*/s, ""));
    });
  }

  get har(): HarRecorder | undefined {
    return this.#har;
  }

  set har(recorder: HarRecorder | undefined) {
    this.#har = recorder;
    this.#network.recorder = recorder;
  }

  get isActive(): boolean {
    return this.#har !== undefined || this.tracing !== undefined;
  }

  /** Notes that the debugger has been away. */
  noteGap(): void {
    if (this.#har) this.#har.interrupted = true;
    if (this.tracing) this.tracing.lost = true;
  }
}
