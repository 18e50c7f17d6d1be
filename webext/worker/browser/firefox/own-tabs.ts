// The tabs that we open. Firefox tells of a new tab's first request before it tells the tab's id, so events wait for that.
import { browser, overlay } from "./native.ts";

/** Those are opened for the user. */
function isOwnPage(url: unknown): boolean {
  return !URL.canParse(String(url));
}

export class OwnTabs {
  readonly #ids = new Set<number>();
  #opening = 0;
  readonly #backlog: (() => void)[] = [];

  start(): void {
    browser.tabs.onRemoved.addListener((tabId) => this.#ids.delete(tabId));
  }

  has(tabId: number): boolean {
    return this.#ids.has(tabId);
  }

  /** Runs work now or, while a tab is opening, once its opener has had its id. The order is kept. */
  inTurn(work: () => void): void {
    if (this.#opening > 0) this.#backlog.push(work);
    else work();
  }

  /** Like inTurn, for a listener whose answer Firefox waits for. */
  answer<T>(work: () => T): Promise<T> {
    return new Promise((resolve) => this.inTurn(() => resolve(Promise.try(work))));
  }

  tabs(): typeof chrome.tabs {
    return overlay(browser.tabs, {
      create: (wanted: chrome.tabs.CreateProperties) =>
        isOwnPage(wanted.url) ? browser.tabs.create(wanted) : this.#open(browser.tabs.create(wanted), (tab) => tab.id),
      update: (tabId: number, change: chrome.tabs.UpdateProperties) => {
        // A tab is unmuted when it is left to the user.
        if (change.muted === false) this.#ids.delete(tabId);
        return browser.tabs.update(tabId, change);
      },
    });
  }

  windows(): typeof chrome.windows {
    return overlay(browser.windows, {
      create: (wanted: chrome.windows.CreateData) =>
        isOwnPage(wanted.url)
          ? browser.windows.create(wanted)
          : this.#open(browser.windows.create(wanted), (window) => window?.tabs?.[0]?.id),
      // Firefox ignores windowTypes here.
      getLastFocused: async ({ windowTypes }: chrome.windows.QueryOptions = {}) => {
        const last = await browser.windows.getLastFocused().catch(() => undefined);
        if (!windowTypes || windowTypes.some((type) => type === last?.type)) return last;
        return (await browser.windows.getAll({ windowTypes })).at(-1);
      },
    });
  }

  async #open<T>(opening: Promise<T>, idOf: (opened: T) => number | undefined): Promise<T> {
    this.#opening++;
    try {
      const opened = await opening;
      const id = idOf(opened);
      if (id !== undefined) this.#ids.add(id);
      return opened;
    } finally {
      setTimeout(() => {
        if (--this.#opening > 0) return;
        for (const work of this.#backlog.splice(0)) Promise.try(work).catch(reportError);
      });
    }
  }
}

export const ownTabs = new OwnTabs();
