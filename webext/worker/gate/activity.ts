// The activity log: who did what on which site, and what was decided. It never holds a URL or anything typed.
import type { ActivityJson } from "../../../bridge/wire/gen/tabwire/v1/trust_pb.ts";
import { oneLine } from "../../policy/wording.ts";
import type { Asker } from "../../state/settings.ts";
import { Stored } from "../../state/stored.ts";

/** The options page shows this many. The host keeps more, for `tabwire log`. */
const KEPT = 200;
const SAVE_DELAY_MS = 250;

export type Decision =
  "allowed" | "granted" | "asked" | "denied" | "stopped" | "this time" | "always" | "no" | "taken" | "done" | "revoked";

export const recent = new Stored<{ entries: ActivityJson[] }>("local", "activity", (saved) => ({
  entries: [],
  ...saved,
}));

const listeners: ((entry: ActivityJson) => void)[] = [];
let unsaved: ActivityJson[] = [];

export function onActivity(listener: (entry: ActivityJson) => void): void {
  listeners.push(listener);
}

/** With no asker, it is the user's own doing. */
export function record(asker: Asker | undefined, site: string, operation: string, decision: Decision): void {
  const who = asker ? { session: oneLine(asker.session), agent: oneLine(asker.agent) } : {};
  const entry = { time: new Date().toISOString(), ...who, site, operation, decision };
  for (const listener of listeners) listener(entry);
  if (unsaved.push(entry) === 1) setTimeout(save, SAVE_DELAY_MS);
}

function save(): void {
  const entries = unsaved;
  unsaved = [];
  void recent.update((log) => {
    log.entries = [...log.entries, ...entries].slice(-KEPT);
  });
}
