// Tells the requests that change something on a server from those that a page makes for its own ends.
import { domainOf } from "../../../policy/sites.ts";
import type { TabRequest, Traffic } from "./traffic.ts";

type Request = Readonly<TabRequest>;

const READS = new Set(["GET", "HEAD", "OPTIONS"]);
/** On the page's own site, a word such as "events" or "track" may be what the app is about. */
const OWN_REPORTING = /\/_?(analytics|telemetry|beacons?|rum|vitals|csp-reports?|heartbeat|ping|gen_204)\/?$/i;
const FOREIGN_REPORTING =
  /\b(analytics|telemetry|beacons?|rum|vitals|collect(or)?|track(ing)?|metrics|stats|ingest|intake|envelope|pixel|ads?|log(s|ging)?)\b/i;
const POLLING = /\/(long-?)?poll(ing)?\/?(\?|$)|[?&]transport=(long)?polling/i;
/** A long poll is renewed as soon as it is answered. */
const RENEWAL_MS = 250;
/** Statuses after which pages renew a token or pause, and send the same request again. */
const RETRIED = new Set([0, 401, 403, 419, 429, 503]);

export const isUnanswered = ({ status, error }: Request): boolean => status === 0 && error === "";

/** Chrome calls a request aborted when its answer has no body, so an error counts only if no answer came. */
export const wentWell = ({ status }: Request): boolean => status > 0 && status < 400;

/** The address without its query, which is long and may hold secrets. */
export function endpointOf({ url }: Request): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname;
}

export function isReporting({ url, error }: Request, pageUrl: string): boolean {
  const address = new URL(url);
  const page = URL.parse(pageUrl);
  if (page && domainOf(page) === domainOf(address)) return OWN_REPORTING.test(address.pathname);
  // A content blocker stops what other sites collect.
  return error === "net::ERR_BLOCKED_BY_CLIENT" || FOREIGN_REPORTING.test(address.host + address.pathname);
}

/** Whether the request follows on from one that the page had open before the step. */
function renewsPoll(request: Request, all: readonly Request[], since: number): boolean {
  const before = all.slice(0, all.indexOf(request)).findLast((other) => {
    return other.method === request.method && other.url.split("?")[0] === request.url.split("?")[0];
  });
  if (!before || before.endedAt < since || Math.abs(request.startedAt - before.endedAt) > RENEWAL_MS) return false;
  return before.startedAt < since || renewsPoll(before, all, since);
}

/** The writes that the page at pageUrl began between two times. */
export function writesBetween(traffic: Traffic, pageUrl: string, since: number, until: number): Request[] {
  const all = traffic.since(0);
  return traffic.since(since).filter((request) => {
    const { kind, method, url, startedAt } = request;
    const isSent = kind === "data" || kind === "page" || kind === "frame";
    if (!isSent || READS.has(method) || startedAt > until || !/^http/.test(url)) return false;
    return !isReporting(request, pageUrl) && !POLLING.test(url) && !renewsPoll(request, all, since);
  });
}

/** Those of the writes that failed or have no answer. */
export function troubledWrites(traffic: Traffic, pageUrl: string, since: number, until: number): Request[] {
  const writes = writesBetween(traffic, pageUrl, since, until);
  const wasRetried = (write: Request, index: number): boolean =>
    RETRIED.has(write.status) &&
    !isUnanswered(write) &&
    writes.slice(index + 1).some(({ method, url }) => method === write.method && url === write.url);
  return writes.filter((write, index) => !wentWell(write) && !wasRetried(write, index));
}
