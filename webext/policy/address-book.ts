// Learns which host names lead into a private network or to loopback, from the addresses that answer for them.
import { setBounded } from "./bounded.ts";
import { isLocalServer, placeOf } from "./places.ts";
import { domainOf, hostOf, isLoopback, isPrivateNetwork, isSearch } from "./sites.ts";

const MAX_HOSTS = 2000;
/** These are never on a private network, so a private address that answers for one of them must be a proxy. */
const SURELY_PUBLIC = new Set(["google.com", "youtube.com", "github.com", "wikipedia.org", "microsoft.com"]);

export class AddressBook {
  readonly knownProxies = new Set<string>();
  readonly #insideAddresses = new Map<string, string>();
  readonly #loopbackAddresses = new Map<string, string>();
  #reachesWeb = false;

  /** Notes the address that answered a request, and says what was new in that. */
  note({ url, ip }: { url: string; ip?: string }): { proxy?: string; isNewLocalName?: boolean } {
    const address = ip && URL.parse(`http://${ip.includes(":") ? `[${ip}]` : ip}`)?.hostname;
    const page = new URL(url);
    if (!address || isLoopback(hostOf(page))) return {};
    this.#reachesWeb ||= !isLoopback(address);
    if (!isLoopback(address) && !isPrivateNetwork(address)) return {};
    const isNewProxy =
      !this.knownProxies.has(address) &&
      page.protocol === "https:" &&
      (isSearch(page) || SURELY_PUBLIC.has(domainOf(page)));
    if (isNewProxy) this.knownProxies.add(address);
    const wasKnown = this.#leadsToLoopback(page);
    if (isLoopback(address)) setBounded(this.#loopbackAddresses, placeOf(page), address, MAX_HOSTS);
    else setBounded(this.#insideAddresses, hostOf(page), address, MAX_HOSTS);
    return { proxy: isNewProxy ? address : undefined, isNewLocalName: !wasKnown && this.#leadsToLoopback(page) };
  }

  resolvesInside(host: string): boolean {
    const address = this.#insideAddresses.get(host);
    return address !== undefined && !this.knownProxies.has(address);
  }

  isLocal(url: URL): boolean {
    return isLoopback(hostOf(url)) || this.#leadsToLoopback(url);
  }

  /** Whether a name that is not spelt as loopback has been answered from there. */
  #leadsToLoopback(url: URL): boolean {
    const address = this.#loopbackAddresses.get(placeOf(url));
    return (
      address !== undefined &&
      isLocalServer(url, { isProxy: this.knownProxies.has(address), reachesWeb: this.#reachesWeb })
    );
  }
}
