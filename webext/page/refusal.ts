// The failure that a page script throws when a target is missing, ambiguous or not ready.
import { Fault, type FaultCode } from "../../bridge/wire/fault.ts";
import type { PageNodeJson } from "../../bridge/wire/gen/tabwire/v1/act_pb.ts";

export interface RefusalDetails {
  /** Waiting will not help. */
  final?: boolean;
  /** The target matches nothing in this frame, so it may be in another. */
  absent?: boolean;
  /** Elements to list under the message. */
  candidates?: PageNodeJson[];
}

/** Thrown in the page and caught in the worker as the same class. The worker puts the target's name before the message. */
export class Refusal extends Fault {
  readonly details: RefusalDetails;

  constructor(code: FaultCode, message: string, details: RefusalDetails = {}) {
    super(code, message);
    this.details = details;
  }
}

/** Whether the page only said "not yet". */
export function isNotYet(error: unknown): boolean {
  return error instanceof Refusal && !error.details.final;
}
