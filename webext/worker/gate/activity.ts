// The activity log: who did what on which site, and what was decided. It never holds a URL or anything typed.

import type { ActivityJson } from "../../../bridge/wire/gen/tabwire/v1/trust_pb.ts";
import type { Asker } from "../../policy/agents.ts";
import { oneLine } from "../../policy/wording.ts";
import { recentActivity } from "../../state/activity.ts";

/** The options page shows this many. The host keeps more, for `tabwire log`. */
const KEPT = 200;
const SAVE_DELAY_MS = 250;

export type Decision =
  "allowed" | "granted" | "asked" | "denied" | "stopped" | "this time" | "always" | "no" | "taken" | "done" | "revoked";

export class ActivityLog {
  #unsaved: ActivityJson[] = [];
  #forward: ((entry: ActivityJson) => void) | undefined;

  /** Sends a copy of each new entry somewhere else. */
  forwardTo(receiver: (entry: ActivityJson) => void): void {
    this.#forward = receiver;
  }

  /** An entry with no asker is an action of the user's. */
  record(asker: Asker | undefined, site: string, operation: string, decision: Decision): void {
    const who = asker ? { session: oneLine(asker.session), agent: oneLine(asker.agent) } : {};
    const entry = { time: new Date().toISOString(), ...who, site, operation, decision };
    this.#forward?.(entry);
    if (this.#unsaved.push(entry) === 1) setTimeout(() => this.#save(), SAVE_DELAY_MS);
  }

  #save(): void {
    const entries = this.#unsaved;
    this.#unsaved = [];
    void recentActivity.update((log) => {
      log.entries = [...log.entries, ...entries].slice(-KEPT);
    });
  }
}

export const activity = new ActivityLog();
