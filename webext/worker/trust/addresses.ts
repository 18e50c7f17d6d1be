// Learns which host names lead into a private network, from the addresses that answer for them.
import { domainOf, hostOf, isPrivateNetwork, isSearch } from "./sites.ts";
import { Stored } from "./stored.ts";

const MAX_HOSTS = 2000;
/** These are never on a private network, so a private address that answers for one of them is a proxy. */
const SURELY_PUBLIC = new Set(["google.com", "youtube.com", "github.com", "wikipedia.org", "microsoft.com"]);

const proxies = new Stored<{ addresses: string[] }>("local", "proxies", (saved) => ({ addresses: [], ...saved }));
const knownProxies = new Set<string>();
const insideAddresses = new Map<string, string>();

proxies.watch(({ addresses }) => {
  for (const address of addresses) knownProxies.add(address);
});

export function resolvesInside(host: string): boolean {
  const address = insideAddresses.get(host);
  return address !== undefined && !knownProxies.has(address);
}

export function noteAddress({ url, ip }: { url: string; ip?: string }): void {
  const address = ip && URL.parse(`http://${ip.includes(":") ? `[${ip}]` : ip}`)?.hostname;
  if (!address || !isPrivateNetwork(address) || knownProxies.has(address)) return;
  const page = new URL(url);
  if (page.protocol === "https:" && (isSearch(page) || SURELY_PUBLIC.has(domainOf(page)))) {
    knownProxies.add(address);
    void proxies.update((saved) => saved.addresses.push(address));
    return;
  }
  insideAddresses.set(hostOf(page), address);
  const [oldest] = insideAddresses.keys();
  if (oldest && insideAddresses.size > MAX_HOSTS) insideAddresses.delete(oldest);
}

chrome.webRequest.onResponseStarted.addListener(noteAddress, {
  urls: ["http://*/*", "https://*/*"],
  types: ["main_frame", "sub_frame"],
});
