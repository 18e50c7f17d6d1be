// Notices when the user types or navigates in a tab that we opened or drive. From then on the tab is theirs.

import { type InputReport, reportInput } from "../../page/user-input.ts";
import { ownCommands } from "./own-commands.ts";

/** Tolerance for comparing the page's timestamps with the worker's. */
const CLOCK_MS = 10;
/** How long after a command of ours the page's events may still be caused by it. */
const ECHO_MS = 1000;
const KEY_PREFIX = "workedIn:";

type Navigated = chrome.webNavigation.WebNavigationTransitionCallbackDetails;

interface Watch {
  /** Called when the user works in the tab, with the document's id if they entered something there. */
  onWork(draftIn?: string): void;
  /** Whether the tab's frames report their input. */
  listening: boolean;
  /** The user's latest click or key. A navigation or change that follows it counts as theirs. */
  press?: { at: number; frameId: number };
  /** When the main frame's latest navigation began. */
  leftAt?: number;
}

/** Whether any tab that the user was seen to work in is still open, in a session or not. */
export async function hasUsersWork(): Promise<boolean> {
  const keys = (await chrome.tabs.query({})).map(({ id }) => KEY_PREFIX + id);
  return Object.keys(await chrome.storage.session.get(keys)).length > 0;
}

function listenIn(target: chrome.scripting.InjectionTarget, lookBack: boolean): void {
  // This fails on browser pages, which only the user can have opened.
  chrome.scripting
    .executeScript({ target, func: reportInput, args: [lookBack], injectImmediately: true })
    .catch(() => undefined);
}

export class UserWork {
  readonly #watches = new Map<number, Watch>();

  /** An event may have started the worker, so each is handled only after the stored tabs are watched again. */
  start(restored: Promise<unknown>): void {
    const { runtime, tabs, webNavigation } = chrome;
    const inWatched = (tabId: number | undefined, note: (watch: Watch, tabId: number) => unknown): void =>
      void restored.then(() => {
        const watch = tabId === undefined ? undefined : this.#watches.get(tabId);
        if (watch && tabId !== undefined) return note(watch, tabId);
        return undefined;
      });

    runtime.onMessage.addListener((report: InputReport, sender) => {
      if (report.input) inWatched(sender.tab?.id, (watch, tabId) => this.#noteInput(watch, tabId, report, sender));
    });
    tabs.onActivated.addListener(({ tabId }) =>
      inWatched(tabId, (watch) => {
        listenIn({ tabId, allFrames: true }, !watch.listening);
        watch.listening = true;
      }),
    );
    webNavigation.onBeforeNavigate.addListener(({ tabId, frameId, timeStamp }) =>
      inWatched(tabId, (watch) => frameId === 0 && Object.assign(watch, { leftAt: timeStamp })),
    );
    webNavigation.onCommitted.addListener((event) =>
      inWatched(event.tabId, (watch, tabId) => {
        if (watch.listening) listenIn({ tabId, frameIds: [event.frameId] }, false);
        return this.#noteNavigation(watch, event, (event.frameId === 0 && watch.leftAt) || event.timeStamp);
      }),
    );
    for (const withinDocument of [webNavigation.onHistoryStateUpdated, webNavigation.onReferenceFragmentUpdated]) {
      withinDocument.addListener((event) =>
        inWatched(event.tabId, (watch) => this.#noteNavigation(watch, event, event.timeStamp)),
      );
    }
  }

  /**
   * Calls onWork until the returned function is called. `start` is "now" for a fresh tab, "used" for one whose fields
   * may hold the user's text already, and "when shown" to inject nothing until the user switches to the tab.
   */
  watch(tabId: number, start: "now" | "used" | "when shown", onWork: Watch["onWork"]): () => void {
    const watch: Watch = {
      listening: start !== "when shown",
      onWork(draftIn) {
        void chrome.storage.session.set({ [KEY_PREFIX + tabId]: true });
        onWork(draftIn);
      },
    };
    this.#watches.set(tabId, watch);
    if (watch.listening) listenIn({ tabId, allFrames: true }, start === "used");
    return () => void (this.#watches.get(tabId) === watch && this.#watches.delete(tabId));
  }

  /** Whether the user has clicked or pressed a key in the tab since our last command there. */
  actedLast(tabId: number, until = Date.now()): boolean {
    const press = this.#watches.get(tabId)?.press;
    return press !== undefined && !ownCommands.ranBetween(tabId, press.at, until);
  }

  #noteInput(watch: Watch, tabId: number, { input, at }: InputReport, from: chrome.runtime.MessageSender): void {
    // The user cannot type in a background tab, so there we allow our own input to arrive later.
    const delayMs = from.tab?.active ? CLOCK_MS : ECHO_MS;
    if (ownCommands.ranBetween(tabId, at - delayMs, at + CLOCK_MS, "input")) watch.press = undefined;
    else if (input === "pressed") watch.press = { at, frameId: from.frameId ?? 0 };
    else if (input === "typed" || this.actedLast(tabId, at)) watch.onWork(from.documentId);
  }

  async #noteNavigation(watch: Watch, event: Navigated, beganAt: number): Promise<void> {
    if (await this.#isUsersNavigation(watch, event, beganAt)) watch.onWork();
    if (event.frameId === 0 && !this.actedLast(event.tabId)) watch.press = undefined;
  }

  async #isUsersNavigation({ press }: Watch, event: Navigated, beganAt: number): Promise<boolean> {
    const { tabId, frameId, transitionType: type, transitionQualifiers: qualifiers } = event;
    // A history entry keeps the type of its first visit, so the type does not show who pressed Back.
    if (qualifiers.includes("forward_back")) {
      if (ownCommands.ranBetween(tabId, beganAt - ECHO_MS, beganAt + CLOCK_MS)) return false;
      return (await chrome.tabs.get(tabId).catch(() => undefined))?.active === true;
    }
    // Dev servers reload their pages by themselves.
    if (type === "reload") return false;
    if ((frameId === 0 || frameId === press?.frameId) && this.actedLast(tabId, beganAt + CLOCK_MS)) return true;
    if (frameId !== 0) return false;
    if (qualifiers.includes("from_address_bar") || /^(auto_bookmark|generated|keyword)/.test(type)) return true;
    // Chrome calls our navigations "typed" too. One within a document has no start event, and commits after its
    // command.
    const delayMs = beganAt === event.timeStamp ? ECHO_MS : CLOCK_MS;
    return type === "typed" && !ownCommands.ranBetween(tabId, beganAt - delayMs, event.timeStamp, "navigation");
  }
}

export const userWork = new UserWork();
