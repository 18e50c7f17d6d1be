// All that the user has decided. Only our own pages and notifications widen it; no message from the host does.
import { Fault } from "../../bridge/wire/fault.ts";
import type { Concern, Mode, Policy, Scope } from "../policy/rules.ts";
import { Stored } from "./stored.ts";

const FORMAT = 1;

export interface Settings extends Policy {
  format: number;
  /** The user has pressed Stop, and not yet Resume. */
  stopped: boolean;
  /** The profile's name, or empty for the one that the host picks. */
  label: string;
  /** What the first host to connect called this browser, such as "everyday". Empty until then. */
  kind: string;
}

/** An agent session, as it describes itself. */
export interface Asker {
  session: string;
  agent: string;
  cwd: string;
}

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

export interface Ledger {
  grants: SessionGrant[];
  refusals: SessionGrant[];
  requests: AccessRequest[];
  handovers: Handover[];
}

export const settings = new Stored<Settings>("local", "settings", (saved) => {
  if (saved && saved.format !== FORMAT) {
    throw new Fault("unsupported", "this profile's grants were saved by a newer tabwire; install that version again");
  }
  const lists = { grants: [], privateAdded: [], privateRemoved: [], never: [] };
  return { format: FORMAT, mode: "balanced", ...lists, stopped: false, label: "", kind: "", ...saved };
});

/** Session storage outlives the worker, stays in memory, and is closed to content scripts. */
export const ledger = new Stored<Ledger>("session", "ledger", (saved) => ({
  grants: current(saved?.grants),
  refusals: current(saved?.refusals),
  requests: current(saved?.requests),
  handovers: current(saved?.handovers),
}));

export function current<T extends { expiresAt: number }>(entries: T[] = []): T[] {
  return entries.filter(({ expiresAt }) => expiresAt > Date.now());
}

/** Chrome's storage holds JSON, which has no Infinity. */
export const NO_EXPIRY = Number.MAX_SAFE_INTEGER;

/** Removes from the ledger whatever a test picks. */
export function forget(picks: (entry: { asker?: Asker; tabId?: number; stage?: string }) => boolean): Promise<void> {
  return ledger.update((all) => {
    all.grants = all.grants.filter((grant) => !picks(grant));
    all.refusals = all.refusals.filter((refusal) => !picks(refusal));
    all.requests = all.requests.filter(({ asker, scope }) => !picks({ asker, tabId: scope.tabId }));
    all.handovers = all.handovers.filter((handover) => !picks(handover));
  });
}

let hostKind = "";
let greeting: Promise<unknown> = Promise.resolve();

/** A managed profile starts as open. Only the first host ever is believed, so a later one cannot widen anything. */
export function noteHostKind(kind: string): void {
  hostKind = kind;
  const mode: Mode | undefined = kind === "visible" || kind === "headless" ? "open" : undefined;
  const adopt = async (): Promise<void> => {
    if ((await settings.get()).kind) return;
    await settings.update((saved) => Object.assign(saved, { kind, mode: mode ?? saved.mode }));
  };
  greeting = adopt().catch(() => undefined);
}

/** The settings, once the host's greeting has had its effect on them. */
export async function settled(): Promise<Settings> {
  await greeting;
  return settings.get();
}

/** Whether there is a window in which a user could answer. */
export function hasWindow(): boolean {
  return hostKind !== "headless";
}

/** Whether the user has the tab, in a hand-over. */
export async function isTaken(tabId: number | undefined): Promise<boolean> {
  return (await ledger.get()).handovers.some((each) => each.tabId === tabId && each.stage === "taken");
}
