// What our own pages can ask of the worker, and the welcome page's one appearance.
import { Fault } from "../../../bridge/wire/fault.ts";
import type { HostStatusJson } from "../../../bridge/wire/gen/tabwire/v1/client_pb.ts";
import { type Scope, satisfies } from "../../policy/rules.ts";
import { askerOf } from "../../policy/wording.ts";
import { type Asker, ledger, type SessionGrant, settings, settled } from "../../state/settings.ts";
import { record } from "../gate/activity.ts";
import { answer, grantAlways } from "../gate/requests.ts";
import { type Doing, doings, setStopped, stoppedFault } from "../gate/stop.ts";
import { answerHandover, interruptTab, showTab, takeOver } from "../session/handover.ts";
import { allSessions, ownerOf } from "../session/session.ts";
import { isShared, scopeOfShare, share, unshare } from "../session/sharing.ts";
import { askHost } from "./port.ts";

const PING_TIMEOUT_MS = 3000;

export type Connection = { host: HostStatusJson; roundTripMs: number } | { problem: string };

export interface SessionView {
  asker: Asker;
  doing?: Doing;
  tabs: { id: number; title: string; url: string; isUsers: boolean }[];
}

export interface TabView {
  id: number;
  title: string;
  /** Unset for a page that cannot be shared. */
  site?: string;
  state: "private" | "shared" | "agent's";
}

async function connection(): Promise<Connection> {
  const start = performance.now();
  try {
    const { status: host = {} } = await askHost({ getStatus: {} }, AbortSignal.timeout(PING_TIMEOUT_MS));
    await settled();
    return host.problem ? { problem: host.problem } : { host, roundTripMs: Math.ceil(performance.now() - start) };
  } catch (error) {
    return { problem: Fault.from(error).message };
  }
}

async function sessions(): Promise<SessionView[]> {
  const views = new Map(
    doings().map((doing): [string, SessionView] => [doing.asker.session, { asker: doing.asker, doing, tabs: [] }]),
  );
  const open = new Map((await chrome.tabs.query({})).map((tab) => [tab.id, tab]));
  for (const { name, title, tabs } of await allSessions()) {
    const [agent = "", cwd = ""] = title.split(" · ");
    const asker = askerOf({ session: name, agent, cwd });
    for (const { chromeId: id, record } of tabs) {
      const view = views.get(asker.session) ?? { asker, tabs: [] };
      const { title = "", url = "" } = open.get(id) ?? {};
      view.tabs.push({ id, title, url, isUsers: record.adopted });
      views.set(asker.session, view);
    }
  }
  return [...views.values()];
}

async function activeTab(): Promise<TabView | undefined> {
  const [tab] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
  if (tab?.id === undefined) return undefined;
  const state =
    ownerOf(tab.id)?.tab.record.adopted === false ? "agent's" : (await isShared(tab)) ? "shared" : "private";
  return { id: tab.id, title: tab.title ?? "", site: (await scopeOfShare(tab))?.site, state };
}

async function stop(): Promise<void> {
  await setStopped(true);
  await Promise.all((await allSessions()).flatMap(({ tabs }) => tabs.map((tab) => interruptTab(tab, stoppedFault()))));
}

async function grant(scope: Scope): Promise<void> {
  await grantAlways(scope);
  record(undefined, scope.site, scope.right, "always");
}

/** Takes back a grant or, given a refusal, lets the agent ask again. */
async function revoke(entry: Scope | SessionGrant): Promise<void> {
  const differs = (other: Scope): boolean => !(satisfies(entry, other) && satisfies(other, entry));
  if (!("expiresAt" in entry))
    await settings.update((saved) => Object.assign(saved, { grants: saved.grants.filter(differs) }));
  else if (entry.tabId !== undefined) return unshare(entry.tabId);
  else {
    const stays = (other: SessionGrant): boolean => differs(other) || other.asker?.session !== entry.asker?.session;
    await ledger.update((all) =>
      Object.assign(all, { grants: all.grants.filter(stays), refusals: all.refusals.filter(stays) }),
    );
  }
  record(undefined, entry.site, entry.right, "revoked");
}

const commands = {
  ...{ connection, sessions, activeTab },
  ...{ answer, grant, revoke, share, unshare },
  ...{ answerHandover, takeOver, showTab, stop, resume: () => setStopped(false) },
};

export type Commands = typeof commands;
export type CommandReply = { value: unknown } | { problem: string };

export function servePages(): void {
  // Our scripts in web pages have no use for stored settings, and a hostile page could take their process over.
  chrome.storage.local.setAccessLevel?.({ accessLevel: "TRUSTED_CONTEXTS" }).catch(() => undefined);
  chrome.runtime.onInstalled.addListener(welcome);
  chrome.runtime.onMessage.addListener(({ name, args }: { name: keyof Commands; args: unknown[] }, sender, reply) => {
    if (sender.origin !== location.origin) return false;
    (commands[name] as (...args: unknown[]) => Promise<unknown>)(...args).then(
      (value) => reply({ value }),
      (error) => reply({ problem: Fault.from(error).message }),
    );
    return true;
  });
}

/** It comes to the front only for a user who has just loaded the extension, and is still on that page. */
async function welcome(): Promise<void> {
  if ((await chrome.storage.local.get("welcomed")).welcomed) return;
  await chrome.storage.local.set({ welcomed: true });
  await connection();
  const isManaged = /^(visible|headless)$/.test((await settled()).kind);
  if (isManaged || navigator.userAgent.includes("Headless")) return;
  const [front] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
  await chrome.tabs.create({ url: "welcome.html", active: /^\w+:\/\/extensions\b/.test(front?.url ?? "") });
}
