// The user's side of a pick: starting one, and whom it goes to.

import { Fault } from "../../../../bridge/wire/fault.ts";
import type { Asker } from "../../../policy/agents.ts";
import { NO_EXPIRY, type PickEntry, REQUEST_MS } from "../../../policy/ledger.ts";
import { agentInFolder, askerOf } from "../../../policy/wording.ts";
import { isTaken, ledger } from "../../../state/ledger.ts";
import { settings } from "../../../state/settings.ts";
import { DocumentGone } from "../../browser/inject.ts";
import { abortable } from "../../browser/wait.ts";
import { activity } from "../../gate/activity.ts";
import type { Call } from "../../gate/call.ts";
import { isAwaited } from "../../gate/requests.ts";
import { giveToUser } from "../../session/handover.ts";
import { sessions } from "../../session/sessions.ts";
import { scopeOfShare, share } from "../../session/sharing.ts";
import { Overlay, type Sent } from "./overlay.ts";

/** How many picks wait for an agent at most. */
const MAX_WAITING = 10;
const ANY_AGENT = { session: "", name: "The next agent that runs pick" };

/** The sessions that put a pick into their editor, the one that was used last at the end. */
const listeners = new Set<Asker>();
/** The open overlays, by their pick. */
const overlays = new Map<string, AbortController>();

/** An overlay does not outlive the worker that served it. */
export function dropOrphanedPicks(): Promise<void> {
  return ledger.update((all) => {
    all.picks = all.picks.filter(({ id, stage }) => stage !== "taken" || overlays.has(id));
  });
}

/** Returns when a pick waits for the session's editor. */
export async function awaitPick({ caller, signal }: Call): Promise<void> {
  const asker = askerOf(caller);
  listeners.add(asker);
  try {
    for (;;) {
      const change = ledger.nextChange();
      const isNews = (pick: PickEntry): boolean => pick.forEditor === true && pick.asker?.session === asker.session;
      if ((await ledger.get()).picks.some(isNews))
        return await ledger.update(({ picks }) => void Object.assign(picks.find(isNews) ?? {}, { forEditor: false }));
      await abortable(change, signal);
    }
  } finally {
    listeners.delete(asker);
  }
}

/** Those who asked, then the editors, of which the tab's own session comes first. */
function recipientsFor(tabId: number, picks: PickEntry[]): Asker[] {
  const owner = sessions.ownerOf(tabId)?.session.name;
  const asking = picks.flatMap(({ stage, asker }) => (stage === "asked" && asker ? asker : [])).reverse();
  const editors = [...listeners].reverse().sort((a, b) => Number(b.session === owner) - Number(a.session === owner));
  return [...new Map([...asking, ...editors].map((asker) => [asker.session, asker])).values()];
}

/** The user accepts an agent's request. If its tab is gone, or it had none, they point in the one in front. */
export async function acceptPick(id: string): Promise<void> {
  const asked = (await ledger.get()).picks.find((pick) => pick.id === id && pick.stage === "asked");
  if (!asked) return;
  const own = asked.tabId === undefined ? undefined : await chrome.tabs.get(asked.tabId).catch(() => undefined);
  const [front] = await chrome.tabs.query({
    active: true,
    windowId: (await chrome.windows.getLastFocused({ windowTypes: ["normal"] })).id,
  });
  await startPick((own ?? front)?.id ?? -1, asked);
}

/** Only ever called because the user pressed a button. It returns once the tab is theirs, and the pick goes on. */
export async function startPick(tabId: number, asked?: PickEntry): Promise<void> {
  const scope = await scopeOfShare(await chrome.tabs.get(tabId));
  if (!scope) throw new Error("This page cannot be shared with an agent. Go to the page that you mean first.");
  if ((await settings.get()).stopped) throw new Error("tabwire is stopped. Press Resume first.");
  if (await isTaken(tabId)) throw new Error("Finish what you have begun in this tab first.");
  await sessions.restored;
  const pick: PickEntry = {
    ...(asked ?? { id: crypto.randomUUID(), reason: "" }),
    ...{ tabId, site: scope.site, stage: "taken", expiresAt: NO_EXPIRY },
  };
  const cancel = new AbortController();
  overlays.set(pick.id, cancel);
  const recipients = await ledger.update((all) => {
    all.picks = [...all.picks.filter(({ id }) => id !== pick.id), pick];
    return pick.asker ? [pick.asker] : recipientsFor(tabId, all.picks);
  });
  activity.record(pick.asker, pick.site, "pick", "taken");
  const named = recipients.map((asker) => ({ session: asker.session, name: agentInFolder(asker) }));
  const shares = sessions.ownerOf(tabId)?.tab.record.adopted !== false;
  const greeting = { reason: pick.reason, recipients: asked ? named : [...named, ANY_AGENT], shares };
  void giveToUser(tabId)
    .then(() => new Overlay(tabId, cancel.signal).run(greeting))
    .then((sent) => deliver(pick, sent, recipients, shares))
    .catch((error) => giveUp(pick, error))
    .finally(() => overlays.delete(pick.id));
}

/** The user declines a request, or cancels from the popup. */
export async function declinePick(id: string): Promise<void> {
  const pick = (await ledger.get()).picks.find((each) => each.id === id);
  if (overlays.has(id)) overlays.get(id)?.abort(new Fault("denied", "The user cancelled."));
  else if (pick) await giveUp(pick, new Fault("denied", "The user declined."));
}

export function cancelOverlays(reason: Fault): void {
  for (const overlay of overlays.values()) overlay.abort(reason);
}

async function deliver(pick: PickEntry, sent: Sent, recipients: Asker[], shares: boolean): Promise<void> {
  const { session: chosen, ...picked } = sent;
  // An agent may have run `pick` while the user was pointing.
  const asking = (await ledger.get()).picks.filter(({ stage }) => stage === "asked").map(({ asker }) => asker);
  const isNew = (asker?: Asker): boolean => !recipients.some(({ session }) => session === asker?.session);
  const asker = recipients.find(({ session }) => session === chosen) ?? asking.find(isNew);
  const session = asker?.session;
  if (shares) await share(pick.tabId ?? -1, asker);
  await ledger.update((all) => {
    const isAnswered = (other: PickEntry): boolean =>
      other.id === pick.id || (other.stage === "asked" && other.asker?.session === session);
    const hasEditor = [...listeners].some((listener) => listener.session === session);
    const forEditor = hasEditor && !all.picks.some((other) => isAnswered(other) && isAwaited(other.id));
    const done: PickEntry = { ...pick, asker, stage: "done", picked, forEditor, expiresAt: Date.now() + REQUEST_MS };
    const kept = [...all.picks.filter((other) => !isAnswered(other)), done];
    const tooOld = kept.filter(({ stage }) => stage === "done").slice(0, -MAX_WAITING);
    all.picks = kept.filter((other) => !tooOld.includes(other));
  });
  activity.record(asker, pick.site, "pick", "done");
}

async function giveUp(pick: PickEntry, error: unknown): Promise<void> {
  const { code, message } = Fault.from(error);
  const why =
    error instanceof DocumentGone ? "The page was reloaded, left or closed before the pick was sent." : message;
  await ledger.update((all) => {
    all.picks = all.picks.filter(({ id }) => id !== pick.id);
    if (pick.asker)
      all.picks.push({ ...pick, stage: "declined", failure: { code, why }, expiresAt: Date.now() + REQUEST_MS });
  });
  activity.record(pick.asker, pick.site, "pick", "no");
  // The overlay just goes, or never comes, and the popup has closed by now.
  if (code !== "denied")
    void chrome.notifications.create({
      type: "basic",
      iconUrl: "icons/128.png",
      title: "Nothing was picked",
      message: why,
      silent: true,
    });
}
