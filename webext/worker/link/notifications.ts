// Gets the user's attention without taking their focus: a badge on the toolbar button, and a notification.
import { type AccessRequest, current, type Handover, isOpen, type PickEntry } from "../../policy/ledger.ts";
import { actionPhrase, agentInFolder, consequence } from "../../policy/wording.ts";
import { ledger } from "../../state/ledger.ts";
import { settings } from "../../state/settings.ts";
import { Stored } from "../../state/stored.ts";
import { answer } from "../gate/requests.ts";
import { answerHandover } from "../session/handover.ts";
import { acceptPick, declinePick } from "../steps/pick/picks.ts";

type Notice = Pick<chrome.notifications.NotificationCreateOptions, "title" | "message" | "buttons" | "contextMessage">;

/** The notifications already shown, so that a dismissed one does not come back when the worker restarts. */
const announced = new Stored<{ ids: string[] }>("session", "announced", (saved) => ({ ids: [], ...saved }));

export function keepUserInformed(): void {
  ledger.watch(refresh);
  settings.watch(refresh);
  chrome.alarms.onAlarm.addListener(refresh);
  chrome.notifications.onButtonClicked.addListener(press);
  chrome.notifications.onClicked.addListener(() => {
    void chrome.windows.create({ url: "approval.html", type: "popup", width: 440, height: 520 });
  });
}

async function refresh(): Promise<void> {
  const [{ stopped }, notices] = await Promise.all([settings.get(), dueNotices()]);
  showBadge(stopped, notices.size);
  // One at a time, since clearing a notification does nothing while Chrome still loads its icon.
  await navigator.locks.request("notifications", showNotices);
}

async function dueNotices(): Promise<Map<string, Notice>> {
  const all = await ledger.get();
  const requests = current(all.requests);
  const handovers = current(all.handovers).filter(isOpen);
  const picks = current(all.picks).filter(({ stage }) => stage === "asked");
  return new Map([...requests.map(noticeOfRequest), ...handovers.map(noticeOfHandover), ...picks.map(noticeOfPick)]);
}

function showBadge(stopped: boolean, waiting: number): void {
  const [text, color, title] = stopped
    ? ["off", "#b42318", "tabwire is stopped"]
    : [waiting ? String(waiting) : "", "#fcd34d", waiting ? "tabwire is waiting for you" : "tabwire"];
  void chrome.action.setBadgeText({ text });
  void chrome.action.setBadgeBackgroundColor({ color });
  void chrome.action.setTitle({ title });
}

async function showNotices(): Promise<void> {
  const [notices, shown] = await Promise.all([dueNotices(), chrome.notifications.getAll()]);
  const ids = [...notices.keys()];
  const before = await announced.update((saved) => saved.ids.splice(0, saved.ids.length, ...ids));
  for (const id of Object.keys(shown)) if (!notices.has(id)) await chrome.notifications.clear(id);
  for (const [id, notice] of notices) {
    if (before.includes(id)) continue;
    await chrome.notifications.create(id, {
      ...notice,
      type: "basic",
      iconUrl: "icons/128.png",
      requireInteraction: true,
      silent: true,
    });
  }
}

function noticeOfRequest(request: AccessRequest): [string, Notice] {
  const { id, asker, scope } = request;
  // The site comes first, where no name that a client gives itself can push it out of sight.
  const title = `${scope.site}: allow an agent?`;
  const message = `${agentInFolder(asker)} wants to ${actionPhrase(scope)} ${scope.site}. ${consequence(request)}`;
  // A notification has no room to name files, so an upload is answered where they are shown.
  const buttons = scope.files ? [] : [{ title: "Allow this time" }, { title: "No" }];
  return [`request ${id}`, { title, message, buttons, contextMessage: "Click for details" }];
}

function noticeOfHandover({ id, asker, site, reason, stage }: Handover): [string, Notice] {
  if (stage === "taken") {
    const message = "The agent cannot see or use this tab until you press Done.";
    return [`taken ${id}`, { title: `${site}: the tab is yours`, message, buttons: [{ title: "Done" }] }];
  }
  const buttons = [{ title: "Take over" }, { title: "No" }];
  return [
    `asked ${id}`,
    { title: `${site}: an agent needs you`, message: `${agentInFolder(asker)} asks: “${reason}”`, buttons },
  ];
}

function noticeOfPick({ id, asker, site, reason }: PickEntry): [string, Notice] {
  const title = `${site ? `${site}: an` : "An"} agent asks you to point at something`;
  const message = [asker && agentInFolder(asker), reason && `“${reason}”`].filter(Boolean).join(" asks: ");
  return [`pick ${id}`, { title, message, buttons: [{ title: "Point at it" }, { title: "No" }] }];
}

function press(notification: string, button: number): void {
  const [kind, id = ""] = notification.split(" ");
  if (kind === "request") void answer(id, button === 0 ? "this time" : "no");
  // The request stays open if the page in front cannot be shared, and the popup says why.
  else if (kind === "pick") (button === 0 ? acceptPick(id) : declinePick(id)).catch(() => undefined);
  else if (kind === "asked") void answerHandover(id, button === 0 ? "taken" : "declined");
  else void answerHandover(id, "done");
}
