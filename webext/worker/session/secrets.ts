// Secrets that an agent session's tabs have held.
// A field's own value is hidden in the page (page/secrets.ts). This is for its copies: in a log, a request, a script's result.
import { getDomain } from "tldts";
import { forgetHiddenParts } from "../../policy/hidden-addresses.ts";
import { isWeak, Mask, tokensIn } from "../../policy/mask.ts";
import type { Sighting } from "../../policy/secrecy.ts";
import { Stored } from "../../state/stored.ts";
import { onSecrets } from "../browser/inject.ts";
import { ownerOf } from "./session.ts";

const MAX_SECRETS = 300;
const MAX_SECRET_LENGTH = 8192;
const MAX_MASKS = 100;

/** Each secret with the places where it was seen. A weak one is hidden only there. */
type Secrets = Map<string, string[]>;
type Saved = Record<string, [string, string[]][]>;

/** In memory only, but a restart of the worker does not forget them. */
const saved = new Stored<Saved>("session", "secrets", (sessions) => ({ ...sessions }) as Saved);
const known = new Map<string, Secrets>();
const masks = new Map<string, Mask>();

export const secretsRestored = saved.get().then((sessions) => {
  for (const [key, secrets] of Object.entries(sessions))
    known.set(key.slice(1), new Map([...secrets, ...(known.get(key.slice(1)) ?? [])]));
  masks.clear();
});

/** A site or, on a machine that has no domain, one port: two apps on localhost have nothing to do with each other. */
function placeOf(url: string): string {
  const { hostname = "", host = "" } = URL.parse(url.replace(/^blob:/, "")) ?? {};
  return getDomain(hostname, { allowPrivateDomains: true }) ?? host;
}

/** Notes values that must not leave the extension. */
export function learnSecrets(session: string, { values, origins }: Sighting): void {
  if (values.length === 0) return;
  const secrets: Secrets = known.get(session) ?? new Map();
  const places = origins.map(placeOf);
  const isKnown = (value: string): boolean =>
    secrets.has(value) && places.every((place) => secrets.get(value)?.includes(place));
  const fresh = values.filter((value) => value.length <= MAX_SECRET_LENGTH && !isKnown(value));
  if (fresh.length === 0) return;
  for (const value of fresh) secrets.set(value, [...new Set([...(secrets.get(value) ?? []), ...places])]);
  known.set(session, new Map([...secrets].slice(-MAX_SECRETS)));
  changed();
}

function changed(): void {
  masks.clear();
  void save();
}

async function save(): Promise<void> {
  await secretsRestored;
  await saved.update((sessions) => {
    for (const key of Object.keys(sessions)) delete sessions[key];
    // The prefix keeps a session named "__proto__" an ordinary key.
    for (const [session, secrets] of known) sessions[`:${session}`] = [...secrets];
  });
}

const isWithin = (session: string, outer: string): boolean => `${session}/`.startsWith(`${outer}/`);

/** Forgets the secrets of a session and those named within it or, with no name, all. */
export function forgetSecrets(session: string | undefined): void {
  const hasEnded = (name: string): boolean => session === undefined || isWithin(name, session);
  forgetHiddenParts(hasEnded);
  const ended = [...known.keys()].filter(hasEnded);
  for (const name of ended) known.delete(name);
  if (ended.length > 0) changed();
}

/** The mask for what came from these URLs or, with none given, from anywhere. */
export function maskAt(session: string, urls?: string[]): Mask {
  const places = urls && [...new Set(urls.map(placeOf))];
  const key = JSON.stringify([session, places]);
  const cached = masks.get(key);
  if (cached) return cached;
  // An agent reads in its own session what it typed in one that it named.
  const family = [...known].filter(([name]) => isWithin(name, session) || isWithin(session, name));
  const secrets = family
    .flatMap(([, secrets]) => [...secrets])
    .filter(([value, seenAt]) => !places || !isWeak(value) || seenAt.some((place) => places.includes(place)));
  const mask = new Mask(secrets.map(([value]) => value));
  if (masks.size >= MAX_MASKS) masks.clear();
  masks.set(key, mask);
  return mask;
}

function learnInTab(tabId: number | undefined, sighting: Sighting): void {
  const session = ownerOf(tabId)?.session.name;
  if (session !== undefined) learnSecrets(session, sighting);
}

export function watchForSecrets(): void {
  onSecrets(learnInTab);
  chrome.debugger.onEvent.addListener(({ tabId }, method, params) => {
    if (!method.startsWith("Network.requestWillBeSent")) return;
    type Sent = { headers?: Record<string, string>; documentURL?: string };
    const { request, documentURL, headers = request?.headers } = params as Sent & { request?: Sent };
    learnInTab(tabId, { values: tokensIn(headers ?? {}), origins: documentURL ? [documentURL] : [] });
  });
}
