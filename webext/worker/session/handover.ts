// Hand-over: the user takes a tab, and the agent is shut out of it until they press Done.

import { Fault } from "../../../bridge/wire/fault.ts";
import type { ActedJson, HandoverStep } from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type { Asker } from "../../policy/agents.ts";
import { type Handover, isOpen, NO_EXPIRY, REQUEST_MS } from "../../policy/ledger.ts";
import { siteOf } from "../../policy/rules.ts";
import { askerOf, oneLine } from "../../policy/wording.ts";
import { forget, ledger } from "../../state/ledger.ts";
import { settings } from "../../state/settings.ts";
import { activity } from "../gate/activity.ts";
import { browserKind } from "../gate/browser-kind.ts";
import type { Call } from "../gate/call.ts";
import { awaiting } from "../gate/requests.ts";
import { runningCalls } from "../gate/running-calls.ts";
import type { Session } from "./session.ts";
import { sessions } from "./sessions.ts";
import type { DrivenTab } from "./tab.ts";

export const MAX_REASON = 200;

export async function siteIn(tabId: number): Promise<string | undefined> {
  const url = URL.parse((await chrome.tabs.get(tabId)).url ?? "");
  return url && /^https?:$/.test(url.protocol) ? siteOf(await settings.get(), url) : undefined;
}

function stillTheirs({ id, stage }: Handover): Fault {
  return awaiting(
    id,
    stage === "taken"
      ? "The user has this tab, and it can be neither read nor used until they press Done under tabwire's toolbar button. Try again then."
      : "The user has been asked to take over. Tell them to answer from tabwire's toolbar button in Chrome, and repeat this command when they have pressed Done.",
  );
}

/** The `handover` step. It fails with needs_approval until the user has finished, and the host repeats it. */
export async function handOver(call: Call, session: Session, { reason }: HandoverStep): Promise<ActedJson> {
  const tabId = session.require().chromeId;
  if (!browserKind.hasWindow()) {
    throw new Fault(
      "unsupported",
      "This browser has no window to hand over. Run `tabwire stop`, and do the job with `--browser visible`.",
    );
  }
  const site = await siteIn(tabId);
  if (!site) throw new Fault("not_found", "The tab shows no web page to hand over. Load one with `open URL`.");
  const asker = askerOf(call.caller);
  runningCalls.noteStatus(call, site);
  const handover = await ledger.update((all): Handover => {
    const known = all.handovers.find((each) => each.tabId === tabId);
    if (known?.stage === "done" || known?.stage === "declined") all.handovers.splice(all.handovers.indexOf(known), 1);
    if (known) return known;
    const expiresAt = Date.now() + REQUEST_MS;
    const asked: Handover = {
      id: crypto.randomUUID(),
      asker,
      tabId,
      site,
      reason: oneLine(reason, MAX_REASON),
      stage: "asked",
      expiresAt,
    };
    all.handovers.push(asked);
    activity.record(call.caller, site, "handover", "asked");
    return asked;
  });
  if (handover.stage === "done") return {};
  if (handover.stage === "declined")
    throw new Fault("denied", "The user declined to take over. Ask them how to go on.");
  throw stillTheirs(handover);
}

/** Throws while the user has the tab. */
export async function requireHandedBack(tabId: number): Promise<void> {
  const { handovers, picks } = await ledger.get();
  const pick = picks.find((each) => each.tabId === tabId && each.stage === "taken");
  if (pick)
    throw awaiting(pick.id, "The user is pointing at something in this tab. Try again when they have finished.");
  const handover = handovers.find((each) => each.tabId === tabId);
  if (handover?.stage === "taken") throw stillTheirs(handover);
  // The agent has moved on, so drop the old answer, or its next hand-over would seem answered already.
  if (handover && handover.stage !== "asked")
    await forget((entry) => entry.tabId === tabId && entry.stage === handover.stage);
}

export async function answerHandover(id: string, stage: "taken" | "done" | "declined"): Promise<void> {
  const handover = await ledger.update(({ handovers }) => {
    const open = handovers.find((each) => each.id === id && each.stage === (stage === "done" ? "taken" : "asked"));
    const awaited = stage !== "done" || open?.reason;
    const expiresAt = stage === "taken" ? NO_EXPIRY : awaited ? Date.now() + REQUEST_MS : 0;
    return open && Object.assign(open, { stage, expiresAt });
  });
  if (!handover) return;
  activity.record(
    handover.asker,
    handover.site,
    "handover",
    ({ taken: "taken", done: "done", declined: "no" } as const)[stage],
  );
  if (stage !== "declined") await noteTime(handover.tabId, stage);
  if (stage === "taken") await giveToUser(handover.tabId);
}

async function noteTime(tabId: number, stage: "taken" | "done"): Promise<void> {
  const now = Date.now();
  await sessions.restored;
  const { session, tab } = sessions.ownerOf(tabId) ?? {};
  if (!tab) return;
  const spans = tab.record.withUser ?? [];
  tab.record.withUser = stage === "taken" ? [...spans, { from: now }] : spans.map((span) => ({ to: now, ...span }));
  session?.save();
}

/** Whether the user had the tab at that time. Chrome replays what the page logged then, which may be what they typed. */
export function wasUsers({ record }: DrivenTab, time: number): boolean {
  return record.withUser?.some(({ from, to = time }) => from <= time && time <= to) ?? false;
}

/** The user takes one of an agent's tabs without being asked. */
export async function takeOver(tabId: number, asker: Asker): Promise<void> {
  const site = (await siteIn(tabId)) ?? "a blank page";
  const id = await ledger.update((all) => {
    const known = all.handovers.find((each) => each.tabId === tabId && isOpen(each));
    if (known) return known.id;
    const fresh: Handover = {
      id: crypto.randomUUID(),
      asker,
      tabId,
      site,
      reason: "",
      stage: "asked",
      expiresAt: NO_EXPIRY,
    };
    all.handovers = [...all.handovers.filter((each) => each.tabId !== tabId), fresh];
    return fresh.id;
  });
  await answerHandover(id, "taken");
}

export async function giveToUser(tabId: number): Promise<void> {
  const driven = sessions.ownerOf(tabId)?.tab;
  if (driven)
    await interruptTab(
      driven,
      new Fault("cancelled", "The user took the tab over during the step, so part of it may have happened."),
    );
  await showTab(tabId);
}

/** Aborts the tab's step and detaches, so that nothing that the user types or loads is recorded. */
export async function interruptTab(tab: DrivenTab, reason: Fault): Promise<void> {
  tab.running?.abort(reason);
  await tab.sleep();
  // A window that opens now, such as a sign-in provider's, is the user's.
  tab.operated = false;
}

/** Only ever called because the user pressed a button. */
export async function showTab(tabId: number): Promise<void> {
  const tab = await chrome.tabs.update(tabId, { active: true });
  if (tab) await chrome.windows.update(tab.windowId, { focused: true });
}
