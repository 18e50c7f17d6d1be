// The tabs of each agent session. They belong to the extension, so they outlive the host and its clients.

import { Fault } from "../../../bridge/wire/fault.ts";
import { isTaken } from "../../state/ledger.ts";
import { closeTab, leaveTab, openTab } from "../browser/tabs.ts";
import { userWork } from "../browser/user-work.ts";
import { Slots, within } from "../browser/wait.ts";
import { DrivenTab, type TabRecord } from "./tab.ts";

export const SESSION_KEY_PREFIX = "session:";
const HOUR_MS = 3600_000;
const MAX_TABS = 30;

export interface SessionRecord {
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

export interface BegunDownload {
  id: number;
  at: number;
  /** If the download was discarded, gives the page that the session was not allowed to read. */
  forbiddenBy: Promise<string | undefined>;
}

export class Session {
  readonly tabs: DrivenTab[] = [];
  /** Tabs that pages opened or closed, until a step reports them. */
  readonly news: { opened: DrivenTab[]; closed: string[] } = { opened: [], closed: [] };
  /** Downloads that its tabs began, until a step collects them. */
  downloads: BegunDownload[] = [];
  /** Held while a step chooses or makes its tab, so that two first steps share one. */
  readonly choosingTab = new Slots(1);
  /** Until when steps are refused, after the user pressed Cancel on Chrome's debugging bar. */
  stoppedUntil = 0;
  readonly #record: SessionRecord;
  readonly #onEnd: () => void;
  #ended = false;
  #saved = "";
  #grouping: Promise<unknown> = Promise.resolve();

  constructor(record: SessionRecord, onEnd: () => void) {
    this.#onEnd = onEnd;
    this.#record = record;
    for (const tab of record.tabs) this.#track(tab, "now");
  }

  get name(): string {
    return this.#record.name;
  }

  get title(): string {
    return this.#record.title;
  }

  /** Whether no tab was ever made current. It is false when the current tab has been closed. */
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
    // In Arc, a call about tab groups may never return.
    await within(2000, this.#grouping);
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
    if (!this.#ended) this.#onEnd();
    this.#ended = true;
    await chrome.storage.local.remove(SESSION_KEY_PREFIX + this.name);
    return released;
  }

  /** Writes the record if it has changed. */
  save(): void {
    const usedAt = Date.now() - (Date.now() % HOUR_MS);
    const text = JSON.stringify(Object.assign(this.#record, { tabs: this.tabs.map(({ record }) => record), usedAt }));
    if (text === this.#saved || this.#ended) return;
    this.#saved = text;
    // Session storage would not outlive an upgrade of the extension, but the tabs do.
    void chrome.storage.local.set({ [SESSION_KEY_PREFIX + this.name]: this.#record });
  }

  #track(record: TabRecord, start: "now" | "used"): DrivenTab {
    const tab = new DrivenTab(record, this.name, () => ++this.#record.lastRef);
    this.tabs.push(tab);
    const stop = userWork.watch(tab.chromeId, start, (draftIn) => {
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
