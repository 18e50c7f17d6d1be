// The places that each agent session has named itself, and those that its local apps have led to.

import { identifiesServer, placeOf } from "../../policy/places.ts";
import type { Access } from "../../policy/rules.ts";
import { hostOf, isLoopback } from "../../policy/sites.ts";
import { askerOf } from "../../policy/wording.ts";
import { Stored } from "../../state/stored.ts";
import { leadsToLoopback } from "./addresses.ts";

const FORMAT = 1;
/** The command line's session never ends. */
const NAMED_MS = 24 * 3600_000;
const RENEW_MS = 60_000;
const MAX_NAMED = 2000;

interface Named {
  session: string;
  url: string;
  expiresAt: number;
}

/** Driven tabs outlast an upgrade of the extension, so this must too. Only what is on loopback is written down. */
const saved = new Stored<{ format: number; named: Named[] }>("local", "loopback", (found) => ({
  format: FORMAT,
  named: found?.format === FORMAT ? (found.named ?? []) : [],
}));
const named = new Map<string, Named>();
const watchers: (() => void)[] = [];

/** Once this is done, the answers below are whole. */
export const namedRestored: Promise<void> = saved.get().then((found) => {
  for (const entry of found.named) named.set(keyOf(entry.session, new URL(entry.url)), entry);
});

function rootOf(session: string): string {
  return askerOf({ session, agent: "", cwd: "" }).session;
}

function keyOf(session: string, url: URL): string {
  return `${rootOf(session)} ${placeOf(url)}`;
}

export function isLocal(url: URL): boolean {
  return isLoopback(hostOf(url)) || leadsToLoopback(url);
}

function current(): Named[] {
  return [...named.values()].filter(({ expiresAt }) => expiresAt > Date.now());
}

function changed(): void {
  const local = (): Named[] => current().filter(({ url }) => isLocal(new URL(url)));
  void namedRestored.then(() => saved.update((all) => Object.assign(all, { named: local() })));
  for (const watcher of watchers) watcher();
}

export function onNamed(watcher: () => void): void {
  watchers.push(watcher);
}

/** Notes an address that the agent gave. Whether a name leads to loopback shows only later, so any is kept. */
export function noteNamed(session: string, address: string): void {
  const url = URL.parse(address);
  if (!url || !canBeNamed(url)) return;
  const key = keyOf(session, url);
  // A page's every request comes here, and each change is written down.
  if ((named.get(key)?.expiresAt ?? 0) > Date.now() + NAMED_MS - RENEW_MS) return;
  named.delete(key);
  named.set(key, { session: rootOf(session), url: url.origin, expiresAt: Date.now() + NAMED_MS });
  if (named.size > MAX_NAMED) {
    const oldest = [...named].find(([, entry]) => !isLocal(new URL(entry.url)))?.[0] ?? named.keys().next().value;
    named.delete(oldest ?? "");
  }
  if (isLocal(url)) changed();
}

/** A local app that the agent named speaks for it, as when its pages use a second port. */
export function noteLocalLink(session: string, from: string | undefined, to: string): void {
  const [source, target] = [URL.parse(from ?? ""), URL.parse(to)];
  if (source && target && isLocal(target) && isLocal(source) && isNamed(session, source)) noteNamed(session, to);
}

/** Whether an access is to loopback, at a place that the session has not named. */
export function isUnnamedLoopback(session: string, access: Access): boolean {
  const url = new URL(access.url);
  return isLocal(url) && !(access.named && canBeNamed(url)) && !isNamed(session, url);
}

function canBeNamed(url: URL): boolean {
  return /^https?:$/.test(url.protocol) && (isLoopback(hostOf(url)) || identifiesServer(url));
}

function isNamed(session: string, url: URL): boolean {
  return (named.get(keyOf(session, url))?.expiresAt ?? 0) > Date.now();
}

/** The latest comes last. */
export function namedBy(session: string): URL[] {
  const root = rootOf(session);
  return current().flatMap((entry) => (entry.session === root ? [new URL(entry.url)] : []));
}

/** For one agent session or, with no name, all. */
export async function forgetNamed(session: string | undefined): Promise<void> {
  await namedRestored;
  for (const [key, entry] of named) if (entry.session === (session ?? entry.session)) named.delete(key);
  changed();
}
