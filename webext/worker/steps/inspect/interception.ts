// Changes to a tab's requests: routes that block or answer them, and headers that are added for one origin.
import { base64Encode } from "@bufbuild/protobuf/wire";
import type { Protocol } from "devtools-protocol";
import { Fault } from "../../../../bridge/wire/fault.ts";
import type { ActedJson } from "../../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type { HeadersStep, RouteStep, UnrouteStep } from "../../../../bridge/wire/gen/tabwire/v1/inspect_pb.ts";
import { send } from "../../browser/debugger.ts";
import { inEachProcess, onEachProcess, onTabEvent, type Process, perTab } from "../../session/events.ts";
import type { DrivenTab } from "../../session/tab.ts";
import type { Step } from "../step.ts";
import { admitPage } from "./logs.ts";
import { trafficOf } from "./network.ts";

type Paused = Protocol.Fetch.RequestPausedEvent;

interface Route extends RouteStep {
  matcher: RegExp;
  /** Whether the session that made the route may run scripts in a page. */
  mayScript(page: string): Promise<boolean>;
}

const rulesOf = perTab(() => ({ routes: [] as Route[], headers: new Map<string, Record<string, string>>() }));

function isActive(tab: DrivenTab): boolean {
  const { routes, headers } = rulesOf(tab);
  return routes.length + headers.size > 0;
}

async function intercept(tab: DrivenTab, process: Process): Promise<void> {
  const active = isActive(tab);
  await Promise.all([
    active ? send(process, "Fetch.enable", {}) : send(process, "Fetch.disable"),
    // What a cache or the site's service worker answers would never be paused.
    send(process, "Network.setCacheDisabled", { cacheDisabled: active }),
    send(process, "Network.setBypassServiceWorker", { bypass: active }),
  ]);
}

function apply(step: Step): Promise<void> {
  const { tab } = step;
  tab.keepAwake[isActive(tab) ? "add" : "delete"]("interception");
  return step.answered(inEachProcess(tab, intercept));
}

onEachProcess(async (tab, process) => isActive(tab) && intercept(tab, process));
// The page may have given up on the request by the time that it is answered.
onTabEvent("Fetch.requestPaused", (tab, paused, process) => answer(tab, paused, process).catch(() => undefined));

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

async function answer(tab: DrivenTab, paused: Paused, process: Process): Promise<void> {
  const { requestId, request } = paused;
  const { routes, headers } = rulesOf(tab);
  const route = routes.findLast((candidate) => matches(candidate, paused));
  if (!route) {
    const added = headers.get(new URL(request.url).origin);
    const kept = entriesOf(request.headers).filter(({ name }) => !Object.hasOwn(added ?? {}, name.toLowerCase()));
    return send(process, "Fetch.continueRequest", { requestId, headers: added && [...kept, ...entriesOf(added)] });
  }
  // An answer of ours is a script in the page that gets it. Where that is not allowed, the real server is not asked either.
  if (route.abort || !(await route.mayScript(await pageOf(tab, paused)))) {
    return send(process, "Fetch.failRequest", { requestId, errorReason: "BlockedByClient" });
  }
  return send(process, "Fetch.fulfillRequest", { requestId, ...responseOf(route, request) });
}

async function pageOf(tab: DrivenTab, { resourceType, request, frameId }: Paused): Promise<string> {
  if (resourceType === "Document") return request.url;
  return trafficOf(tab).frames.get(frameId) ?? (await chrome.tabs.get(tab.chromeId)).url ?? "";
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

export async function route(step: Step, input: RouteStep): Promise<ActedJson> {
  await admitPage(step);
  const rules = rulesOf(step.tab);
  const same = ({ glob, resourceTypes }: Route): boolean =>
    glob === input.glob && `${resourceTypes}` === `${input.resourceTypes}`;
  const added = {
    ...input,
    matcher: new RegExp(input.pattern),
    mayScript: (page: string) => step.permits(page, "script"),
  };
  rules.routes = [...rules.routes.filter((other) => !same(other)), added];
  await apply(step);
  return {};
}

export async function unroute(step: Step, { glob }: UnrouteStep): Promise<ActedJson> {
  const rules = rulesOf(step.tab);
  const kept = rules.routes.filter((other) => glob !== "" && other.glob !== glob);
  const removed = rules.routes.length - kept.length;
  if (glob !== "" && removed === 0) {
    const others = kept.map((other) => other.glob).join(", ");
    throw new Fault("not_found", `This tab has no route ${glob}. Its routes: ${others || "none"}.`);
  }
  rules.routes = kept;
  await apply(step);
  return { removedRoutes: removed };
}

export async function setHeaders(step: Step, { url, headers, merge }: HeadersStep): Promise<ActedJson> {
  if (url) await step.admit(url);
  const origin = (url ? new URL(url) : await admitPage(step))?.origin;
  if (!origin) {
    throw new Fault("bad_input", "Headers are sent to one origin only, and the tab is blank. Name it with --url URL.");
  }
  const rules = rulesOf(step.tab);
  const all = { ...(merge ? rules.headers.get(origin) : {}), ...headers };
  if (Object.keys(all).length > 0) rules.headers.set(origin, all);
  else rules.headers.delete(origin);
  await apply(step);
  return { subject: origin };
}
