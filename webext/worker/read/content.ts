// Gets a page to show all its content: waits for its scripts, and scrolls through what loads on sight.
import type { ReadTab } from "../../../bridge/wire/gen/tabwire/v1/read_pb.ts";
import type { Glance } from "../../../extractors/glance.ts";
import type { CaptureFunctions } from "../../page/bundles/capture.ts";
import { TIMEOUT } from "../../policy/settling.ts";
import { awaitText } from "../browser/loading/settle.ts";
import type { ReadingTab } from "./reading-tab.ts";

/** How often a page may grow at its end before we take it for an endless feed. */
const MAX_GROWTHS = 4;

/** Waits for the page's scripts to finish their work, and says whether they did. */
export async function revealContent(tab: ReadingTab, request: ReadTab): Promise<boolean> {
  const first = await glance(tab, request);
  if (first.ready || first.complete) return true;
  const awake = request.lazy && first.scripted && (await tab.wake());
  const settled = await untilSettled(tab, request, TIMEOUT.emptyPage);
  if (awake) await scrollThrough(tab, request);
  return settled;
}

async function glance(tab: ReadingTab, request: ReadTab): Promise<Glance> {
  return (await tab.page<CaptureFunctions>("capture")).glance(request.readySelector);
}

function untilSettled(tab: ReadingTab, request: ReadTab, emptyPageMs: number): Promise<boolean> {
  const { deadline, signal } = tab.call;
  return awaitText(tab.loading, () => glance(tab, request), { emptyPageMs, deadline: deadline - 2000, signal });
}

async function scrollThrough(tab: ReadingTab, request: ReadTab): Promise<void> {
  const end = Math.min(Date.now() + TIMEOUT.scrolling, tab.call.deadline - 3000);
  for (let growths = 0; growths < MAX_GROWTHS && Date.now() < end; growths++) {
    const page = await tab.page<CaptureFunctions>("capture");
    const before = await glance(tab, request);
    if (!(await page.scrollToEnd(end - Date.now()))) return;
    await untilSettled(tab, request, 0);
    if ((await glance(tab, request)).textLength <= before.textLength) return;
  }
}
