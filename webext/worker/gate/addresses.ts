// Learns which host names lead into a private network or to loopback, from the addresses that answer for them.
import { isLocalServer, placeOf } from "../../policy/places.ts";
import { domainOf, hostOf, isLoopback, isPrivateNetwork, isSearch } from "../../policy/sites.ts";
import { Stored } from "../../state/stored.ts";

const MAX_HOSTS = 2000;
/** These are never on a private network, so a private address that answers for one of them is a proxy. */
const SURELY_PUBLIC = new Set(["google.com", "youtube.com", "github.com", "wikipedia.org", "microsoft.com"]);

const proxies = new Stored<{ addresses: string[] }>("local", "proxies", (saved) => ({ addresses: [], ...saved }));
const knownProxies = new Set<string>();
const insideAddresses = new Map<string, string>();
const loopbackAddresses = new Map<string, string>();
const watchers: (() => void)[] = [];
let reachesWeb = false;

proxies.watch(({ addresses }) => {
  for (const address of addresses) knownProxies.add(address);
});

export function resolvesInside(host: string): boolean {
  const address = insideAddresses.get(host);
  return address !== undefined && !knownProxies.has(address);
}

/** Whether a name that is not spelt as loopback has been answered from there. */
export function leadsToLoopback(url: URL): boolean {
  const address = loopbackAddresses.get(placeOf(url));
  return address !== undefined && isLocalServer(url, { isProxy: knownProxies.has(address), reachesWeb });
}

export function onLoopbackName(watcher: () => void): void {
  watchers.push(watcher);
}

function remember(addresses: Map<string, string>, name: string, address: string): void {
  addresses.set(name, address);
  const [oldest] = addresses.keys();
  if (oldest && addresses.size > MAX_HOSTS) addresses.delete(oldest);
}

export function noteAddress({ url, ip }: { url: string; ip?: string }): void {
  const address = ip && URL.parse(`http://${ip.includes(":") ? `[${ip}]` : ip}`)?.hostname;
  const page = new URL(url);
  if (!address || isLoopback(hostOf(page))) return;
  reachesWeb ||= !isLoopback(address);
  if (!isLoopback(address) && !isPrivateNetwork(address)) return;
  if (
    !knownProxies.has(address) &&
    page.protocol === "https:" &&
    (isSearch(page) || SURELY_PUBLIC.has(domainOf(page)))
  ) {
    knownProxies.add(address);
    void proxies.update((saved) => saved.addresses.push(address));
  }
  const wasKnown = leadsToLoopback(page);
  if (isLoopback(address)) remember(loopbackAddresses, placeOf(page), address);
  else remember(insideAddresses, hostOf(page), address);
  if (!wasKnown && leadsToLoopback(page)) for (const watcher of watchers) watcher();
}

const urls = ["http://*/*", "https://*/*"];
chrome.webRequest.onResponseStarted.addListener(noteAddress, { urls, types: ["main_frame", "sub_frame"] });
chrome.webRequest.onBeforeRedirect.addListener(noteAddress, { urls });
