// All agent sessions, and their return from storage after the worker restarts.

import type { Caller } from "../../../bridge/wire/gen/tabwire/v1/envelope_pb.ts";
import { isWithin } from "../../policy/agents.ts";
import type { Process, ProtocolEvents } from "../browser/tab-debugger.ts";
import type { SessionRecord } from "./session.ts";
import { SESSION_KEY_PREFIX, Session } from "./session.ts";
import type { DrivenTab } from "./tab.ts";

export class Sessions {
  readonly #byName = new Map<string, Session>();
  restored: Promise<void> = Promise.resolve();

  start(): void {
    this.restored = this.#restore();
  }

  async all(): Promise<Session[]> {
    await this.restored;
    return [...this.#byName.values()];
  }

  /** A session and those that were named within it. */
  async familyOf(name: string): Promise<Session[]> {
    return (await this.all()).filter((session) => isWithin(session.name, name));
  }

  async of({ session: name, agent, cwd }: Caller): Promise<Session> {
    await this.restored;
    const folder = cwd.split(/[\\/]/).findLast(Boolean);
    const title = [agent || "tabwire", folder].filter(Boolean).join(" · ");
    const blank = { tabs: [], current: undefined, groupId: undefined, lastTab: 0, lastRef: 0, usedAt: Date.now() };
    return this.#byName.get(name) ?? this.#add({ name, title, ...blank });
  }

  ownerOf(chromeId: number | undefined): { session: Session; tab: DrivenTab } | undefined {
    for (const session of this.#byName.values()) {
      const tab = session.tabs.find((candidate) => candidate.chromeId === chromeId);
      if (tab) return { session, tab };
    }
    return undefined;
  }

  /** Tab ids start over with the browser, so a stored tab counts only in the same run, or while it is still in our group. */
  async #restore(): Promise<void> {
    const [stored, { sameRun }, open] = await Promise.all([
      chrome.storage.local.get(null),
      chrome.storage.session.get("sameRun"),
      chrome.tabs.query({}),
    ]);
    for (const [key, value] of Object.entries(stored)) {
      if (!key.startsWith(SESSION_KEY_PREFIX)) continue;
      const record = value as SessionRecord;
      const tabs = record.tabs.filter(({ chromeId }) =>
        open.some(({ id, groupId }) => id === chromeId && (sameRun || groupId === record.groupId)),
      );
      const session = this.#add({ ...record, tabs, groupId: tabs.length > 0 ? record.groupId : undefined });
      // Nobody watched while the extension reloaded, so a tab that is in front may have been worked in.
      const inFront = session.tabs.filter(
        ({ chromeId }) => !sameRun && open.some(({ id, active }) => active && id === chromeId),
      );
      for (const tab of inFront) tab.claim();
      if (inFront.length > 0) session.save();
    }
    await chrome.storage.session.set({ sameRun: true });
  }

  #add(record: SessionRecord): Session {
    const session = new Session(record, () => this.#byName.delete(record.name));
    this.#byName.set(record.name, session);
    return session;
  }
}

export const sessions = new Sessions();

/** Listens to one debugger event in every driven tab. */
export function listenInDrivenTabs<E extends keyof ProtocolEvents>(
  event: E,
  listener: (tab: DrivenTab, params: ProtocolEvents[E][0], process: Process) => unknown,
): void {
  chrome.debugger.onEvent.addListener((source, method, params) => {
    const tab = method === event && sessions.ownerOf(source.tabId)?.tab;
    if (tab) listener(tab, params as ProtocolEvents[E][0], source);
  });
}
