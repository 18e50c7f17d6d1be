// The `pick` step: the agent's side of a pick.

import { Fault, type FaultCode } from "../../../../bridge/wire/fault.ts";
import type { ActedJson } from "../../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type { PickedElementJson, PickStep } from "../../../../bridge/wire/gen/tabwire/v1/pick_pb.ts";
import type { ActFunctions } from "../../../page/bundles/act.ts";
import { type PickEntry, type PickedMark, REQUEST_MS } from "../../../policy/ledger.ts";
import { askerOf, oneLine } from "../../../policy/wording.ts";
import { ledger } from "../../../state/ledger.ts";
import { activity } from "../../gate/activity.ts";
import { browserKind } from "../../gate/browser-kind.ts";
import type { Call } from "../../gate/call.ts";
import { admit, permits } from "../../gate/gate.ts";
import { awaiting } from "../../gate/requests.ts";
import { runningCalls } from "../../gate/running-calls.ts";
import { MAX_REASON, requireHandedBack, siteIn } from "../../session/handover.ts";
import type { Session } from "../../session/session.ts";
import { sessions } from "../../session/sessions.ts";
import { accessIn, share } from "../../session/sharing.ts";
import type { DrivenTab } from "../../session/tab.ts";
import { adopt } from "../tabs.ts";

const GONE = "its page has been reloaded, left or closed since";

function remove(pick: PickEntry): Promise<void> {
  return ledger.update((all) => {
    all.picks = all.picks.filter(({ id }) => id !== pick.id);
  });
}

/** It fails with needs_approval until the user has finished, and the host repeats it. */
export async function takePick(call: Call, session: Session, { reason, ready }: PickStep): Promise<ActedJson> {
  const asker = askerOf(call.caller);
  const { own, next, more } = await ledger.update(({ picks }) => {
    const own = picks.filter((pick) => pick.asker?.session === asker.session);
    const [next, ...more] = [...own, ...picks.filter((pick) => !pick.asker)].filter(({ stage }) => stage === "done");
    // Of two agents that come at once, one gets it.
    if (next) next.asker = asker;
    return { own, next, more: more.length };
  });
  if (next) {
    const acted = await receive(call, session, next).catch(async (error) => {
      // One that cannot be had would stand in the way of the next.
      if (Fault.from(error).code === "denied") await remove(next);
      throw error;
    });
    // The agent has its answer, so an earlier request of its own would only puzzle the user.
    for (const pick of [next, ...own.filter(({ stage }) => stage === "asked" || stage === "declined")])
      await remove(pick);
    return { ...acted, note: more > 0 ? `More picks are waiting: ${more}. Run \`pick\` again.` : "" };
  }
  if (ready) return {};
  const pending = own[0] ?? (await ask(call, session, reason));
  if (pending.failure) {
    await remove(pending);
    throw new Fault(
      pending.failure.code as FaultCode,
      `Nothing was picked. ${pending.failure.why} Ask them how to go on.`,
    );
  }
  throw awaiting(
    pending.id,
    "The user has been asked to point at something. Tell them to answer from tabwire's toolbar button in Chrome, and repeat this command when they have pressed Send.",
  );
}

async function ask(call: Call, session: Session, reason: string): Promise<PickEntry> {
  if (!browserKind.hasWindow())
    throw new Fault(
      "unsupported",
      "This browser has no window to point in. Run `tabwire stop`, and do the job with `--browser visible`.",
    );
  const current = session.current?.chromeId;
  const site = (current !== undefined && (await siteIn(current))) || "";
  const asked: PickEntry = {
    ...{ id: crypto.randomUUID(), asker: askerOf(call.caller), reason: oneLine(reason, MAX_REASON) },
    ...{ tabId: site ? current : undefined, site, stage: "asked", expiresAt: Date.now() + REQUEST_MS },
  };
  await ledger.update(({ picks }) => picks.push(asked));
  runningCalls.noteStatus(call, site || "your tab");
  activity.record(call.caller, site, "pick", "asked");
  return asked;
}

async function receive(call: Call, session: Session, { tabId = -1, picked }: PickEntry): Promise<ActedJson> {
  const { remark = "", marks = [], url = "", documentId } = picked ?? {};
  const top = await chrome.webNavigation.getFrame({ tabId, frameId: 0 }).catch(() => undefined);
  const tab = top && top.documentId === documentId ? await bringIn(call, session, tabId) : undefined;
  if (tab && top) await admit(call, await accessIn(tabId, "read", top.url));
  // The user sent these words of the page that is gone. A frame in it inherits nothing.
  const recall = ({ frameId, subject, selector, byPosition }: PickedMark): PickedElementJson =>
    frameId === 0 ? { subject, selector, byPosition, problem: GONE } : { problem: GONE };
  const elements = await Promise.all(marks.map((mark) => (tab ? elementOf(call, tab, mark) : recall(mark))));
  return { picked: { remark, url, elements } };
}

/** Makes the tab the session's current one. The user sent it here, so a session that had it lets go. */
async function bringIn(call: Call, session: Session, tabId: number): Promise<DrivenTab> {
  await requireHandedBack(tabId);
  const owner = sessions.ownerOf(tabId);
  if (owner && owner.session !== session) {
    await owner.session.release(owner.tab, true);
    if (!owner.tab.record.adopted) await share(tabId, askerOf(call.caller));
  }
  const tab = await adopt(call, session, tabId);
  session.current = tab;
  return tab;
}

async function elementOf(call: Call, tab: DrivenTab, mark: PickedMark): Promise<PickedElementJson> {
  const { frameId, documentId, local, url, subject, selector, byPosition } = mark;
  if (!local) return { problem: "it left the page before the pick was sent" };
  if (frameId !== 0 && !(await permits(call, await accessIn(tab.chromeId, "read", url))))
    return {
      problem: `it is in a frame of ${URL.parse(url)?.host ?? "another site"}, which this session may not read`,
    };
  const known = { subject, selector, byPosition, url: frameId === 0 ? "" : url };
  try {
    await tab.pageScript<ActFunctions>({ documentId }, call.signal).requireRef(local);
  } catch {
    call.signal.throwIfAborted();
    return { ...known, problem: "it has changed or left the page since" };
  }
  return { ...known, ref: tab.refs.publish({ id: frameId, documentId }, [{ ref: local }])[0]?.ref };
}
