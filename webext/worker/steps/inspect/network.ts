// Each tab's requests.
import type { Protocol } from "devtools-protocol";
import { Fault } from "../../../../bridge/wire/fault.ts";
import type { ActedJson } from "../../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type {
  NetworkExchangeJson,
  RequestStep,
  RequestsStep,
} from "../../../../bridge/wire/gen/tabwire/v1/inspect_pb.ts";
import { maskBody, maskHeaders, maskRequestBody } from "../../../policy/mask-traffic.ts";
import { maskUrl } from "../../../policy/secret-urls.ts";
import { send } from "../../browser/debugger.ts";
import { onEachProcess, onTabEvent, type Process, perTab } from "../../session/events.ts";
import { type DrivenTab, onWake } from "../../session/tab.ts";
import type { Step } from "../step.ts";
import { admitPage, cut, keepWatching, omissions, readable } from "./logs.ts";

const MAX_REQUESTS = 1000;
const MAX_URL = 4000;
const MAX_REQUEST_BODY = 64 << 10;
export const MAX_BODY = 8 << 20;

type Body = Pick<NetworkExchangeJson, "responseBody" | "base64" | "bodyProblem">;

export interface Logged {
  exchange: NetworkExchangeJson;
  /** The addresses of the page that asked and of what it asked for, without their queries. */
  page: string;
  server: string;
  /** The addresses that redirected here. What they redirect to is their content. */
  via: string[];
  requestId: string;
  process: Process;
  /** On the debugger's clock, in seconds. */
  began: number;
  ended: boolean;
}

export class Traffic {
  requests: Logged[] = [];
  dropped = 0;
  /** More than one means that the list has a gap. */
  attaches = 0;
  /** The address that each frame last went to. */
  readonly frames = new Map<string, string>();
  /** Set while a HAR is recorded. */
  recorder: { began(request: Logged): void; finished(request: Logged): void } | undefined;
  #lastId = 0;

  find(requestId: string): Logged | undefined {
    return this.requests.findLast((request) => request.requestId === requestId);
  }

  add(request: Logged): void {
    request.exchange.id = ++this.#lastId;
    this.requests.push(request);
    if (this.requests.length > MAX_REQUESTS && this.requests.shift()) this.dropped++;
    this.recorder?.began(request);
  }
}

export const trafficOf: (tab: DrivenTab) => Traffic = perTab(() => new Traffic());

onWake(async (tab) => void trafficOf(tab).attaches++);

/** What the gate needs of a URL. The path counts, since a list can name one. */
function addressOf(url: string): string | undefined {
  const { origin = "", pathname = "" } = URL.parse(url) ?? {};
  if (!origin.startsWith("http")) return undefined;
  return url.startsWith("http") ? origin + pathname.slice(0, MAX_URL) : origin;
}

/** The requests that the step may tell of. */
export async function disclosable(step: Step, requests: Logged[]): Promise<Logged[]> {
  return readable(step, await readable(step, requests, ({ page }) => [page]), ({ via }) => via, "read");
}

function noteResponse({ exchange, began }: Logged, response: Protocol.Network.Response, time: number): void {
  const { status, statusText, mimeType, protocol, headers } = response;
  const waitMs = Math.max(0, time - began) * 1000;
  Object.assign(exchange, { status, statusText, mimeType, protocol, waitMs, responseHeaders: maskHeaders(headers) });
}

function noteEnd(request: Logged, time: number, more: NetworkExchangeJson): void {
  request.ended = true;
  Object.assign(request.exchange, more, { totalMs: Math.max(0, time - request.began) * 1000 });
}

onTabEvent("Network.requestWillBeSent", (tab, event, process) => {
  const { requestId, request, timestamp, type = "Other", frameId = "", redirectResponse } = event;
  const traffic = trafficOf(tab);
  const redirected = redirectResponse && traffic.find(requestId);
  if (redirected) {
    noteResponse(redirected, redirectResponse, timestamp);
    noteEnd(redirected, timestamp, { bodyProblem: "a redirect has none" });
  }
  const server = addressOf(request.url);
  if (!server || !/^http/.test(request.url)) return;
  const page = addressOf(event.documentURL) ?? traffic.frames.get(frameId) ?? server;
  if (frameId && (type === "Document" || traffic.frames.size < MAX_REQUESTS)) traffic.frames.set(frameId, page);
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
  traffic.add({ exchange, page, server, via, requestId, process, began: timestamp, ended: false });
});

onTabEvent("Network.responseReceived", (tab, { requestId, response, timestamp }) => {
  const request = trafficOf(tab).find(requestId);
  if (request) noteResponse(request, response, timestamp);
});

onTabEvent("Network.loadingFinished", (tab, { requestId, timestamp, encodedDataLength }, process) => {
  const traffic = trafficOf(tab);
  const request = traffic.find(requestId);
  if (!request) return;
  // A frame's document is asked for by its parent's process, and ends in its own.
  request.process = process;
  noteEnd(request, timestamp, { transferredBytes: encodedDataLength });
  traffic.recorder?.finished(request);
});

onTabEvent("Network.loadingFailed", (tab, { requestId, timestamp, errorText, corsErrorStatus, blockedReason }) => {
  const request = trafficOf(tab).find(requestId);
  const cause = corsErrorStatus ? `CORS: ${corsErrorStatus.corsError}` : blockedReason;
  if (!request) return;
  if (errorText === "net::ERR_ABORTED" && isBodiless(request.exchange))
    return noteEnd(request, timestamp, { bodyProblem: "the server sent none" });
  noteEnd(request, timestamp, { error: cause ? `${errorText} (${cause})` : errorText });
});

/** Chrome calls a fetch aborted if it got a whole response that has no body to read. */
function isBodiless({ method, status, responseHeaders = {} }: NetworkExchangeJson): boolean {
  const isEmpty = ([name, value]: [string, string]): boolean => /^content-length$/i.test(name) && value === "0";
  return !!status && (method === "HEAD" || status === 204 || Object.entries(responseHeaders).some(isEmpty));
}

onEachProcess(async (_, process) => process.sessionId && send(process, "Network.enable", {}));

export async function bodyOf({ process, requestId, ended, exchange }: Logged): Promise<Body> {
  if (!ended) return { bodyProblem: "the response has not ended" };
  if (exchange.bodyProblem) return {};
  const answer = await send(process, "Network.getResponseBody", { requestId }).catch(() => undefined);
  if (!answer) return { bodyProblem: exchange.error ? "the request failed" : "Chrome no longer has it" };
  const { body, base64Encoded } = answer;
  if (body.length > MAX_BODY) return { bodyProblem: `it is over ${MAX_BODY >> 20} MB` };
  return { responseBody: base64Encoded ? body : maskBody(body), base64: base64Encoded };
}

export async function showRequests(step: Step, { clear }: RequestsStep): Promise<ActedJson> {
  await admitPage(step);
  const traffic = trafficOf(step.tab);
  const { requests, dropped } = traffic;
  const shown = await disclosable(step, requests);
  const notes = omissions(dropped, requests.length - shown.length);
  keepWatching(step.tab);
  if (traffic.attaches > 1) notes.push("The debugger was away for a while, and requests of that time are missing.");
  if (clear) Object.assign(traffic, { requests: [], dropped: 0, attaches: 1 });
  const exchanges = shown.map(({ exchange }) => ({
    ...exchange,
    requestHeaders: {},
    responseHeaders: {},
    requestBody: "",
  }));
  return { exchanges, note: notes.join(" ") };
}

export async function showRequest(step: Step, { id }: RequestStep): Promise<ActedJson> {
  const request = trafficOf(step.tab).requests.find(({ exchange }) => exchange.id === id);
  if (!request) throw new Fault("not_found", `This tab has no request ${id}. \`network requests\` lists them.`);
  await step.admit(request.page);
  // A page can make the browser ask any site, with the user's cookies, for what the page itself may not read.
  await step.admit(request.server);
  for (const address of request.via) await step.admit(address, "read");
  return { exchanges: [{ ...request.exchange, ...(await step.answered(bodyOf(request))) }] };
}
