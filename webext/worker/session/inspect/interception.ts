// Changes to a tab's requests: routes that block or answer them, and headers that are added for one origin.

import { base64Encode } from "@bufbuild/protobuf/wire";
import type { Protocol } from "devtools-protocol";
import type { RouteStep } from "../../../../bridge/wire/gen/tabwire/v1/inspect_pb.ts";
import { send } from "../../browser/debugger.ts";
import type { Process, TabDebugger } from "../../browser/tab-debugger.ts";
import type { NetworkLog } from "./network-log.ts";

type Paused = Protocol.Fetch.RequestPausedEvent;

export interface Route extends RouteStep {
  matcher: RegExp;
  /** Whether the session that made the route may run scripts in a page. */
  mayScript(page: string): Promise<boolean>;
}

function entriesOf(headers: Record<string, string>): Protocol.Fetch.HeaderEntry[] {
  return Object.entries(headers).map(([name, value]) => ({ name, value }));
}

function matches({ matcher, resourceTypes }: Route, { request, resourceType }: Paused): boolean {
  // Chrome pauses a fetch() as an XHR.
  const names = /^(XHR|Fetch)$/.test(resourceType) ? ["xhr", "fetch"] : [resourceType.toLowerCase()];
  return (
    matcher.test(request.url) && (resourceTypes.length === 0 || names.some((name) => resourceTypes.includes(name)))
  );
}

function responseOf(
  route: Route,
  request: Protocol.Network.Request,
): Omit<Protocol.Fetch.FulfillRequestRequest, "requestId"> {
  const asked = new Headers(request.headers);
  const headers: Record<string, string> = { "Content-Type": route.contentType, "Cache-Control": "no-store" };
  if (route.allowOrigin) {
    headers["Access-Control-Allow-Origin"] = route.allowOrigin;
    headers["Access-Control-Allow-Credentials"] = "true";
  }
  const method = request.method === "OPTIONS" && asked.get("Access-Control-Request-Method");
  if (!method) {
    const body = base64Encode(new TextEncoder().encode(route.body));
    return { responseCode: route.status, responseHeaders: entriesOf(headers), body };
  }
  headers["Access-Control-Allow-Methods"] = method;
  headers["Access-Control-Allow-Headers"] = asked.get("Access-Control-Request-Headers") ?? "*";
  return { responseCode: 204, responseHeaders: entriesOf(headers) };
}

export class Interception {
  routes: Route[] = [];
  /** By origin. */
  readonly headers = new Map<string, Record<string, string>>();
  readonly #tab: TabDebugger;
  readonly #network: NetworkLog;

  constructor(tab: TabDebugger, network: NetworkLog) {
    this.#tab = tab;
    this.#network = network;
    // The page may have given up on the request by the time that it is answered.
    tab.on("Fetch.requestPaused", (paused, process) => this.#answer(paused, process).catch(() => undefined));
  }

  get isActive(): boolean {
    return this.routes.length + this.headers.size > 0;
  }

  /** Call after a change to the routes or the headers. */
  apply(): Promise<void> {
    return this.#tab.inEachProcess((process) => this.#enable(process));
  }

  async restore(process: Process): Promise<void> {
    if (this.isActive) await this.#enable(process);
  }

  async #enable(process: Process): Promise<void> {
    const active = this.isActive;
    await Promise.all([
      active ? send(process, "Fetch.enable", {}) : send(process, "Fetch.disable"),
      // What a cache or the site's service worker answers would never be paused.
      send(process, "Network.setCacheDisabled", { cacheDisabled: active }),
      send(process, "Network.setBypassServiceWorker", { bypass: active }),
    ]);
  }

  async #answer(paused: Paused, process: Process): Promise<void> {
    const { requestId, request } = paused;
    const { routes, headers } = this;
    const route = routes.findLast((candidate) => matches(candidate, paused));
    if (!route) {
      const added = headers.get(new URL(request.url).origin);
      const kept = entriesOf(request.headers).filter(({ name }) => !Object.hasOwn(added ?? {}, name.toLowerCase()));
      return send(process, "Fetch.continueRequest", { requestId, headers: added && [...kept, ...entriesOf(added)] });
    }
    // A mocked response can run code in the page, so it needs the script right. Without that the request is blocked.
    if (route.abort || !(await route.mayScript(await this.#pageOf(paused)))) {
      return send(process, "Fetch.failRequest", { requestId, errorReason: "BlockedByClient" });
    }
    return send(process, "Fetch.fulfillRequest", { requestId, ...responseOf(route, request) });
  }

  async #pageOf({ resourceType, request, frameId }: Paused): Promise<string> {
    if (resourceType === "Document") return request.url;
    return this.#network.frames.get(frameId) ?? (await chrome.tabs.get(this.#tab.tabId)).url ?? "";
  }
}
