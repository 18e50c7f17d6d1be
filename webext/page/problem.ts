// How a page script says no.

import type { PageNodeJson } from "../../bridge/wire/gen/tabwire/v1/act_pb.ts";

export interface Refusal {
  code: "bad_input" | "not_found" | "ambiguous" | "not_actionable" | "stale_ref";
  message: string;
  /** Waiting will not help. */
  final?: boolean;
  /** Elements to list under the message. */
  candidates?: PageNodeJson[];
}

export class Problem extends Error {
  readonly refusal: Refusal;

  constructor(code: Refusal["code"], message: string, more: Pick<Refusal, "final" | "candidates"> = {}) {
    super(message);
    this.refusal = { code, message, ...more };
  }
}
