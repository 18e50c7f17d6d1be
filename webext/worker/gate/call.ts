import type { Caller } from "../../../bridge/wire/gen/tabwire/v1/envelope_pb.ts";
import type { Exchange } from "../../../bridge/wire/peer.ts";
import type { Scope } from "../../policy/rules.ts";

/** One request from the host, while it is being served. */
export interface Call extends Exchange {
  caller: Caller;
  /** What the activity log and the popup call it, such as "read" or "click". */
  operation: string;
  /** The call only checks where the one before it arrived, so the log needs no line to allow it. */
  isFollowUp?: boolean;
  /** When the signal will abort with a timeout, as Date.now() counts. */
  deadline: number;
  /** The lines that the gate has logged for this call, so that it logs each once. */
  logged: Set<string>;
  /** The one-time grants that this call has used up. They hold until it ends. */
  spentGrants: Scope[];
}
