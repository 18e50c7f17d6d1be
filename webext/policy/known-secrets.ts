// The secrets that each agent session's tabs have held, and the masks that hide their copies in logs, requests and results.
// A field's own value is hidden in the page, by page/secrets.ts.

import { getDomain } from "tldts";
import { isWithin } from "./agents.ts";
import { isWeak, Mask } from "./mask.ts";
import type { Sighting } from "./secrecy.ts";

const MAX_SECRETS = 300;
const MAX_SECRET_LENGTH = 8192;
const MAX_MASKS = 100;

/** Each secret with the places where it was seen. A weak one is hidden only there. */
type Secrets = Map<string, string[]>;
/** By session, each name behind a colon so that "__proto__" is an ordinary key. */
export type SavedSecrets = Record<string, [string, string[]][]>;

/** The URL's domain or, if it has none, its host and port: two apps on localhost are unrelated. */
function scopeOf(url: string): string {
  const { hostname = "", host = "" } = URL.parse(url.replace(/^blob:/, "")) ?? {};
  return getDomain(hostname, { allowPrivateDomains: true }) ?? host;
}

export class KnownSecrets {
  readonly #known = new Map<string, Secrets>();
  readonly #masks = new Map<string, Mask>();

  restore(saved: SavedSecrets): void {
    for (const [key, secrets] of Object.entries(saved)) {
      const session = key.slice(1);
      this.#known.set(session, new Map([...secrets, ...(this.#known.get(session) ?? [])]));
    }
    this.#masks.clear();
  }

  toSaved(): SavedSecrets {
    return Object.fromEntries([...this.#known].map(([session, secrets]) => [`:${session}`, [...secrets]]));
  }

  /** Forgets the secrets of the sessions that a test picks, and says whether there were any. */
  forget(hasEnded: (session: string) => boolean): boolean {
    const ended = [...this.#known.keys()].filter(hasEnded);
    for (const session of ended) this.#known.delete(session);
    this.#masks.clear();
    return ended.length > 0;
  }

  /** Notes values that must not leave the extension, and says whether any was new. */
  learn(session: string, { values, origins }: Sighting): boolean {
    if (values.length === 0) return false;
    const secrets: Secrets = this.#known.get(session) ?? new Map();
    const places = origins.map(scopeOf);
    const isKnown = (value: string): boolean =>
      secrets.has(value) && places.every((place) => secrets.get(value)?.includes(place));
    const fresh = values.filter((value) => value.length <= MAX_SECRET_LENGTH && !isKnown(value));
    if (fresh.length === 0) return false;
    for (const value of fresh) secrets.set(value, [...new Set([...(secrets.get(value) ?? []), ...places])]);
    this.#known.set(session, new Map([...secrets].slice(-MAX_SECRETS)));
    this.#masks.clear();
    return true;
  }

  /** The mask for what came from these URLs or, with none given, from anywhere. */
  maskAt(session: string, urls?: string[]): Mask {
    const places = urls && [...new Set(urls.map(scopeOf))];
    const key = JSON.stringify([session, places]);
    const cached = this.#masks.get(key);
    if (cached) return cached;
    // Sessions that are named within one another belong to the same agent, so they share their secrets.
    const family = [...this.#known].filter(([name]) => isWithin(name, session) || isWithin(session, name));
    const secrets = family
      .flatMap(([, secrets]) => [...secrets])
      .filter(([value, seenAt]) => !places || !isWeak(value) || seenAt.some((place) => places.includes(place)));
    const mask = new Mask(secrets.map(([value]) => value));
    if (this.#masks.size >= MAX_MASKS) this.#masks.clear();
    this.#masks.set(key, mask);
    return mask;
  }
}
