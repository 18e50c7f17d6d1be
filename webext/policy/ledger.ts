// The ledger holds what ends with an agent session or with the browser: grants, refusals, requests, hand-overs and picks.
import type { Asker } from "./agents.ts";
import type { Concern, Scope } from "./rules.ts";
import { satisfies } from "./rules.ts";

export type UserChoice = "this time" | "always" | "no";

const HOUR_MS = 3600_000;

export const REQUEST_MS = HOUR_MS;

/** Grants expire, because the command line's session never ends, and neither does that of an agent that was killed. */
const SESSION_GRANT_MS = 12 * HOUR_MS;

const REFUSAL_MS = HOUR_MS / 2;

export const MAX_PENDING = 10;

/** Chrome's storage holds JSON, which has no Infinity. */
export const NO_EXPIRY = Number.MAX_SAFE_INTEGER;

/** A grant or a refusal that ends with its agent session, or with the browser. */
export interface SessionGrant extends Scope {
  /** Unset for a tab that the user has shared with every agent. */
  asker?: Asker;
  expiresAt: number;
}

interface Pending {
  id: string;
  asker: Asker;
  expiresAt: number;
}

export interface AccessRequest extends Pending {
  scope: Scope;
  concern: Concern;
  tabTitle?: string;
}

export interface Handover extends Pending {
  tabId: number;
  site: string;
  /** In the agent's words. Empty when the user took the tab unasked. */
  reason: string;
  /** The tab is the user's while "taken". The last two stay until the agent has heard of them. */
  stage: "asked" | "taken" | "done" | "declined";
}

/** An element that the user has pointed at. */
export interface PickedMark {
  frameId: number;
  documentId: string;
  url: string;
  /** The number by which its document knows it. Zero if it left the page before the pick was sent. */
  local: number;
  subject: string;
  selector: string;
  byPosition: boolean;
}

export interface PickEntry extends Omit<Pending, "asker"> {
  /** Who asked for it or, once done, whom it was sent to. Unset for any agent. */
  asker?: Asker;
  /** Unset while an agent that has no page asks. */
  tabId?: number;
  site: string;
  reason: string;
  /** As in a hand-over. */
  stage: Handover["stage"];
  picked?: { remark: string; marks: PickedMark[]; url: string; documentId: string };
  /** No call waits for it, and the session's editor has yet to hear of it. */
  forEditor?: boolean;
  failure?: { code: string; why: string };
}

export interface Ledger {
  grants: SessionGrant[];
  refusals: SessionGrant[];
  requests: AccessRequest[];
  handovers: Handover[];
  picks: PickEntry[];
}

export function current<T extends { expiresAt: number }>(entries: T[] = []): T[] {
  return entries.filter(({ expiresAt }) => expiresAt > Date.now());
}

/** Whether a hand-over or a pick still waits for the user. */
export function isOpen({ stage }: Handover | PickEntry): boolean {
  return stage === "asked" || stage === "taken";
}

/** The position of the session's own grant for a scope, or -1. */
export function indexOfGrant({ grants }: Ledger, session: string, scope: Scope): number {
  return grants.findIndex((held) => held.asker?.session === session && satisfies(held, scope));
}

/** Adds a request, unless an open one covers it, the user has refused it, or the session has too many open. */
export function addRequest(
  { refusals, requests }: Ledger,
  wanted: Omit<AccessRequest, "id" | "expiresAt">,
): AccessRequest | "refused" | "too many" {
  const { asker, scope } = wanted;
  // A user who refused reading has also refused clicking.
  if (refusals.some((refusal) => refusal.asker?.session === asker.session && satisfies(scope, refusal)))
    return "refused";
  const own = requests.filter((request) => request.asker.session === asker.session);
  const open = own.find((pending) => satisfies(pending.scope, scope));
  if (open) return open;
  if (own.length >= MAX_PENDING) return "too many";
  const request = { id: crypto.randomUUID(), ...wanted, expiresAt: Date.now() + REQUEST_MS };
  requests.push(request);
  return request;
}

/** Records an answer that holds for one session, and closes each of that session's requests that it answers too. */
export function addAnswer(all: Ledger, { asker, scope }: AccessRequest, allowed: boolean): void {
  if (allowed)
    all.grants.push({ ...scope, asker, expiresAt: Date.now() + (scope.files ? REQUEST_MS : SESSION_GRANT_MS) });
  else all.refusals.push({ ...scope, asker, expiresAt: Date.now() + REFUSAL_MS });
  const isAnswered = (other: AccessRequest): boolean =>
    other.asker.session === asker.session && (allowed ? satisfies(scope, other.scope) : satisfies(other.scope, scope));
  all.requests = all.requests.filter((other) => !isAnswered(other));
}
