// The user's own tabs: sharing one, and how the rest are listed.

import type { DrivenTabJson } from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type { Asker } from "../../policy/agents.ts";
import { NO_EXPIRY } from "../../policy/ledger.ts";
import {
  type Access,
  privateEntry,
  type Right,
  type Scope,
  satisfies,
  siteOf,
  type UserTab,
} from "../../policy/rules.ts";
import { listed } from "../../policy/sites.ts";
import { askerOf, oneLine } from "../../policy/wording.ts";
import { forget, isTaken, ledger } from "../../state/ledger.ts";
import { settings } from "../../state/settings.ts";
import { activity } from "../gate/activity.ts";
import type { Call } from "../gate/call.ts";
import { permits } from "../gate/gate.ts";
import { sessions } from "./sessions.ts";

export function userTabOf({ id = -1, url = "", title = "" }: chrome.tabs.Tab): UserTab {
  return { id, url, title: oneLine(title, 120) };
}

/** An access to a frame in a driven tab, which may be one that the user opened. */
export async function accessIn(tabId: number, right: Right, url: string): Promise<Access> {
  const isUsers = sessions.ownerOf(tabId)?.tab.record.adopted;
  return { right, url, userTab: isUsers ? userTabOf(await chrome.tabs.get(tabId)) : undefined };
}

/** The grant that sharing the tab would make: to read and operate it while it stays on its site. */
export async function scopeOfShare({ id, url = "", incognito }: chrome.tabs.Tab): Promise<Scope | undefined> {
  const [policy, address] = [await settings.get(), URL.parse(url)];
  if (incognito || !address || !/^https?:$/.test(address.protocol) || listed(policy.never, address)) return undefined;
  return { site: siteOf(policy, address), right: "act", tabId: id };
}

/** Shares the tab with one agent session or, given none, with all. */
export async function share(tabId: number, asker?: Asker): Promise<void> {
  const scope = await scopeOfShare(await chrome.tabs.get(tabId));
  if (!scope) return;
  await ledger.update((all) => {
    const isFor = (other?: Asker): boolean => !asker || other?.session === asker.session;
    all.grants = all.grants.filter((grant) => grant.tabId !== tabId || !isFor(grant.asker));
    all.grants.push({ ...scope, asker, expiresAt: NO_EXPIRY });
    all.requests = all.requests.filter((request) => !(satisfies(scope, request.scope) && isFor(request.asker)));
  });
  activity.record(asker, scope.site, "share tab", "this time");
}

export async function unshare(tabId: number): Promise<void> {
  const site = (await ledger.get()).grants.find((grant) => grant.tabId === tabId)?.site ?? "";
  await forget((entry) => entry.tabId === tabId && !entry.stage);
  await ledger.update((all) => {
    all.picks = all.picks.filter((pick) => pick.tabId !== tabId || pick.stage !== "done");
  });
  activity.record(undefined, site, "share tab", "revoked");
  const { session, tab } = sessions.ownerOf(tabId) ?? {};
  if (tab?.record.adopted) await session?.release(tab, true);
}

/** Whether the user has shared the tab, on its current site, with this agent session or, given no call, with any. */
export async function isShared(tab: chrome.tabs.Tab, call?: Call): Promise<boolean> {
  const scope = await scopeOfShare(tab);
  const session = call && askerOf(call.caller).session;
  const { grants } = await ledger.get();
  const own = grants.filter(({ asker }) => !asker || !call || asker.session === session);
  return scope !== undefined && own.some((grant) => satisfies(grant, { ...scope, right: "read" }));
}

/** The tab that the user shared last, unless a session has it already. */
export async function latestShared(call: Call): Promise<number | undefined> {
  const tabId = (await ledger.get()).grants.findLast((grant) => !grant.asker && !sessions.ownerOf(grant.tabId))?.tabId;
  const tab = tabId === undefined ? undefined : await chrome.tabs.get(tabId).catch(() => undefined);
  return tab && (await isShared(tab, call)) ? tabId : undefined;
}

function originOnly(url: string): DrivenTabJson {
  const { protocol, host } = new URL(url);
  return { url: `${protocol}//${host}/` };
}

/** A tab's URL and title or, if its page may not be read, only its origin. */
export async function visibleLocation(call: Call, tab: chrome.tabs.Tab | undefined): Promise<DrivenTabJson> {
  const url =
    (tab?.url === "about:blank" ? tab.pendingUrl : undefined) ?? (tab?.url || tab?.pendingUrl || "about:blank");
  if (tab?.id === undefined || url === "about:blank") return { url };
  const userTab = sessions.ownerOf(tab.id)?.tab.record.adopted ? userTabOf(tab) : undefined;
  const readable = !(await isTaken(tab.id)) && (await permits(call, { right: "read", url, userTab }));
  return readable ? { url, title: tab.title } : originOnly(url);
}

/** A tab of the user's, as a list shows it. Unshared, it has no query string and, on the private list, only its site. */
export async function describeUsersTab(call: Call, tab: chrome.tabs.Tab): Promise<DrivenTabJson> {
  const id = `u${tab.id}`;
  const url = new URL(tab.url || tab.pendingUrl || "about:blank");
  if (await isTaken(tab.id)) return { id, ...originOnly(url.href) };
  if (await isShared(tab, call)) return { id, url: url.href, title: tab.title, shared: true };
  if (url.href === "about:blank") return { id, url: url.href };
  const isPrivate = privateEntry(await settings.get(), url);
  if (isPrivate || !(await permits(call, { right: "read", url: url.href, named: true })))
    return { id, ...originOnly(url.href) };
  // Chrome shows the whole address in place of a missing title.
  const title = tab.title?.includes(url.host) && /[?#]/.test(tab.title) ? undefined : tab.title;
  return { id, url: url.origin + url.pathname, title };
}
