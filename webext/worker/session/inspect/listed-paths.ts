// The console tells only a message's origin, while a list can name a path such as github.com/settings.
// So each driven tab remembers the listed paths that it has shown, and they weigh on all messages of their origin.
// So do the pages that it has loaded, any of which may be for a signed-in user only.

import { privateList } from "../../../policy/rules.ts";
import { covers } from "../../../policy/sites.ts";
import { settings } from "../../../state/settings.ts";
import { loadsIn, watchLoads } from "../../gate/signed-in/loads.ts";
import { perTab } from "../events.ts";
import { ownerOf } from "../session.ts";
import { type DrivenTab, onWake } from "../tab.ts";

const pathsOf = perTab(() => new Set<string>());

async function note(tab: DrivenTab | undefined, address: string): Promise<void> {
  const url = URL.parse(address);
  const policy = tab && (await settings.get().catch(() => undefined));
  if (!tab || !url || !policy) return;
  for (const site of [...privateList(policy), ...policy.never]) {
    if (site.includes("/") && covers(site, url)) pathsOf(tab).add(url.origin + site.slice(site.indexOf("/")));
  }
}

for (const event of [chrome.webNavigation.onCommitted, chrome.webNavigation.onHistoryStateUpdated]) {
  event.addListener(({ tabId, url }) => void note(ownerOf(tabId)?.tab, url));
}
// An attach replays the messages of pages that loaded before the tab was ours.
onWake(async (tab) => {
  await watchLoads(tab.chromeId, () => tab.monitor.dialog !== undefined);
  for (const { url } of (await chrome.webNavigation.getAllFrames({ tabId: tab.chromeId })) ?? []) await note(tab, url);
});

/** The pages that must be readable for a message of this origin to be. */
export function pagesOfOrigin(tab: DrivenTab, origin: string): string[] {
  const loaded = loadsIn(tab.chromeId).map(({ document }) => document.url);
  return [origin, ...[...pathsOf(tab), ...loaded].filter((url) => url.startsWith(`${origin}/`))];
}
