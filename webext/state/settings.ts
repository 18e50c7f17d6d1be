// The user's lasting settings. Only our own pages and notifications widen them; no message from the host does.
import { Fault } from "../../bridge/wire/fault.ts";
import type { Policy } from "../policy/rules.ts";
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

export const settings = new Stored<Settings>("local", "settings", (saved) => {
  if (saved && saved.format !== FORMAT) {
    throw new Fault("unsupported", "this profile's grants were saved by a newer tabwire; install that version again");
  }
  const lists = { grants: [], privateAdded: [], privateRemoved: [], never: [] };
  return { format: FORMAT, mode: "balanced", ...lists, stopped: false, label: "", kind: "", ...saved };
});
