// How a page script says no.

import type { PageNodeJson } from "../../bridge/wire/gen/tabwire/v1/act_pb.ts";

export interface Refusal {
  code: "bad_input" | "not_found" | "ambiguous" | "not_actionable" | "stale_ref";
  message: string;
  /** Waiting will not help. */
  final?: boolean;
  /** The target matches nothing in this frame, so it may be in another. */
  absent?: boolean;
  /** Elements to list under the message. */
  candidates?: PageNodeJson[];
}

export class Problem extends Error {
  readonly refusal: Refusal;

  constructor(code: Refusal["code"], message: string, more: Omit<Refusal, "code" | "message"> = {}) {
    super(message);
    this.refusal = { code, message, ...more };
  }
}

type Functions = Record<string, (...args: never[]) => unknown>;

/** A thrown error would lose its candidates on the way to the worker. */
export function refusalsAsValues(functions: Functions): Functions {
  const wrap =
    (run: Functions[string]) =>
    async (...args: never[]): Promise<unknown> => {
      try {
        return await run(...args);
      } catch (error) {
        if (error instanceof Problem) return { refusal: error.refusal };
        throw error;
      }
    };
  return Object.fromEntries(Object.entries(functions).map(([name, run]) => [name, wrap(run)]));
}
