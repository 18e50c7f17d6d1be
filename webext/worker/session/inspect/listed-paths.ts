// A console message tells only its origin, while the private and never lists can name a path such as github.com/settings.
// So a tab remembers which listed paths it has shown, and a message is readable only if all those of its origin are.

import { privateList } from "../../../policy/rules.ts";
import { covers } from "../../../policy/sites.ts";
import { settings } from "../../../state/settings.ts";
import { pageLoads } from "../../gate/signed-in/loads.ts";

export class ListedPaths {
  readonly #tabId: number;
  readonly #paths = new Set<string>();

  constructor(tabId: number) {
    this.#tabId = tabId;
  }

  async note(address: string): Promise<void> {
    const url = URL.parse(address);
    const policy = await settings.get().catch(() => undefined);
    if (!url || !policy) return;
    for (const site of [...privateList(policy), ...policy.never]) {
      if (site.includes("/") && covers(site, url)) this.#paths.add(url.origin + site.slice(site.indexOf("/")));
    }
  }

  /** An attach replays the messages of pages that loaded before the tab was ours. */
  async noteOpenFrames(): Promise<void> {
    for (const { url } of (await chrome.webNavigation.getAllFrames({ tabId: this.#tabId })) ?? []) await this.note(url);
  }

  /** The pages that a message of this origin may have come from. Loaded ones count too, since any may be a signed-in page. */
  pagesOf(origin: string): string[] {
    const loaded = pageLoads.inTab(this.#tabId).map(({ document }) => document.url);
    return [origin, ...[...this.#paths, ...loaded].filter((url) => url.startsWith(`${origin}/`))];
  }
}
