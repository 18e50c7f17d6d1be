// The one place that decides what an agent may touch.

import { Fault } from "../../../bridge/wire/fault.ts";
import { isFar, rootSession } from "../../policy/agents.ts";
import { current, indexOfGrant } from "../../policy/ledger.ts";
import { type Access, judge, type Mode, type Scope, type Verdict } from "../../policy/rules.ts";
import { isSearch } from "../../policy/sites.ts";
import { ledger } from "../../state/ledger.ts";
import { abortable } from "../browser/wait.ts";
import type { Decision } from "./activity.ts";
import { activity } from "./activity.ts";
import { browserKind } from "./browser-kind.ts";
import type { Call } from "./call.ts";
import { loopback } from "./loopback.ts";
import { ask } from "./requests.ts";
import { runningCalls } from "./running-calls.ts";
import { isSignedInPage } from "./signed-in/verdict.ts";

/** Returns if the access is allowed. Otherwise it throws at once, first filing a request if the user could allow it. */
export async function admit(call: Call, access: Access): Promise<void> {
  call.signal.throwIfAborted();
  const verdict = await abortable(verdictFor(call.caller.session, call.spentGrants, access), call.signal);
  if (!verdict) {
    log(call, access, "browser page", "denied");
    // The rest of such an address may be a page's own text.
    const kind = /^(chrome|edge|about|chrome-extension):/.test(access.url)
      ? access.url.split(/[?#]/)[0]
      : access.url.replace(/:.*/s, ":");
    throw new Fault("denied", `tabwire works on http and https pages only, not on ${kind}`);
  }
  const { site } = verdict;
  if (verdict.outcome === "never") {
    log(call, access, site, "denied");
    throw new Fault(
      "denied",
      `${site} is on the user's never list; do not try another way, and use a different source`,
    );
  }
  if (verdict.outcome === "ask") {
    const fault = await ask(
      call,
      verdict.scope,
      verdict.concern,
      verdict.concern === "tab" ? access.userTab?.title : undefined,
    );
    log(call, access, site, fault.code === "denied" ? "denied" : "asked");
    if (verdict.concern === "loopback") {
      const where = isFar(call.caller.session)
        ? "the browser's machine, not on yours"
        : "this computer, and the web led there";
      fault.message = `${site} is on ${where}: ${fault.message}`;
    }
    throw fault;
  }
  if (verdict.outcome === "granted" && access.right === "upload" && !(await spend(call, verdict.grant)))
    return admit(call, access);
  if (access.named) loopback.noteNamed(call.caller.session, access.url);
  log(call, access, site, verdict.outcome);
}

/** Whether the access is allowed already. It never asks the user, so it suits frames that a page embeds. */
export function permits(call: Call, access: Access): Promise<boolean> {
  return permitsSession(call.caller.session, access);
}

/** Like permits, for what a session's tab does between calls. */
export async function permitsSession(session: string, access: Access): Promise<boolean> {
  const outcome = (await verdictFor(session, [], access))?.outcome;
  return outcome === "allowed" || outcome === "granted";
}

/** Returns undefined for browser and extension pages, which no grant can open. */
async function verdictFor(name: string, spent: Scope[], access: Access): Promise<Verdict | undefined> {
  if (!isWebPage(access.url) || (access.userTab && !isWebPage(access.userTab.url))) return undefined;
  const [policy, { grants }] = await Promise.all([browserKind.settings(), ledger.get(), loopback.restored]);
  const session = rootSession(name);
  const sessionGrants = current(grants).filter(({ asker }) => !asker || asker.session === session);
  const unnamedLoopback = loopback.named.isUnnamed(session, access);
  const judgeIn = (mode: Mode): Verdict =>
    judge({ ...policy, mode }, [...spent, ...sessionGrants], { ...access, unnamedLoopback }, (host) =>
      loopback.addresses.resolvesInside(host),
    );
  const verdict = judgeIn(policy.mode);
  if (verdict.outcome !== "allowed" || policy.mode !== "balanced") return verdict;
  // Balanced mode reads public pages freely, and treats signed-in pages as strict mode does.
  const strictly = judgeIn("strict");
  const asks = strictly.outcome === "ask" && (await (access.isSignedIn?.() ?? isSignedInPage(access.url)));
  return asks ? { ...strictly, concern: "signed-in" } : verdict;
}

function isWebPage(url: string): boolean {
  return /^https?:$/.test(URL.parse(url)?.protocol ?? "");
}

/** Moves a one-time grant from the ledger to the call, and says whether it was still there. */
async function spend(call: Call, grant: Scope): Promise<boolean> {
  const spent = call.spentGrants;
  if (spent.includes(grant)) return true;
  return ledger.update((all) => {
    const index = indexOfGrant(all, rootSession(call.caller.session), grant);
    if (index >= 0) spent.push(...all.grants.splice(index, 1));
    return index >= 0;
  });
}

function log(call: Call, { url }: Access, site: string, decision: Decision): void {
  const { logged } = call;
  const line = `${site} ${decision}`;
  if (logged.has(line) || (call.isFollowUp && (decision === "allowed" || decision === "granted"))) return;
  logged.add(line);
  const searches = call.operation === "read" && isWebPage(url) && isSearch(new URL(url));
  const operation = searches ? "search" : call.operation;
  runningCalls.noteStatus({ ...call, operation }, site);
  activity.record(call.caller, site, operation, decision);
}
