// Serves the commands of the popup, the options page and the approval window.

import { Fault } from "../../../bridge/wire/fault.ts";
import type { SessionGrant } from "../../policy/ledger.ts";
import { type Scope, satisfies } from "../../policy/rules.ts";
import { askerOf } from "../../policy/wording.ts";
import type { Commands, Connection, SessionView, TabView } from "../../state/commands.ts";
import { ledger } from "../../state/ledger.ts";
import { settings } from "../../state/settings.ts";
import { abilities } from "../browser/abilities.ts";
import { activity } from "../gate/activity.ts";
import { browserKind } from "../gate/browser-kind.ts";
import { answer, grantAlways } from "../gate/requests.ts";
import { runningCalls, stoppedFault } from "../gate/running-calls.ts";
import { answerHandover, interruptTab, showTab, takeOver } from "../session/handover.ts";
import { sessions } from "../session/sessions.ts";
import { isShared, scopeOfShare, share, unshare } from "../session/sharing.ts";
import { acceptPick, cancelOverlays, declinePick, startPick } from "../steps/pick/picks.ts";
import { hostPort } from "./port.ts";

const PING_TIMEOUT_MS = 3000;

export async function connection(): Promise<Connection> {
  const start = performance.now();
  try {
    const { status: host = {} } = await hostPort.ask({ getStatus: {} }, AbortSignal.timeout(PING_TIMEOUT_MS));
    await browserKind.settings();
    return host.problem ? { problem: host.problem } : { host, roundTripMs: Math.ceil(performance.now() - start) };
  } catch (error) {
    return { problem: Fault.from(error).message };
  }
}

async function sessionViews(): Promise<SessionView[]> {
  const views = new Map(
    runningCalls
      .statuses()
      .map((status): [string, SessionView] => [status.asker.session, { asker: status.asker, status, tabs: [] }]),
  );
  const open = new Map((await chrome.tabs.query({})).map((tab) => [tab.id, tab]));
  for (const { name, title, tabs } of await sessions.all()) {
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
  if (!abilities().includes("act")) return { id: tab.id, title: "", state: "read only" };
  const state =
    sessions.ownerOf(tab.id)?.tab.record.adopted === false ? "agent's" : (await isShared(tab)) ? "shared" : "private";
  return { id: tab.id, title: tab.title ?? "", site: (await scopeOfShare(tab))?.site, state };
}

async function stop(): Promise<void> {
  await runningCalls.setStopped(true);
  cancelOverlays(new Fault("denied", "The user pressed Stop."));
  await Promise.all((await sessions.all()).flatMap(({ tabs }) => tabs.map((tab) => interruptTab(tab, stoppedFault()))));
}

async function grant(scope: Scope): Promise<void> {
  await grantAlways(scope);
  activity.record(undefined, scope.site, scope.right, "always");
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
  activity.record(undefined, entry.site, entry.right, "revoked");
}

const commands: Commands = {
  ...{ connection, sessions: sessionViews, activeTab },
  ...{ answer, grant, revoke, share, unshare },
  ...{ startPick, acceptPick, declinePick },
  ...{ answerHandover, takeOver, showTab, stop, resume: () => runningCalls.setStopped(false) },
};

export function listenForUiCommands(): void {
  // Close storage to our scripts in web pages: they do not need it, and a hostile page could take over their process.
  chrome.storage.local.setAccessLevel?.({ accessLevel: "TRUSTED_CONTEXTS" }).catch(() => undefined);
  chrome.runtime.onMessage.addListener(({ name, args }: { name: keyof Commands; args: unknown[] }, sender, reply) => {
    if (sender.origin !== location.origin) return false;
    (commands[name] as (...args: unknown[]) => Promise<unknown>)(...args).then(
      (value) => reply({ value }),
      (error) => reply({ problem: Fault.from(error).message }),
    );
    return true;
  });
}
