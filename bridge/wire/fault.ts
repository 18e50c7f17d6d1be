/** The codes of host/internal/fault. */
export type FaultCode =
  | "bad_input"
  | "no_browser"
  | "network"
  | "http_status"
  | "timeout"
  | "cancelled"
  | "too_large"
  | "unsupported"
  | "blocked"
  | "login_required"
  | "changed_layout"
  | "needs_approval"
  | "denied"
  | "not_found"
  | "ambiguous"
  | "not_actionable"
  | "stale_ref"
  | "dialog_open"
  | "tab_gone"
  | "outcome_unknown"
  | "internal";

/** A failure whose message says what failed, on what, and the next step. */
export class Fault extends Error {
  readonly code: FaultCode;
  /** With needs_approval: the request to wait for before the call is repeated. */
  request?: string;

  constructor(code: FaultCode, message: string) {
    super(message);
    this.code = code;
  }

  static from(error: unknown): Fault {
    if (error instanceof Fault) return error;
    return new Fault("internal", error instanceof Error ? error.message : String(error));
  }
}
