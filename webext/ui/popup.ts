// The toolbar popup: what agents are doing, what they ask, and the means to stop them.
import { isOpen } from "../policy/ledger.ts";

import { oneLine } from "../policy/wording.ts";
import type { SessionView, TabView } from "../state/commands.ts";
import { ledger } from "../state/ledger.ts";
import { settings } from "../state/settings.ts";
import { showConnection } from "./parts/connection.ts";
import { ago, button, byId, type Child, draw, every, h, showFailure } from "./parts/dom.ts";
import { closePopup, showRequests, who } from "./parts/requests.ts";
import { worker } from "./parts/worker.ts";

const REFRESH_MS = 500;

const label = byId<HTMLInputElement>("label");

interface SessionRow extends Omit<SessionView, "status"> {
  state: "waiting" | "working" | "idle";
  step: string;
  /** The tabs that the user has taken over. */
  taken: number[];
}

function tabRow({ asker, taken }: SessionRow, { id, title, url, isUsers }: SessionView["tabs"][number]): HTMLElement {
  const name = oneLine(title, 120) || "Blank tab";
  const show = button("", "tab grow", () => worker.showTab(id), `Show ${name}`);
  show.append(
    h("span.clip", name),
    h("span.clip.muted", `${URL.parse(url)?.host ?? ""}${isUsers ? " · your tab" : ""}`),
  );
  const action = taken.includes(id)
    ? h("span.tag", "with you")
    : button("Take over", "small", () => worker.takeOver(id, asker), `Take over ${name}`);
  return h("li.row", show, action);
}

function sessionBlock(session: SessionRow): HTMLElement {
  const state = h("p.status", { waiting: "Waiting for you", working: "Working", idle: "Idle" }[session.state]);
  state.dataset.state = session.state;
  return h(
    "div.session",
    h("div.row", h("div.grow", who(session.asker)), state),
    session.step !== "" && h("p.step.clip.muted", session.step),
    session.tabs.length > 0 && h("ul.tabs", ...session.tabs.map((tab) => tabRow(session, tab))),
  );
}

function sessionsView(sessions: SessionRow[]): Child[] {
  if (sessions.length === 0) return [h("h2.eyebrow", "Agents"), h("p.empty", "No agent is using this browser.")];
  return [h("h2.eyebrow", "Agents"), ...sessions.map(sessionBlock)];
}

function pickRow({ id }: TabView, waiting: number): HTMLElement {
  const meaning =
    waiting > 0
      ? `${waiting} ${waiting > 1 ? "picks wait" : "pick waits"} for an agent.`
      : "Show an agent what you mean.";
  const start = button("Point at it", "", () => worker.startPick(id).then(closePopup), "Point at it in this tab");
  return h("div.row.pick", h("p.grow.muted", meaning), start);
}

function shareView([tab, waiting]: [TabView | undefined, number]): Child[] {
  const heading = h("h2.eyebrow", "This tab");
  if (tab?.state === "agent's")
    return [heading, h("p.muted", "An agent opened this tab."), !!tab.site && pickRow(tab, waiting)];
  if (tab?.state === "read only")
    return [heading, h("p.muted", "In this browser agents only search and read, in tabs of their own.")];
  if (!tab?.site) return [heading, h("p.muted", "This page cannot be shared with an agent.")];
  const shared = tab.state === "shared";
  const meaning = shared ? `Shared while it stays on ${tab.site}.` : "Let agents read it and click in it.";
  const press = (): Promise<void> => (shared ? worker.unshare(tab.id) : worker.share(tab.id)).then(refresh);
  const words = h("div.grow", h("p.clip", oneLine(tab.title, 120)), h("p.muted", meaning));
  return [
    heading,
    h("div.row", words, button(shared ? "Stop sharing" : "Share this tab", "", press)),
    pickRow(tab, waiting),
  ];
}

async function refresh(): Promise<void> {
  const [sessions, tab, { requests, handovers, picks }] = await Promise.all([
    worker.sessions(),
    worker.activeTab(),
    ledger.get(),
  ]);
  const open = [...handovers, ...picks].filter(isOpen);
  const taken = open.filter(({ stage }) => stage === "taken").map(({ tabId = -1 }) => tabId);
  const rows = sessions.map(({ asker, tabs, status }): SessionRow => {
    const waits = [...requests, ...open].some((pending) => pending.asker?.session === asker.session);
    const step = status
      ? `${status.operation} on ${status.site}${status.busy || waits ? "" : `, ${ago(status.at)}`}`
      : "";
    return { asker, tabs, taken, step, state: waits ? "waiting" : status?.busy ? "working" : "idle" };
  });
  draw(byId("sessions"), rows, sessionsView);
  const waiting = picks.filter(({ stage }) => stage === "done").length;
  draw(byId("share"), [tab, waiting], shareView);
}

showConnection({
  withResume: false,
  onCheck: (link) => {
    if ("host" in link && label.value === "") label.placeholder = link.host.label ?? "";
  },
});
showRequests();
every(REFRESH_MS, refresh);
settings.watch((saved) => {
  if (document.activeElement !== label) label.value = saved.label;
  draw(byId("brake"), saved.stopped, (stopped) => [
    stopped ? button("Resume", "primary", () => worker.resume()) : button("Stop", "danger", () => worker.stop()),
  ]);
});
// A popup closes without a change event, so each key is saved.
label.addEventListener("input", () => {
  settings.update((saved) => Object.assign(saved, { label: oneLine(label.value) })).catch(showFailure);
});
label.addEventListener("keydown", ({ key }) => key === "Enter" && label.blur());
byId("settings").addEventListener("click", () => void chrome.runtime.openOptionsPage());
