// The fence blocks requests to loopback before they are sent, unless the session may go there. The gate still checks
// the result.

import { rootSession } from "../../policy/agents.ts";
import { current } from "../../policy/ledger.ts";
import { hostsOf, identifiesServer, placeOf } from "../../policy/places.ts";
import { hostOf, isLoopback } from "../../policy/sites.ts";
import { ledger } from "../../state/ledger.ts";
import { settings } from "../../state/settings.ts";
import type { Condition, Rule } from "./fence-rules.ts";
import { allows, blocks } from "./fence-rules.ts";
import { loopback } from "./loopback.ts";

/** How many of a session's latest places get rules, of which Chrome takes 5,000 in all. */
const MAX_OPEN = 40;

async function rulesFor(name: string, where: Condition): Promise<Rule[]> {
  const session = rootSession(name);
  const lasting = (await settings.get().catch(() => undefined))?.grants ?? [];
  const sessionGrants = current((await ledger.get()).grants).filter(({ asker }) => asker?.session === session);
  const granted = [...lasting, ...sessionGrants]
    .map(({ site }) => site)
    .filter((site) => hostsOf(site).some(isLoopback));
  const named = loopback.named.of(session);
  const places = new Set([
    ...named
      .filter((url) => isLoopback(hostOf(url)))
      .slice(-MAX_OPEN)
      .map(placeOf),
    ...granted,
  ]);
  // A local app makes requests before we learn its IP address, so a named host such as http://shop.test counts as
  // local.
  const apps = named.filter(
    (url) => loopback.addresses.isLocal(url) || (url.protocol === "http:" && identifiesServer(url)),
  );
  const excludedInitiatorDomains = [...new Set(["localhost", ...apps.flatMap((url) => hostsOf(placeOf(url)))])];
  return [...blocks({ ...where, excludedInitiatorDomains }), ...[...places].flatMap((place) => allows(where, place))];
}

async function anyNewTab(): Promise<Condition> {
  return { excludedTabIds: [chrome.tabs.TAB_ID_NONE, ...(await chrome.tabs.query({})).flatMap(({ id }) => id ?? [])] };
}

export class Fence {
  /** The session of each fenced tab. */
  readonly #tabs = new Map<number, string>();
  /**
   * A new tab starts loading before we learn its id, so its rules apply to every tab except those that existed before.
   */
  readonly #newTabs = new Set<{ session: string; where: Condition }>();
  /** Our own fetches that are on their way to loopback. */
  readonly #fetches = new Set<{ place: string }>();
  #applied = "";
  #turn: Promise<unknown> = Promise.resolve();

  start(): void {
    chrome.tabs.onRemoved.addListener((tabId) => this.removeTab(tabId));
    loopback.addEventListener("change", () => this.#applySoon());
    this.#applySoon();
  }

  sessionOf(tabId: number): string | undefined {
    return this.#tabs.get(tabId);
  }

  addTab(tabId: number, session: string): Promise<void> {
    this.#tabs.set(tabId, session);
    return this.#apply();
  }

  removeTab(tabId: number): void {
    if (this.#tabs.delete(tabId)) this.#applySoon();
  }

  /** Fences the tabs that the sites in a tab open, until the returned function is called. */
  async addPopups(tabId: number, session: string): Promise<() => void> {
    const frames = (await chrome.webNavigation.getAllFrames({ tabId })) ?? [];
    const pages = frames.flatMap(({ url }) => (/^http/.test(url) ? [new URL(url)] : []));
    const initiatorDomains = [
      ...new Set(pages.filter((page) => !loopback.addresses.isLocal(page)).map(({ hostname }) => hostname)),
    ];
    if (initiatorDomains.length === 0) return () => undefined;
    const awaited = { session, where: { ...(await anyNewTab()), initiatorDomains } };
    this.#newTabs.add(awaited);
    return () => {
      this.#newTabs.delete(awaited);
      this.#applySoon();
    };
  }

  /** Runs work that makes a tab, which is fenced from its first request. The work tells the tab's id as soon as it can. */
  async withNewTab<T>(session: string, work: (made: (id: number) => void) => Promise<T>): Promise<T> {
    const awaited = { session, where: await anyNewTab() };
    this.#newTabs.add(awaited);
    try {
      await this.#apply();
      return await work((id) => {
        this.#newTabs.delete(awaited);
        this.#tabs.set(id, session);
        this.#applySoon();
      });
    } finally {
      if (this.#newTabs.delete(awaited)) this.#applySoon();
    }
  }

  /** Runs a fetch of ours for a URL that the gate has admitted. No other place on loopback is open to it. */
  async withFetch<T>(url: URL, work: () => Promise<T>): Promise<T> {
    const pass = { place: placeOf(url) };
    if (isLoopback(hostOf(url))) this.#fetches.add(pass);
    try {
      await this.#apply();
      return await work();
    } finally {
      if (this.#fetches.delete(pass)) this.#applySoon();
    }
  }

  /** Replaces all of Chrome's session rules, including an earlier worker's. Updates run one at a time. */
  #apply(): Promise<void> {
    const update = async (): Promise<void> => {
      await loopback.restored;
      const bySession = Map.groupBy(this.#tabs.keys(), (id) => this.#tabs.get(id) ?? "");
      const forTabs = await Promise.all([
        ...[...bySession].map(([session, tabIds]) => rulesFor(session, { tabIds })),
        ...[...this.#newTabs].map(({ session, where }) => rulesFor(session, where)),
      ]);
      const worker: Condition = { tabIds: [chrome.tabs.TAB_ID_NONE], initiatorDomains: [chrome.runtime.id] };
      const open = new Set([...this.#fetches].map(({ place }) => place));
      const rules = [...blocks(worker), ...[...open].flatMap((place) => allows(worker, place)), ...forTabs.flat()];
      const text = JSON.stringify(rules);
      if (text === this.#applied) return;
      const removeRuleIds = (await chrome.declarativeNetRequest.getSessionRules()).map(({ id }) => id);
      // A rule that lists no resource types does not apply to the page itself.
      const resourceTypes = Object.values(chrome.declarativeNetRequest.ResourceType);
      const addRules = rules.map((rule, index) => ({
        ...rule,
        id: index + 1,
        condition: { ...rule.condition, resourceTypes },
      }));
      await chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds, addRules });
      this.#applied = text;
    };
    const done = this.#turn.then(update);
    this.#turn = done.catch(() => undefined);
    return done;
  }

  /** Applies without waiting. If that fails, the next awaited apply reports it. */
  #applySoon(): void {
    this.#apply().catch(() => undefined);
  }
}

export const fence = new Fence();
