// The stored ledger. Only our own pages and notifications add a grant to it; no message from the host does.

import type { Asker } from "../policy/agents.ts";
import type { Ledger } from "../policy/ledger.ts";
import { current } from "../policy/ledger.ts";
import { Stored } from "./stored.ts";

/** Session storage outlives the worker, stays in memory, and is closed to content scripts. */
export const ledger = new Stored<Ledger>("session", "ledger", (saved) => ({
  grants: current(saved?.grants),
  refusals: current(saved?.refusals),
  requests: current(saved?.requests),
  handovers: current(saved?.handovers),
  picks: current(saved?.picks),
}));

/** Removes from the ledger whatever a test picks. */
export function forget(picks: (entry: { asker?: Asker; tabId?: number; stage?: string }) => boolean): Promise<void> {
  return ledger.update((all) => {
    all.grants = all.grants.filter((grant) => !picks(grant));
    all.refusals = all.refusals.filter((refusal) => !picks(refusal));
    all.requests = all.requests.filter(({ asker, scope }) => !picks({ asker, tabId: scope.tabId }));
    all.handovers = all.handovers.filter((handover) => !picks(handover));
    // A pick outlives its tab, for the sake of its note.
    all.picks = all.picks.filter(({ asker, stage }) => !picks({ asker, stage }));
  });
}

/** Whether the user has the tab, in a hand-over or to point in it. */
export async function isTaken(tabId: number | undefined): Promise<boolean> {
  const { handovers, picks } = await ledger.get();
  return [...handovers, ...picks].some((each) => each.tabId === tabId && each.stage === "taken");
}

/** Drops the grants, requests and hand-overs of a tab that has closed. */
export async function forgetClosedTab(closed: number): Promise<void> {
  const { grants, refusals, requests, handovers } = await ledger.get();
  const concerned = [...grants, ...refusals, ...requests.map(({ scope }) => scope), ...handovers];
  if (concerned.some(({ tabId }) => tabId === closed)) await forget(({ tabId }) => tabId === closed);
}
