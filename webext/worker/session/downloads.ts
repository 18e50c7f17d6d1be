// A file in Downloads can be read by any agent, so one from a page that the session may not read must not stay there.

import { isTaken } from "../../state/settings.ts";
import { discardDownload } from "../browser/downloads.ts";
import { permitsSession } from "../gate/gate.ts";
import { isCausedByAgent } from "./popups.ts";
import type { Session } from "./session.ts";
import type { DrivenTab } from "./tab.ts";

/** Discards a driven tab's download unless it may be read or is the user's doing. Gives the page that forbade it. */
export async function screenDownload(
  session: Session,
  tab: DrivenTab,
  { id, finalUrl }: chrome.downloads.DownloadItem,
): Promise<string | undefined> {
  const shown = await chrome.tabs.get(tab.chromeId).catch(() => undefined);
  const mayBeUsers = (shown?.active || tab.record.adopted) && !isCausedByAgent(tab);
  if (mayBeUsers || (await isTaken(tab.chromeId))) return undefined;
  // A file that a script makes has at most an origin, so its page counts too.
  const pages = /^http/.test(finalUrl) ? [finalUrl] : [finalUrl.replace(/^blob:/, ""), shown?.url ?? ""];
  for (const url of pages.filter((page) => /^http/.test(page))) {
    if (await permitsSession(session.name, { right: "read", url })) continue;
    await discardDownload(id);
    return url;
  }
  return undefined;
}
