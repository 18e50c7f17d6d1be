// The places that each agent session has named itself, and those that its local apps have led to.

import type { AddressBook } from "./address-book.ts";
import { isFar, rootSession } from "./agents.ts";

import { identifiesServer, placeOf } from "./places.ts";
import type { Access } from "./rules.ts";
import { hostOf, isLoopback } from "./sites.ts";

/** Places expire, because the command line's session never ends. */
const NAMED_MS = 24 * 3600_000;
const RENEW_MS = 60_000;
const MAX_NAMED = 2000;

export interface Named {
  session: string;
  url: string;
  expiresAt: number;
}

function keyOf(session: string, url: URL): string {
  return `${rootSession(session)} ${placeOf(url)}`;
}

/** An agent on another machine has no claim to this one's loopback. */
function canBeNamed(session: string, url: URL): boolean {
  return !isFar(session) && /^https?:$/.test(url.protocol) && (isLoopback(hostOf(url)) || identifiesServer(url));
}

export class NamedPlaces {
  readonly #named = new Map<string, Named>();
  readonly #addresses: AddressBook;

  constructor(addresses: AddressBook) {
    this.#addresses = addresses;
  }

  /** The entries on loopback, which are the ones worth storing. */
  localEntries(): Named[] {
    return this.#current().filter(({ url }) => this.#addresses.isLocal(new URL(url)));
  }

  restore(entries: Named[]): void {
    for (const entry of entries) this.#named.set(keyOf(entry.session, new URL(entry.url)), entry);
  }

  /** Forgets the places of one agent session or, with no name, all. */
  forget(session: string | undefined): void {
    for (const [key, entry] of this.#named) if (entry.session === (session ?? entry.session)) this.#named.delete(key);
  }

  /**
   * Notes an address that the agent gave, and says whether that opened or renewed a place on loopback.
   * Other addresses are kept too, because a name may turn out later to lead to loopback.
   */
  add(session: string, address: string): boolean {
    const url = URL.parse(address);
    if (!url || !canBeNamed(session, url)) return false;
    const key = keyOf(session, url);
    // Every request of a local app comes here and each renewal is stored, so renew once a minute at most.
    if ((this.#named.get(key)?.expiresAt ?? 0) > Date.now() + NAMED_MS - RENEW_MS) return false;
    this.#named.delete(key);
    this.#named.set(key, { session: rootSession(session), url: url.origin, expiresAt: Date.now() + NAMED_MS });
    if (this.#named.size > MAX_NAMED) {
      const oldest =
        [...this.#named].find(([, entry]) => !this.#addresses.isLocal(new URL(entry.url)))?.[0] ??
        this.#named.keys().next().value;
      this.#named.delete(oldest ?? "");
    }
    return this.#addresses.isLocal(url);
  }

  /** Like add(), for a place that a named local app has led to, such as its API on a second port. */
  addLink(session: string, from: string | undefined, to: string): boolean {
    const [source, target] = [URL.parse(from ?? ""), URL.parse(to)];
    if (!source || !target) return false;
    return (
      this.#addresses.isLocal(target) &&
      this.#addresses.isLocal(source) &&
      this.#isNamed(session, source) &&
      this.add(session, to)
    );
  }

  /** Whether an access is to loopback, at a place that the session has not named. */
  isUnnamed(session: string, access: Access): boolean {
    const url = new URL(access.url);
    return this.#addresses.isLocal(url) && !(access.named && canBeNamed(session, url)) && !this.#isNamed(session, url);
  }

  /** The session's places, oldest first. */
  of(session: string): URL[] {
    const root = rootSession(session);
    return this.#current().flatMap((entry) => (entry.session === root ? [new URL(entry.url)] : []));
  }

  #isNamed(session: string, url: URL): boolean {
    return (this.#named.get(keyOf(session, url))?.expiresAt ?? 0) > Date.now();
  }

  #current(): Named[] {
    return [...this.#named.values()].filter(({ expiresAt }) => expiresAt > Date.now());
  }
}
