// The calls being served, so that the popup can show them and Stop can end them.
import { Fault } from "../../../bridge/wire/fault.ts";
import { askerOf } from "../../policy/wording.ts";
import { type Asker, ledger, settings, settled } from "../../state/settings.ts";
import { record } from "./activity.ts";
import type { Call } from "./call.ts";

/** How long a session that has no tab stays in the popup after its last call. */
const LINGER_MS = 10 * 60_000;

/** What an agent session is doing, or last did. */
export interface Doing {
  asker: Asker;
  operation: string;
  site: string;
  busy: boolean;
  at: number;
}

const running = new Map<Call, AbortController>();
const latest = new Map<string, Omit<Doing, "busy">>();

export function stoppedFault(): Fault {
  return new Fault(
    "denied",
    "the user pressed Stop in tabwire; do not retry or find another way, and ask them how to go on",
  );
}

/** Runs work under a signal that Stop aborts too. */
export async function unlessStopped<T>(outer: Call, work: (call: Call) => Promise<T>): Promise<T> {
  const brake = new AbortController();
  const call = { ...outer, signal: AbortSignal.any([outer.signal, brake.signal]) };
  running.set(call, brake);
  try {
    if ((await settled()).stopped) throw stoppedFault();
    return await work(call);
  } finally {
    running.delete(call);
  }
}

export function noteDoing({ caller, operation }: Call, site: string): void {
  const asker = askerOf(caller);
  latest.set(asker.session, { asker, operation, site, at: Date.now() });
  for (const [session, { at }] of latest) if (Date.now() - at > 6 * LINGER_MS) latest.delete(session);
}

export function forgetDoing(session: string | undefined): void {
  if (session === undefined) latest.clear();
  else latest.delete(session);
}

export function doings(): Doing[] {
  const busy = new Set([...running.keys()].map(({ caller }) => askerOf(caller).session));
  const all = [...latest].map(([session, doing]) => ({ ...doing, busy: busy.has(session) }));
  return all.filter(({ busy, at }) => busy || Date.now() - at < LINGER_MS);
}

export async function setStopped(stopped: boolean): Promise<void> {
  await settings.update((saved) => Object.assign(saved, { stopped }));
  record(undefined, "", stopped ? "stop" : "resume", stopped ? "stopped" : "allowed");
  if (!stopped) return;
  for (const brake of running.values()) brake.abort(stoppedFault());
  await ledger.update((all) => {
    all.requests = [];
    all.handovers = all.handovers.filter(({ stage }) => stage === "taken");
  });
}
