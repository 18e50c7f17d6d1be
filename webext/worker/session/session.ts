// The tabs of each agent session. They belong to the extension, so they outlive the host and its clients.
import { Fault } from "../../../bridge/wire/fault.ts";
import type { Caller } from "../../../bridge/wire/gen/tabwire/v1/envelope_pb.ts";
import { isTaken } from "../../state/settings.ts";
import { closeTab, leaveTab, openTab } from "../browser/tabs.ts";
import { watchUser } from "../browser/user-work.ts";
import { Slots, within } from "../browser/wait.ts";
import { DrivenTab, type TabRecord } from "./tab.ts";

const KEY_PREFIX = "session:";
const HOUR_MS = 3600_000;
const MAX_TABS = 30;

interface SessionRecord {
  name: string;
  title: string;
  tabs: TabRecord[];
  current: string | undefined;
  groupId: number | undefined;
  lastTab: number;
  lastRef: number;
  /** To the hour, so that most steps leave the record as it is. */
  usedAt: number;
}

/** What became of the tabs that a session let go of, by their ids. */
export interface Released {
  closed: string[];
  left: string[];
}

const sessions = new Map<string, Session>();

export class Session {
  readonly tabs: DrivenTab[] = [];
  /** Tabs that pages opened or closed, until a step reports them. */
  readonly news: { opened: DrivenTab[]; closed: string[] } = { opened: [], closed: [] };
  /** Held while a step chooses or makes its tab, so that two first steps share one. */
  readonly choosingTab = new Slots(1);
  /** Until when steps are refused, after the user pressed Cancel on Chrome's debugging bar. */
  stoppedUntil = 0;
  readonly #record: SessionRecord;
  #saved = "";
  #grouping: Promise<unknown> = Promise.resolve();

  constructor(record: SessionRecord) {
    this.#record = record;
    for (const tab of record.tabs) this.#track(tab, "now");
    sessions.set(record.name, this);
  }

  get name(): string {
    return this.#record.name;
  }

  get title(): string {
    return this.#record.title;
  }

  /** Whether it has no current tab, and has lost none either. */
  get isBlank(): boolean {
    return this.#record.current === undefined;
  }

  get usedAt(): number {
    return this.#record.usedAt;
  }

  get current(): DrivenTab | undefined {
    return this.tabs.find(({ record }) => record.id === this.#record.current);
  }

  set current(tab: DrivenTab | undefined) {
    this.#record.current = tab?.record.id;
  }

  /** The current tab, or the one with this id or label. A lost tab is an error: another is never used in its place. */
  require(name = ""): DrivenTab {
    const tab = name ? this.tabs.find(({ record }) => record.id === name || record.label === name) : this.current;
    if (tab) return tab;
    const others = this.tabs.map(({ record }) => record.id).join(", ");
    if (name)
      throw new Fault(
        "not_found",
        `This session has no tab "${name}". ${others ? `Its tabs are ${others}.` : "Start with `open URL`."}`,
      );
    const lost = this.#record.current;
    if (!lost) throw new Fault("tab_gone", "No page is open in this session. Start with `open URL`.");
    throw new Fault(
      "tab_gone",
      `Tab ${lost} was closed. Use \`open URL\`${others ? `, or \`tab ID\` with one of ${others}` : ""}.`,
    );
  }

  async open(label = ""): Promise<DrivenTab> {
    const tab = await this.openBehind(label);
    this.current = tab;
    return tab;
  }

  /** Opens a blank tab, and leaves the current one current. */
  async openBehind(label = ""): Promise<DrivenTab> {
    if (this.tabs.length >= MAX_TABS) {
      throw new Fault(
        "too_large",
        `This session has ${MAX_TABS} tabs, which is the limit. Close one with \`tab close ID\`.`,
      );
    }
    return this.add(await openTab("about:blank"), { label });
  }

  add(chromeId: number, { label = "", adopted = false } = {}): DrivenTab {
    const tab = this.#track(
      { chromeId, id: `t${++this.#record.lastTab}`, label, adopted, kept: false },
      adopted ? "used" : "now",
    );
    if (!adopted) this.#grouping = this.#grouping.then(() => this.#group(chromeId)).catch(() => undefined);
    this.save();
    return tab;
  }

  /** Forgets a tab that has closed or is no longer ours. */
  drop(tab: DrivenTab): void {
    if (tab.gone) return;
    this.tabs.splice(this.tabs.indexOf(tab), 1);
    tab.dispose();
    this.save();
  }

  /** Makes the most recently used tab current, if the current one is gone. */
  fallBack(): void {
    this.current ??= this.tabs.toSorted((a, b) => b.usedAt - a.usedAt)[0];
  }

  /** Takes a tab out of the session, and closes it unless it is kept or the user's. Says whether it closed it. */
  async release(tab: DrivenTab, kept = false): Promise<boolean> {
    const isSpared = kept || tab.isUsers || (await isTaken(tab.chromeId));
    // Only an attached tab closes without a leave-page prompt.
    if (!isSpared) await within(2000, tab.wake()).catch(() => undefined);
    await this.#grouping;
    // The user may have begun to type meanwhile.
    const stays = isSpared || tab.isUsers;
    this.drop(tab);
    const fate = stays ? "was left to the user" : "was closed";
    tab.running?.abort(new Fault("tab_gone", `Tab ${tab.record.id} ${fate} while the step ran.`));
    // Chrome saves a group whose last tab closes, and shows it on the bookmarks bar.
    if (!tab.record.adopted) await chrome.tabs.ungroup(tab.chromeId).catch(() => undefined);
    await (stays ? tab.sleep() : closeTab(tab.chromeId));
    if (stays && !tab.record.adopted) await leaveTab(tab.chromeId);
    return !stays;
  }

  /** Closes the session's tabs, except those that are kept or the user's. */
  async closeAll(): Promise<Released> {
    const tabs = [...this.tabs];
    const closed = await Promise.all(tabs.map((tab) => this.release(tab, tab.record.kept)));
    this.current = undefined;
    this.news.opened.length = 0;
    this.news.closed.length = 0;
    this.save();
    const ids = tabs.map(({ record }) => record.id);
    return { closed: ids.filter((_, i) => closed[i]), left: ids.filter((_, i) => !closed[i]) };
  }

  async end(): Promise<Released> {
    const released = await this.closeAll();
    sessions.delete(this.name);
    await chrome.storage.local.remove(KEY_PREFIX + this.name);
    return released;
  }

  /** Writes the record if it has changed. */
  save(): void {
    const usedAt = Date.now() - (Date.now() % HOUR_MS);
    const text = JSON.stringify(Object.assign(this.#record, { tabs: this.tabs.map(({ record }) => record), usedAt }));
    if (text === this.#saved || sessions.get(this.name) !== this) return;
    this.#saved = text;
    // Session storage would not outlive an upgrade of the extension, but the tabs do.
    void chrome.storage.local.set({ [KEY_PREFIX + this.name]: this.#record });
  }

  #track(record: TabRecord, start: "now" | "used"): DrivenTab {
    const tab = new DrivenTab(record, () => ++this.#record.lastRef);
    this.tabs.push(tab);
    const stop = watchUser(tab.chromeId, start, (draftIn) => {
      tab.claim(draftIn);
      this.save();
    });
    tab.closed.addEventListener("abort", stop);
    return tab;
  }

  async #group(tabIds: number): Promise<void> {
    const { groupId, title } = this.#record;
    const existing = groupId === undefined ? undefined : await chrome.tabGroups.get(groupId).catch(() => undefined);
    const { windowId } = await chrome.tabs.get(tabIds);
    // A popup window's tab cannot join a group, and is ours all the same.
    if ((await chrome.windows.get(windowId)).type !== "normal") return;
    if (existing) return void (await chrome.tabs.group({ tabIds, groupId }));
    this.#record.groupId = await chrome.tabs.group({ tabIds, createProperties: { windowId } });
    this.save();
    await chrome.tabGroups.update(this.#record.groupId, { title, color: "cyan" });
  }
}

/** Tab ids start over with the browser, so a stored tab counts only in the same run, or while it is still in our group. */
async function restore(): Promise<void> {
  const [stored, { sameRun }, open] = await Promise.all([
    chrome.storage.local.get(null),
    chrome.storage.session.get("sameRun"),
    chrome.tabs.query({}),
  ]);
  for (const [key, value] of Object.entries(stored)) {
    if (!key.startsWith(KEY_PREFIX)) continue;
    const record = value as SessionRecord;
    const tabs = record.tabs.filter(({ chromeId }) =>
      open.some(({ id, groupId }) => id === chromeId && (sameRun || groupId === record.groupId)),
    );
    const session = new Session({ ...record, tabs, groupId: tabs.length > 0 ? record.groupId : undefined });
    // Nobody watched while the extension reloaded, so a tab that is in front may have been worked in.
    const inFront = session.tabs.filter(
      ({ chromeId }) => !sameRun && open.some(({ id, active }) => active && id === chromeId),
    );
    for (const tab of inFront) tab.claim();
    if (inFront.length > 0) session.save();
  }
  await chrome.storage.session.set({ sameRun: true });
}

const restored = restore();

export async function allSessions(): Promise<Session[]> {
  await restored;
  return [...sessions.values()];
}

/** A session and those that were named within it. */
export async function familyOf(name: string): Promise<Session[]> {
  return (await allSessions()).filter((session) => session.name === name || session.name.startsWith(`${name}/`));
}

export async function sessionOf({ session: name, agent, cwd }: Caller): Promise<Session> {
  await restored;
  const folder = cwd.split(/[\\/]/).findLast(Boolean);
  const title = [agent || "tabwire", folder].filter(Boolean).join(" · ");
  const blank = { tabs: [], current: undefined, groupId: undefined, lastTab: 0, lastRef: 0, usedAt: Date.now() };
  return sessions.get(name) ?? new Session({ name, title, ...blank });
}

export function ownerOf(chromeId: number | undefined): { session: Session; tab: DrivenTab } | undefined {
  for (const session of sessions.values()) {
    const tab = session.tabs.find((candidate) => candidate.chromeId === chromeId);
    if (tab) return { session, tab };
  }
  return undefined;
}
