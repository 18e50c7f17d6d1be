// One tab's requests, with their secrets masked as they are logged.

import type { Protocol } from "devtools-protocol";
import type { NetworkExchangeJson } from "../../../../bridge/wire/gen/tabwire/v1/inspect_pb.ts";
import { maskBody, maskHeaders, maskRequestBody } from "../../../policy/mask-traffic.ts";
import { maskUrl } from "../../../policy/secret-urls.ts";
import { send } from "../../browser/debugger.ts";
import type { Process, TabDebugger } from "../../browser/tab-debugger.ts";
import { cut } from "./cut.ts";
import { StreamLog } from "./stream-log.ts";

const MAX_REQUESTS = 1000;
const MAX_URL = 4000;
const MAX_ERROR = 200;
const MAX_REQUEST_BODY = 64 << 10;
const MAX_BODY = 8 << 20;

type Response = Protocol.Network.WebSocketResponse & { mimeType?: string; protocol?: string };
type Body = Pick<NetworkExchangeJson, "responseBody" | "base64" | "bodyProblem">;

export interface Logged {
  exchange: NetworkExchangeJson;
  /** The addresses of the page that asked and of what it asked for, without their queries. */
  page: string;
  server: string;
  /** The addresses that redirected here. They must be readable too, since a redirect's target is their content. */
  via: string[];
  /** Chrome does not say which frame opened a WebSocket. It was one of these origins, whose pages must be readable. */
  senders?: string[];
  /** For a stream, which attach of the debugger saw it begin. */
  attach?: number;
  requestId: string;
  process: Process;
  /** On the debugger's clock, in seconds. */
  began: number;
  ended: boolean;
}

export class NetworkLog {
  requests: Logged[] = [];
  dropped = 0;
  attaches = 0;
  /** The attach during which the list began. A later one means that it has a gap. */
  clearedAt = 1;
  /** The address that each frame last went to. */
  readonly frames = new Map<string, string>();
  /** Set while a HAR is recorded. */
  recorder: { began(request: Logged): void; finished(request: Logged): void } | undefined;
  /** A stream that outlives its entry, as after `--clear`, is listed again when it next carries a message. */
  readonly streams = new StreamLog((request) => this.requests.includes(request) || this.#list(request));
  /** The origins of the documents in each process, the top one first. */
  readonly #origins = new Map<string | undefined, Set<string>>();
  #lastId = 0;

  follow(tab: Pick<TabDebugger, "on">): void {
    this.streams.follow(tab);
    this.#followSockets(tab);
    tab.on("Network.requestWillBeSent", (event, process) => {
      const { requestId, request, timestamp, type = "Other", frameId = "", redirectResponse } = event;
      const redirected = redirectResponse && this.#find(requestId);
      if (redirected) {
        noteResponse(redirected, redirectResponse, timestamp);
        noteEnd(redirected, timestamp, { bodyProblem: "a redirect has none" });
      }
      const server = addressOf(request.url);
      if (!server || !/^http/.test(request.url)) return;
      const page = addressOf(event.documentURL) ?? this.frames.get(frameId) ?? server;
      if (frameId && (type === "Document" || this.frames.size < MAX_REQUESTS)) this.frames.set(frameId, page);
      const { method, postData, hasPostData } = request;
      const untold = hasPostData ? "[a file or a stream, which Chrome does not keep]" : "";
      const exchange = {
        method,
        url: cut(maskUrl(request.url), MAX_URL),
        resourceType: type,
        started: event.wallTime * 1000,
        requestHeaders: maskHeaders(request.headers),
        requestBody: postData === undefined ? untold : maskRequestBody(cut(postData, MAX_REQUEST_BODY)),
      };
      const via = redirected ? [...redirected.via, redirected.server] : [];
      this.#add({ exchange, page, server, via, requestId, process, began: timestamp, ended: false });
    });

    tab.on("Network.responseReceived", ({ requestId, response, timestamp, type }, process) => {
      const request = this.#find(requestId);
      if (!request) return;
      noteResponse(request, response, timestamp);
      if (response.mimeType !== "text/event-stream" || !/^(EventSource|Fetch|XHR)$/.test(type)) return;
      request.attach = this.attaches;
      if (type === "EventSource") this.streams.begin(request);
      else void this.streams.beginFetched(request, process);
    });

    tab.on("Network.loadingFinished", ({ requestId, timestamp, encodedDataLength }, process) => {
      const request = this.#find(requestId);
      if (!request) return;
      // A frame's document is asked for by its parent's process, and ends in its own.
      request.process = process;
      noteEnd(request, timestamp, { transferredBytes: encodedDataLength });
      this.streams.end(request);
      this.recorder?.finished(request);
    });

    tab.on("Network.loadingFailed", ({ requestId, timestamp, errorText, corsErrorStatus, blockedReason }) => {
      const request = this.#find(requestId);
      const cause = corsErrorStatus ? `CORS: ${corsErrorStatus.corsError}` : blockedReason;
      if (!request) return;
      this.streams.end(request);
      // Closing a stream is how a page ends it.
      if (errorText === "net::ERR_ABORTED" && request.exchange.stream) return noteEnd(request, timestamp, {});
      if (errorText === "net::ERR_ABORTED" && isBodiless(request.exchange))
        return noteEnd(request, timestamp, { bodyProblem: "the server sent none" });
      noteEnd(request, timestamp, { error: cause ? `${errorText} (${cause})` : errorText });
    });
  }

  clear(): void {
    this.requests = [];
    this.dropped = 0;
    this.clearedAt = this.attaches;
    this.streams.clear();
  }

  #followSockets(tab: Pick<TabDebugger, "on">): void {
    tab.on("Runtime.executionContextCreated", ({ context: { origin, auxData } }, { sessionId }) => {
      if (auxData?.isDefault && addressOf(origin))
        this.#origins.set(sessionId, (this.#origins.get(sessionId) ?? new Set<string>()).add(origin));
    });
    tab.on("Runtime.executionContextsCleared", (_, { sessionId }) => this.#origins.delete(sessionId));
    tab.on("Target.detachedFromTarget", ({ sessionId }) => this.#origins.delete(sessionId));

    tab.on("Network.webSocketCreated", ({ requestId, url }, process) => {
      const server = addressOf(url.replace(/^ws/, "http"));
      const senders = [...(this.#origins.get(process.sessionId) ?? [])];
      const [page] = senders;
      if (!server || !page) return;
      const exchange = {
        id: ++this.#lastId,
        method: "GET",
        url: cut(maskUrl(url), MAX_URL),
        resourceType: "WebSocket",
        started: Date.now(),
      };
      const request = {
        exchange,
        page,
        server,
        senders,
        via: [],
        requestId,
        process,
        began: 0,
        ended: false,
        attach: this.attaches,
      };
      this.#list(request);
      this.streams.begin(request);
    });
    tab.on("Network.webSocketWillSendHandshakeRequest", ({ requestId, timestamp, request: { headers } }) => {
      const request = this.streams.find(requestId);
      if (!request) return;
      request.began = timestamp;
      request.exchange.requestHeaders = maskHeaders(headers);
      const page = request.senders?.find((origin) => origin === (headers.Origin ?? headers.origin));
      if (page) Object.assign(request, { page, senders: [page] });
    });
    tab.on("Network.webSocketHandshakeResponseReceived", ({ requestId, timestamp, response }) => {
      const request = this.streams.find(requestId);
      if (request) noteResponse(request, response, timestamp);
    });
    tab.on("Network.webSocketFrameError", ({ requestId, errorMessage }) => {
      const request = this.streams.find(requestId);
      if (request) request.exchange.error ??= cut(errorMessage, MAX_ERROR) || "the connection failed";
    });
    tab.on("Network.webSocketClosed", ({ requestId, timestamp }) => {
      const request = this.streams.find(requestId);
      if (!request) return;
      noteEnd(request, request.began ? timestamp : 0, {});
      this.streams.end(request);
    });
  }

  #find(requestId: string): Logged | undefined {
    return this.requests.findLast((request) => request.requestId === requestId) ?? this.streams.find(requestId);
  }

  #add(request: Logged): void {
    request.exchange.id = ++this.#lastId;
    this.#list(request);
    this.recorder?.began(request);
  }

  #list(request: Logged): void {
    this.requests.push(request);
    if (this.requests.length > MAX_REQUESTS && this.requests.shift()) this.dropped++;
  }
}

/** What the gate needs of a URL. The path counts, since a list can name one. */
function addressOf(url: string): string | undefined {
  const { origin = "", pathname = "" } = URL.parse(url) ?? {};
  if (!origin.startsWith("http")) return undefined;
  return url.startsWith("http") ? origin + pathname.slice(0, MAX_URL) : origin;
}

function noteResponse({ exchange, began }: Logged, response: Response, time: number): void {
  const { status, statusText, mimeType, protocol, headers } = response;
  const waitMs = Math.max(0, time - began) * 1000;
  Object.assign(exchange, { status, statusText, mimeType, protocol, waitMs, responseHeaders: maskHeaders(headers) });
}

function noteEnd(request: Logged, time: number, more: NetworkExchangeJson): void {
  request.ended = true;
  Object.assign(request.exchange, more, { totalMs: Math.max(0, time - request.began) * 1000 });
}

/** Chrome calls a fetch aborted if it got a whole response that has no body to read. */
function isBodiless({ method, status, responseHeaders = {} }: NetworkExchangeJson): boolean {
  const isEmpty = ([name, value]: [string, string]): boolean => /^content-length$/i.test(name) && value === "0";
  return !!status && (method === "HEAD" || status === 204 || Object.entries(responseHeaders).some(isEmpty));
}

export async function bodyOf({ process, requestId, ended, exchange }: Logged): Promise<Body> {
  if (!ended) return { bodyProblem: "the response has not ended" };
  if (exchange.bodyProblem) return {};
  const answer = await send(process, "Network.getResponseBody", { requestId }).catch(() => undefined);
  if (!answer) return { bodyProblem: exchange.error ? "the request failed" : "Chrome no longer has it" };
  const { body, base64Encoded } = answer;
  if (body.length > MAX_BODY) return { bodyProblem: `it is over ${MAX_BODY >> 20} MB` };
  return { responseBody: base64Encoded ? body : maskBody(body), base64: base64Encoded };
}
