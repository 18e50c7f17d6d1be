// The requests with which a page's scripts ask for its data.
import { domainOf } from "../../../policy/sites.ts";
import type { Loading } from "./loading.ts";
import type { TabRequest } from "./traffic.ts";

/** Those of the current document that began at or after a time. */
export function dataRequests({ traffic, navigation }: Loading, since: number): TabRequest[] {
  return traffic.since(Math.max(since, navigation.committedAt)).filter(({ kind }) => kind === "data");
}

/** A feed may end with a 404. */
export function wasRefused({ status, error }: TabRequest): boolean {
  return (status >= 400 && status !== 404) || (error !== "" && error !== "net::ERR_ABORTED");
}

/** The latest that failed. Only the page's own site counts, since trackers are often blocked. */
export function refusedData(loading: Loading, since: number): TabRequest | undefined {
  return dataRequests(loading, since).findLast(
    (request) => wasRefused(request) && isOwnSite(request, loading.navigation.url),
  );
}

export function isOwnSite({ url }: TabRequest, pageUrl: string): boolean {
  return siteAt(url) === siteAt(pageUrl);
}

function siteAt(url: string): string | undefined {
  const parsed = URL.parse(url);
  return parsed ? domainOf(parsed) : undefined;
}
