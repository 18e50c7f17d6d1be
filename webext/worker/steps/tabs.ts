// Steps that concern the session's tabs rather than a page.

import { Fault } from "../../../bridge/wire/fault.ts";
import type {
  ActedJson,
  CloseStep,
  DrivenTabJson,
  ListTabsStep,
  TabStep,
} from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import { isTaken } from "../../state/ledger.ts";
import type { Call } from "../gate/call.ts";
import { admit } from "../gate/gate.ts";
import { requireHandedBack } from "../session/handover.ts";
import type { Session } from "../session/session.ts";
import { sessions } from "../session/sessions.ts";
import { describeUsersTab, latestShared, userTabOf, visibleLocation } from "../session/sharing.ts";
import type { DrivenTab } from "../session/tab.ts";

export async function describeTab(call: Call, session: Session, tab: DrivenTab): Promise<DrivenTabJson> {
  const { id, label, kept } = tab.record;
  const place = await visibleLocation(call, await chrome.tabs.get(tab.chromeId).catch(() => undefined));
  return { id, label, kept: kept || tab.isUsers, current: session.current === tab, ...place };
}

export async function listTabs(call: Call, session: Session, { all }: ListTabsStep): Promise<ActedJson> {
  const own = session.tabs.map((tab) => describeTab(call, session, tab));
  const unowned = (await chrome.tabs.query({})).filter(({ id, incognito }) => !sessions.ownerOf(id) && !incognito);
  const users = await Promise.all(unowned.map((tab) => describeUsersTab(call, tab)));
  return { tabs: [...(await Promise.all(own)), ...users.filter(({ shared }) => all || shared)] };
}

/** A session that has opened nothing starts in the tab that the user has shared. */
export async function currentOrShared(call: Call, session: Session): Promise<DrivenTab> {
  const shared = session.isBlank ? await latestShared(call) : undefined;
  if (shared !== undefined) session.current = await adopt(call, session, shared);
  return session.require();
}

/** The tab in which `open` loads its page: the current one, unless that is the user's. */
export async function tabToLoadIn(session: Session, { url }: { url: string }): Promise<DrivenTab> {
  const { current } = session;
  // During a hand-over the step fails, and says to wait for the user.
  if (current && (url === "" || !current.isUsers || (await isTaken(current.chromeId)))) return current;
  const tab = await session.open();
  tab.insteadOf = current?.record.id ?? "";
  return tab;
}

export async function switchTab(call: Call, session: Session, { tab: name }: TabStep): Promise<ActedJson> {
  const isUsers = /^u\d+$/.test(name) && !session.tabs.some(({ record }) => record.label === name);
  session.current = isUsers ? await adopt(call, session, Number(name.slice(1))) : session.require(name);
  return {};
}

export async function adopt(call: Call, session: Session, chromeId: number): Promise<DrivenTab> {
  const tab = await chrome.tabs.get(chromeId).catch(() => undefined);
  if (!tab?.url || tab.incognito)
    throw new Fault("not_found", `There is no tab u${chromeId}. List the tabs with \`tab list --all\`.`);
  if (!sessions.ownerOf(chromeId))
    await admit(call, { right: "read", url: tab.url, userTab: userTabOf(tab), named: true });
  const owner = sessions.ownerOf(chromeId);
  if (owner?.session === session) return owner.tab;
  if (owner)
    throw new Fault(
      "denied",
      `Tab u${chromeId} is in use by another agent session. Open the page in a tab of your own.`,
    );
  // A discarded tab has no page to attach to.
  if (tab.discarded) await chrome.tabs.reload(chromeId);
  return session.add(chromeId, { adopted: true });
}

export async function closeOneTab(_call: Call, session: Session, { tab: name }: TabStep): Promise<ActedJson> {
  const tab = session.require(name);
  await requireHandedBack(tab.chromeId);
  const closed = await session.release(tab);
  session.fallBack();
  const { id, adopted } = tab.record;
  return { subject: id, released: closed ? { closed: [id] } : { left: [id], adopted } };
}

export async function keepTab(_call: Call, session: Session, { tab: name }: TabStep): Promise<ActedJson> {
  const { record } = session.require(name);
  record.kept = true;
  return { subject: record.id };
}

export async function closeSession(_call: Call, session: Session, { all }: CloseStep): Promise<ActedJson> {
  const closing = all ? await sessions.familyOf(session.name) : [session];
  const released = await Promise.all(closing.map((each) => each.closeAll()));
  const [closed, left] = [released.flatMap(({ closed }) => closed), released.flatMap(({ left }) => left)];
  return { released: { closed, left } };
}
