// Requests for access, from the question to the answer.

import { Fault } from "../../../bridge/wire/fault.ts";
import { type Concern, type Scope, satisfies } from "../../policy/rules.ts";
import { actionPhrase, askerOf, canBeAlways } from "../../policy/wording.ts";
import { type AccessRequest, forget, hasWindow, type Ledger, ledger, settings } from "../../state/settings.ts";
import { abortable } from "../browser/wait.ts";
import { record } from "./activity.ts";
import type { Call } from "./call.ts";
import { forgetDoing } from "./stop.ts";

export type Answer = "this time" | "always" | "no";

const HOUR_MS = 3600_000;
export const REQUEST_MS = HOUR_MS;
/** The command line's session never ends, and neither does that of an agent that was killed. */
const SESSION_GRANT_MS = 12 * HOUR_MS;
const REFUSAL_MS = HOUR_MS / 2;
const MAX_PENDING = 10;

/** A needs_approval that names its request, so that the host can wait for the answer and try again. */
export function awaiting(request: string, message: string): Fault {
  return Object.assign(new Fault("needs_approval", message), { request });
}

/** Puts the question unless it has been put, and returns the failure that the agent gets meanwhile. */
export async function ask(call: Call, scope: Scope, concern: Concern, tabTitle?: string): Promise<Fault> {
  const asker = askerOf(call.caller);
  const what = `${actionPhrase(scope).replace("your", "their")} ${scope.site}`;
  if (!hasWindow()) {
    const fix =
      concern === "loopback"
        ? `if the user wants it, give the address yourself, as localhost:${scope.site.split(":").at(-1)}`
        : "run `tabwire stop`, then allow it once with `--browser visible`, or use the everyday browser";
    return new Fault("denied", `only the user can let you ${what}, and this browser has no window to ask in; ${fix}`);
  }
  return ledger.update(({ refusals, requests }) => {
    // A no to reading is also a no to clicking.
    if (refusals.some((refusal) => refusal.asker?.session === asker.session && satisfies(scope, refusal))) {
      return new Fault(
        "denied",
        `the user did not allow you to ${what}; do not try another way, and ask them how to go on`,
      );
    }
    const own = requests.filter((request) => request.asker.session === asker.session);
    let request = own.find((pending) => satisfies(pending.scope, scope));
    if (!request && own.length >= MAX_PENDING) {
      return new Fault(
        "needs_approval",
        `${MAX_PENDING} requests are already waiting; ask the user to answer them from tabwire's toolbar button`,
      );
    }
    if (!request) {
      request = { id: crypto.randomUUID(), asker, scope, concern, tabTitle, expiresAt: Date.now() + REQUEST_MS };
      requests.push(request);
    }
    return awaiting(
      request.id,
      `the user must first allow you to ${what}; ask them to answer from tabwire's toolbar button in Chrome, then try again`,
    );
  });
}

export async function answer(id: string, choice: Answer): Promise<void> {
  const request = (await ledger.get()).requests.find((pending) => pending.id === id);
  if (!request) return;
  const { asker, scope } = request;
  const lasting = choice === "always" && canBeAlways(scope);
  record(asker, scope.site, scope.right, choice);
  // The grant is in place before the request goes, because its going is what wakes the agent.
  if (lasting) return grantAlways(scope);
  await ledger.update((all) => {
    if (choice === "no") all.refusals.push({ ...scope, asker, expiresAt: Date.now() + REFUSAL_MS });
    else all.grants.push({ ...scope, asker, expiresAt: Date.now() + (scope.files ? REQUEST_MS : SESSION_GRANT_MS) });
    const settles = (other: AccessRequest): boolean =>
      other.asker.session === asker.session &&
      (choice === "no" ? satisfies(other.scope, scope) : satisfies(scope, other.scope));
    all.requests = all.requests.filter((other) => !settles(other));
  });
}

export async function grantAlways({ site, right }: Scope): Promise<void> {
  const grant = { site, right };
  await settings.update((saved) => {
    if (saved.grants.some((held) => satisfies(held, grant))) return;
    saved.grants = [...saved.grants.filter((held) => !satisfies(grant, held)), grant];
  });
  await ledger.update((all) => {
    all.requests = all.requests.filter(({ scope }) => !satisfies(grant, scope));
  });
}

/** Drops what was granted to, refused to or asked by one agent session or, with no name, all. */
export function endGrants(session: string | undefined): Promise<void> {
  forgetDoing(session);
  return forget(
    ({ asker, stage }) => stage !== "taken" && asker !== undefined && asker.session === (session ?? asker.session),
  );
}

let changed = Promise.withResolvers<void>();
ledger.watch(() => {
  changed.resolve();
  changed = Promise.withResolvers();
});

function waitingFor(id: string, { requests, handovers }: Ledger): string | undefined {
  const scope = requests.find((request) => request.id === id)?.scope;
  if (scope)
    return `Waiting for you in Chrome: may the agent ${actionPhrase(scope)} ${scope.site}? Answer from tabwire's toolbar button.`;
  const { stage, site } = handovers.find((handover) => handover.id === id) ?? {};
  if (stage === "asked") return `Waiting for you in Chrome: take over on ${site} from tabwire's toolbar button.`;
  if (stage === "taken")
    return `Waiting for you in Chrome: when you have finished on ${site}, press Done under tabwire's toolbar button.`;
  return undefined;
}

/** Returns when the request is no longer open, whatever the answer. The repeated call meets that at the gate. */
export async function awaitAnswer(id: string, call: Call): Promise<void> {
  for (let reported = ""; ; ) {
    const { promise: change } = changed;
    const message = waitingFor(id, await ledger.get());
    if (!message) return;
    if (message !== reported) call.report(message);
    reported = message;
    await abortable(change, call.signal);
  }
}
