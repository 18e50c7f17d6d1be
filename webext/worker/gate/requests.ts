// Requests for access, from the question to the answer.

import { Fault } from "../../../bridge/wire/fault.ts";
import { isFar } from "../../policy/agents.ts";
import type { Ledger, UserChoice } from "../../policy/ledger.ts";
import { addAnswer, addRequest, MAX_PENDING } from "../../policy/ledger.ts";
import { type Concern, type Scope, satisfies } from "../../policy/rules.ts";
import { actionPhrase, askerOf, canBeAlways } from "../../policy/wording.ts";
import { forget, ledger } from "../../state/ledger.ts";
import { settings } from "../../state/settings.ts";
import { browserName } from "../browser/abilities.ts";
import { abortable } from "../browser/wait.ts";
import { activity } from "./activity.ts";
import { browserKind } from "./browser-kind.ts";
import type { Call } from "./call.ts";
import { runningCalls } from "./running-calls.ts";

/** A needs_approval that names its request, so that the host can wait for the answer and try again. */
export function awaiting(request: string, message: string): Fault {
  return Object.assign(new Fault("needs_approval", message), { request });
}

/** Files a request for the user unless one is open, and returns the failure that the agent gets meanwhile. */
export async function ask(call: Call, scope: Scope, concern: Concern, tabTitle?: string): Promise<Fault> {
  const asker = askerOf(call.caller);
  const what = `${actionPhrase(scope).replace("your", "their")} ${scope.site}`;
  if (!browserKind.hasWindow()) {
    const fix =
      concern === "loopback" && !isFar(asker.session)
        ? `if the user wants it, give the address yourself, as localhost:${scope.site.split(":").at(-1)}`
        : "run `tabwire stop`, then allow it once with `--browser visible`, or use the everyday browser";
    return new Fault("denied", `only the user can let you ${what}, and this browser has no window to ask in; ${fix}`);
  }
  const request = await ledger.update((all) => addRequest(all, { asker, scope, concern, tabTitle }));
  if (request === "refused") {
    return new Fault(
      "denied",
      `the user did not allow you to ${what}; do not try another way, and ask them how to go on`,
    );
  }
  if (request === "too many") {
    return new Fault(
      "needs_approval",
      `${MAX_PENDING} requests are already waiting; ask the user to answer them from tabwire's toolbar button`,
    );
  }
  return awaiting(
    request.id,
    `the user must first allow you to ${what}; ask them to answer from tabwire's toolbar button in ${browserName()}, then try again`,
  );
}

export async function answer(id: string, choice: UserChoice): Promise<void> {
  const request = (await ledger.get()).requests.find((pending) => pending.id === id);
  if (!request) return;
  const { asker, scope } = request;
  const lasting = choice === "always" && canBeAlways(scope);
  activity.record(asker, scope.site, scope.right, choice);
  // The grant is stored before the request is removed, because the removal wakes the waiting agent.
  if (lasting) return grantAlways(scope);
  await ledger.update((all) => addAnswer(all, request, choice !== "no"));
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
  runningCalls.forgetStatus(session);
  return forget(
    ({ asker, stage }) => stage !== "taken" && asker !== undefined && asker.session === (session ?? asker.session),
  );
}

function waitingFor(id: string, { requests, handovers, picks }: Ledger): string | undefined {
  const scope = requests.find((request) => request.id === id)?.scope;
  if (scope)
    return `Waiting for you in ${browserName()}: may the agent ${actionPhrase(scope)} ${scope.site}? Answer from tabwire's toolbar button.`;
  const pick = picks.find((each) => each.id === id)?.stage;
  if (pick === "asked") return "Waiting for you in Chrome: press Point at it under tabwire's toolbar button.";
  if (pick === "taken") return "Waiting for you in Chrome: click what you mean, and press Send.";
  const { stage, site } = handovers.find((handover) => handover.id === id) ?? {};
  if (stage === "asked") return `Waiting for you in Chrome: take over on ${site} from tabwire's toolbar button.`;
  if (stage === "taken")
    return `Waiting for you in Chrome: when you have finished on ${site}, press Done under tabwire's toolbar button.`;
  return undefined;
}

/** The request that each waiting call waits for. */
const awaited = new Map<Call, string>();

export function isAwaited(id: string): boolean {
  return awaited.values().some((other) => other === id);
}

/**
 * Returns when the request is no longer open, whatever the answer. The gate applies the answer to the repeated call.
 */
export async function awaitAnswer(id: string, call: Call): Promise<void> {
  awaited.set(call, id);
  try {
    for (let reported = ""; ; ) {
      const change = ledger.nextChange();
      const message = waitingFor(id, await ledger.get());
      if (!message) return;
      if (message !== reported) call.report(message);
      reported = message;
      await abortable(change, call.signal);
    }
  } finally {
    awaited.delete(call);
  }
}
