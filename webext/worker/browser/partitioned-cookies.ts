// A Partitioned cookie belongs to the site at the top of a tab. The worker's fetch has no tab, so it goes without them.

import { domainOf } from "../../policy/sites.ts";

/** Whether a tab at this address would send a cookie that the worker's fetch does not. */
export async function hasPartitionedCookies(address: string): Promise<boolean> {
  const url = URL.parse(address);
  if (!url) return false;
  // An empty key asks for the cookies of every partition.
  const cookies = await chrome.cookies.getAll({ url: url.href, partitionKey: {} }).catch(() => []);
  return cookies.some(({ partitionKey }) => {
    const top = URL.parse(partitionKey?.topLevelSite ?? "");
    return top !== null && !partitionKey?.hasCrossSiteAncestor && domainOf(top) === domainOf(url);
  });
}
