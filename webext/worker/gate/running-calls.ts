// The calls being served, so that the popup can show them and Stop can end them.

import { Fault } from "../../../bridge/wire/fault.ts";
import { askerOf } from "../../policy/wording.ts";
import type { AgentStatus } from "../../state/commands.ts";
import { ledger } from "../../state/ledger.ts";
import { settings } from "../../state/settings.ts";
import { activity } from "./activity.ts";
import { browserKind } from "./browser-kind.ts";
import type { Call } from "./call.ts";

/** How long a session that has no tab stays in the popup after its last call. */
const LINGER_MS = 10 * 60_000;

export function stoppedFault(): Fault {
  return new Fault(
    "denied",
    "the user pressed Stop in tabwire; do not retry or find another way, and ask them how to go on",
  );
}

export class RunningCalls {
  readonly #running = new Map<Call, AbortController>();
  readonly #latest = new Map<string, Omit<AgentStatus, "busy">>();

  /** Runs work under a signal that Stop aborts too. */
  async unlessStopped<T>(outer: Call, work: (call: Call) => Promise<T>): Promise<T> {
    const stop = new AbortController();
    const call = { ...outer, signal: AbortSignal.any([outer.signal, stop.signal]) };
    this.#running.set(call, stop);
    try {
      if ((await browserKind.settings()).stopped) throw stoppedFault();
      return await work(call);
    } finally {
      this.#running.delete(call);
    }
  }

  noteStatus({ caller, operation }: Call, site: string): void {
    const asker = askerOf(caller);
    this.#latest.set(asker.session, { asker, operation, site, at: Date.now() });
    for (const [session, { at }] of this.#latest) if (Date.now() - at > 6 * LINGER_MS) this.#latest.delete(session);
  }

  forgetStatus(session: string | undefined): void {
    if (session === undefined) this.#latest.clear();
    else this.#latest.delete(session);
  }

  statuses(): AgentStatus[] {
    const busy = new Set([...this.#running.keys()].map(({ caller }) => askerOf(caller).session));
    const all = [...this.#latest].map(([session, status]) => ({ ...status, busy: busy.has(session) }));
    return all.filter(({ busy, at }) => busy || Date.now() - at < LINGER_MS);
  }

  async setStopped(stopped: boolean): Promise<void> {
    await settings.update((saved) => Object.assign(saved, { stopped }));
    activity.record(undefined, "", stopped ? "stop" : "resume", stopped ? "stopped" : "allowed");
    if (!stopped) return;
    for (const stop of this.#running.values()) stop.abort(stoppedFault());
    await ledger.update((all) => {
      all.requests = [];
      all.handovers = all.handovers.filter(({ stage }) => stage === "taken");
      all.picks = all.picks.filter(({ stage }) => stage === "taken");
    });
  }
}

export const runningCalls = new RunningCalls();
